//! `proagent install`, `uninstall` and `hook`.

use std::io::{Read, Write};
use std::panic::catch_unwind;
use std::path::Path;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::output::Output;
use crate::compat::edc::Mode;
use crate::error::Result;
use crate::frontend::agents::hook::Hook;
use crate::frontend::agents::{self, Agent, Change, Outcome};
use crate::frontend::text_output::{BOLD, PATH, PLAIN};
use crate::storage::MIB;
use crate::text::decode;

/// An event holds the whole of a file that is being written.
const MAX_EVENT_BYTES: u64 = 64 * MIB;

/// A parsed value takes a hundred times the memory of its text, if that is as short as `1,`.
const MAX_EVENT_VALUES: usize = 200_000;

pub fn install(root: &Path, agent: Agent, mode: Option<Mode>, output: &Output) -> Result<ExitCode> {
    let Some(outcome) = agents::install(root, agent, mode)? else {
        output.verbatim(&agent.not_implemented());
        return Ok(ExitCode::from(2));
    };
    show(&outcome, &format!("Nothing to change: {agent} is set up already"), output)?;
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let program = format!("proagent{}", std::env::consts::EXE_SUFFIX);
    if !std::env::split_paths(&folders).any(|folder| folder.join(&program).is_file()) {
        output.warning(&format!("`proagent` is not on your PATH, so {agent} cannot start it yet"));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn uninstall(root: &Path, agent: Agent, output: &Output) -> Result<()> {
    let unchanged = format!("Nothing to change: {agent} has no proagent settings here");
    show(&agents::uninstall(root, agent)?, &unchanged, output)
}

fn show(outcome: &Outcome, unchanged: &str, output: &Output) -> Result<()> {
    output.data(outcome, |out| {
        for Change { file, change } in &outcome.changes {
            out.styled(&[(PATH, file), (PLAIN, ": "), (PLAIN, change)]);
        }
        if outcome.changes.is_empty() {
            out.line(unchanged);
        }
        if !outcome.next_steps.is_empty() {
            out.line("");
            out.styled(&[(BOLD, "Left for you:")]);
            for step in &outcome.next_steps {
                out.line(&format!("- {step}"));
            }
        }
    })
}

/// Whatever happens, this prints JSON and succeeds. Any other status can block the agent.
pub fn hook(hook: &Hook, output: &Output) -> ExitCode {
    let answer = || {
        let mut bytes = Vec::new();
        std::io::stdin()
            .take(MAX_EVENT_BYTES)
            .read_to_end(&mut bytes)
            .map_err(|it| it.to_string())?;
        if !hook.agent.can_inject() {
            return Err(hook.agent.not_implemented());
        }
        let text = decode(bytes).unwrap_or_default();
        if count_values(&text) > MAX_EVENT_VALUES {
            return Err(format!("the hook's input has over {MAX_EVENT_VALUES} values"));
        }
        let event = serde_json::from_str(&text);
        Ok(hook.answer(&event.map_err(|error| format!("the hook's input is not JSON: {error}"))?))
    };
    match catch_unwind(answer).unwrap_or_else(|_| Err("the hook panicked".into())) {
        Ok(reply) => print(&reply),
        Err(problem) => give_up(&problem, output),
    }
}

/// About how many values a JSON text holds: the commas outside its strings.
fn count_values(json: &str) -> usize {
    let (mut count, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in json.bytes() {
        count += usize::from(byte == b',' && !is_in_string);
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
    count
}

/// Tells the user, and lets the agent go on.
pub fn give_up(problem: &str, output: &Output) -> ExitCode {
    output.verbatim(problem);
    print(
        &json!({"systemMessage": format!("[edc] Warning: {}", crate::text::one_line(problem, 400))}),
    )
}

fn print(reply: &Value) -> ExitCode {
    std::io::stdout().write_all(format!("{reply}\n").as_bytes()).ok();
    ExitCode::SUCCESS
}
