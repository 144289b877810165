//! `proagent install` and `uninstall`. Both work out every file's new text before writing any.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::settings::{self, File, json, markdown, toml};
use super::{Agent, NAME};
use crate::compat::edc::contract::{Classifier, INDEX};
use crate::compat::edc::{Docs, Mode};
use crate::error::{Error, Result};

const CODEX_OVERRIDE: &str = "AGENTS.override.md";

const ADVICE: &str = "Before you work on the code, read";

/// The JSON of both commands.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub agent: Agent,
    /// None outside an EDC project.
    pub mode: Option<Mode>,
    pub changes: Vec<Change>,
    /// What only the user can do.
    pub next_steps: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Change {
    pub file: &'static str,
    pub change: String,
}

/// What the agent's files should hold.
#[derive(Default)]
struct Wanted {
    has_server: bool,
    hook_command: Option<String>,
    /// The EDC entry file to show.
    entry_file: Option<&'static str>,
}

/// None, having written nothing, if the agent cannot work in the mode.
pub fn install(root: &Path, agent: Agent, chosen: Option<Mode>) -> Result<Option<Outcome>> {
    let is_unsupported = |mode| mode == Some(Mode::Inject) && !agent.can_inject();
    if is_unsupported(chosen) {
        return Ok(None);
    }
    let unusable = |problem| {
        Error::invalid_input(format!("cannot give {agent} the EDC docs: {problem}"))
            .with_hint("`proagent edc doctor` checks them; nothing was changed")
    };
    let docs = Docs::at(root.into());
    let (mut wanted, mut mode) = (Wanted { has_server: true, ..Wanted::default() }, chosen);
    if docs.exist() || chosen.is_some() {
        let manifest = docs.manifest().map_err(unusable)?;
        mode = Some(chosen.map_or_else(|| Mode::of(&manifest), Ok).map_err(unusable)?);
        if is_unsupported(mode) {
            return Ok(None);
        }
        docs.index().map_err(unusable)?;
        if mode == Some(Mode::Advisory) {
            wanted.entry_file = Some(docs.entry_file().map_err(unusable)?);
        } else {
            Classifier::new(&manifest, &[]).map_err(unusable)?;
            // Without the flag, the hooks fall silent if the team turns the manifest to advisory.
            let flag = if chosen.is_some() { " --mode inject" } else { "" };
            // The ending keeps an agent quiet for a colleague who lacks the program.
            wanted.hook_command = Some(format!("{NAME} hook {agent}{flag} || exit 0"));
        }
    }
    let next_steps = next_steps(agent, wanted.hook_command.is_some());
    Ok(Some(Outcome { agent, mode, changes: apply(root, agent, &wanted)?, next_steps }))
}

pub fn uninstall(root: &Path, agent: Agent) -> Result<Outcome> {
    let changes = apply(root, agent, &Wanted::default())?;
    Ok(Outcome { agent, mode: None, changes, next_steps: Vec::new() })
}

fn apply(root: &Path, agent: Agent, wanted: &Wanted) -> Result<Vec<Change>> {
    let mut files = Vec::new();
    let mut edit = |name, is_needed: bool, change: &dyn Fn(&mut File) -> Result<()>| {
        let edited = File::open(root, name).and_then(|mut file| change(&mut file).map(|()| file));
        match edited {
            Ok(file) => files.push(file),
            Err(error) if is_needed || settings::mentions_us(root, name) => return Err(error),
            // A broken file that has nothing of ours, and is to get nothing, is not our concern.
            Err(_) => {}
        }
        Ok(())
    };
    let json_server = |entry: serde_json::Value| {
        move |file: &mut File| json::set_server(file, wanted.has_server.then_some(&entry))
    };
    let hooks =
        |tools| move |file: &mut File| json::set_hooks(file, wanted.hook_command.as_deref(), tools);
    let pointer = |write: fn(&str) -> String| {
        move |file: &mut File| markdown::set_block(file, agent, wanted.entry_file.map(write))
    };
    let (has_hooks, has_pointer) = (wanted.hook_command.is_some(), wanted.entry_file.is_some());
    match agent {
        Agent::Claude => {
            // Without the last key the model is shown only the tools' names.
            let server = json!({"command": NAME, "args": ["mcp"], "alwaysLoad": true});
            edit(".mcp.json", true, &json_server(server))?;
            edit(
                ".claude/settings.json",
                has_hooks,
                &hooks("Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
            )?;
            edit("CLAUDE.md", has_pointer, &pointer(|entry| format!("@{entry}\n@{INDEX}")))?;
        }
        Agent::Codex => {
            edit(".codex/config.toml", true, &|file| toml::set_server(file, wanted.has_server))?;
            edit(".codex/hooks.json", has_hooks, &hooks("Edit|Write|Bash"))?;
            edit("AGENTS.md", has_pointer, &pointer(reading_list))?;
            // Where there is this file, Codex reads it in place of the other.
            if root.join(CODEX_OVERRIDE).is_file() {
                let write = |entry: &str| format!("{ADVICE} `{entry}` and `{INDEX}`.");
                edit(CODEX_OVERRIDE, has_pointer, &pointer(write))?;
            }
        }
        Agent::Gemini => {
            edit(
                ".gemini/settings.json",
                true,
                &json_server(json!({"command": NAME, "args": ["mcp"]})),
            )?;
            edit("GEMINI.md", has_pointer, &pointer(|entry| format!("@./{entry}\n\n@./{INDEX}")))?;
        }
        Agent::Cursor => {
            let server = json!({"type": "stdio", "command": NAME, "args": ["mcp"]});
            edit(".cursor/mcp.json", true, &json_server(server))?;
            edit("AGENTS.md", has_pointer, &pointer(reading_list))?;
        }
    }
    settings::save(root, files)
}

/// For the agents that load `AGENTS.md` themselves, and have no way to import a file into it.
fn reading_list(entry: &str) -> String {
    let first = if entry == "AGENTS.md" { String::new() } else { format!("`{entry}` and ") };
    format!("{ADVICE} {first}`{INDEX}`.")
}

fn next_steps(agent: Agent, has_hooks: bool) -> Vec<&'static str> {
    match (agent, has_hooks) {
        (Agent::Claude, _) => vec![
            "Start `claude` in the project's root, trust the folder, and approve the `proagent` server.",
            "To skip the prompt on each call, add `mcp__proagent` to `permissions.allow`.",
        ],
        (Agent::Codex, false) => vec!["Start `codex` here and trust the project."],
        (Agent::Codex, true) => vec![
            "Start `codex` here and trust the project.",
            "Trust both hooks in `/hooks`. Until you do, Codex skips them without a word.",
        ],
        (Agent::Gemini, _) => vec![
            "Start `gemini` in the project's root, and trust the folder.",
            "To skip the prompt on each call, add `\"trust\": true` to the server's entry.",
        ],
        (Agent::Cursor, _) => {
            vec![
                "Open the project in Cursor, and turn on the `proagent` server in its MCP settings.",
            ]
        }
    }
}
