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
    output.data(outcome, |page| {
        for Change { file, change } in &outcome.changes {
            page.styled(&[(PATH, file), (PLAIN, ": "), (PLAIN, change)]);
        }
        if outcome.changes.is_empty() {
            page.line(unchanged);
        }
        if !outcome.next_steps.is_empty() {
            page.line("");
            page.styled(&[(BOLD, "Left for you:")]);
            outcome.next_steps.iter().for_each(|step| page.line(&format!("- {step}")));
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
        let event = serde_json::from_str(&decode(bytes).unwrap_or_default());
        Ok(hook.answer(&event.map_err(|error| format!("the hook's input is not JSON: {error}"))?))
    };
    match catch_unwind(answer).unwrap_or_else(|_| Err("the hook panicked".into())) {
        Ok(reply) => print(&reply),
        Err(problem) => give_up(&problem, output),
    }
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
