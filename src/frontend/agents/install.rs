//! `proagent install` and `uninstall`. Both work out every file's new text before writing any.

use std::path::Path;

use proagent_base::error::{Error, Result};
use proagent_base::storage::{Lock, PATIENCE};
use proagent_edc::{Classifier, INDEX};
use proagent_view::{Absent, Hidden, Policy, View};
use serde::Serialize;

use super::Agent;
use super::layout::{self, PromptHook, Reach};
use super::next_steps::next_steps;
use super::servers::{List, Served};
use super::settings::{Change, Edits, File, SettingsPath, json, markdown, script};
use super::unsandboxed::Unsandboxed;
use crate::edc::{Docs, Mode};

const CODEX_OVERRIDE: &str = "AGENTS.override.md";

/// It exists only while files are written.
const LOCK_FILE: &str = ".proagent-install.lock";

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsandboxed: Vec<Unsandboxed>,
}

/// What the agent's files should hold.
#[derive(Default)]
struct Wanted {
    served: Option<Served>,
    /// None leaves it as it is.
    has_prompt_hook: Option<bool>,
    edc_command: Option<String>,
    /// The EDC entry file to show.
    entry_file: Option<&'static str>,
}

/// None, having written nothing, if the agent cannot work in the EDC mode.
pub fn install(
    reach: Reach,
    agent: Agent,
    chosen: Option<Mode>,
    on_prompt: bool,
    served: Served,
) -> Result<Option<Outcome>> {
    if on_prompt && layout::prompt_hook(agent, reach)?.is_none() {
        let message = format!("{agent} has no hook that could add context to a prompt");
        return Err(Error::invalid_input(message)
            .with_hint("without `--on-prompt` it still gets the tools; nothing was changed"));
    }
    let has_prompt_hook = on_prompt.then_some(true);
    let mut wanted = Wanted { served: Some(served), has_prompt_hook, ..Wanted::default() };
    let mut mode = None;
    if let Reach::Project(root) = reach {
        let docs = Docs::at(root.into());
        let unusable = |problem| {
            Error::invalid_input(format!("cannot give {agent} the EDC docs: {problem}"))
                .with_hint("`proagent edc doctor` checks them; nothing was changed")
        };
        mode = chosen;
        if mode.is_none() && docs.exist() {
            mode = Some(docs.manifest().and_then(|it| Mode::of(&it)).map_err(unusable)?);
        }
        if mode == Some(Mode::Inject) && !agent.can_inject() {
            return Ok(None);
        } else if let Some(mode) = mode {
            wanted.add_docs(&docs, agent, mode, chosen.is_some()).map_err(unusable)?;
        }
    }
    let edits = write(reach, agent, || plan(reach, agent, &wanted))?;
    let has_hooks = on_prompt || wanted.edc_command.is_some();
    let next_steps = next_steps(agent, matches!(reach, Reach::User), has_hooks);
    let warnings = match reach {
        Reach::Project(root) => ignored_by_git(root, &edits),
        Reach::User => Vec::new(),
    };
    Ok(Some(Outcome {
        agent,
        mode,
        changes: edits.changes(),
        next_steps,
        warnings,
        unsandboxed: Vec::new(),
    }))
}

pub fn uninstall(reach: Reach, agent: Agent) -> Result<Outcome> {
    let wanted = Wanted { has_prompt_hook: Some(false), ..Wanted::default() };
    Ok(removal(agent, &write(reach, agent, || plan(reach, agent, &wanted))?))
}

pub fn uninstall_prompt_hook(reach: Reach, agent: Agent) -> Result<Outcome> {
    let plan = || {
        let mut edits = Edits::default();
        let is_wanted = false;
        plan_prompt_hook(&mut edits, reach, agent, is_wanted).map(|()| edits)
    };
    Ok(removal(agent, &write(reach, agent, plan)?))
}

fn removal(agent: Agent, edits: &Edits) -> Outcome {
    Outcome {
        agent,
        mode: None,
        changes: edits.changes(),
        next_steps: Vec::new(),
        warnings: Vec::new(),
        unsandboxed: Vec::new(),
    }
}

impl Wanted {
    fn add_docs(
        &mut self,
        docs: &Docs,
        agent: Agent,
        mode: Mode,
        is_chosen: bool,
    ) -> Result<(), String> {
        let manifest = docs.manifest()?;
        docs.index()?;
        if mode == Mode::Advisory {
            self.entry_file = Some(docs.entry_file()?);
        } else {
            Classifier::new(&manifest, &[])?;
            // Without the flag, the hooks fall silent if the team turns the manifest to advisory.
            let flag = if is_chosen { " --mode inject" } else { "" };
            self.edc_command = Some(layout::hook_command(agent, flag));
        }
        Ok(())
    }
}

/// Saves what `plan` gives. Agents share files, so commands that run at once take turns, and each
/// reads the files again when its turn has come. With nothing to change, nothing is written at all.
fn write(reach: Reach, agent: Agent, plan: impl Fn() -> Result<Edits>) -> Result<Edits> {
    let trial = plan()?;
    if trial.changes().is_empty() {
        return Ok(trial);
    }
    // It is the project's root, or else a folder of this agent's.
    let folder = layout::server_list(agent, reach)?.0.folder;
    let lock_file = folder.join(LOCK_FILE);
    let lock = Lock::acquire(&lock_file, PATIENCE, || std::fs::create_dir_all(&folder))
        .map_err(|error| Error::io("write to", &folder, &error))?;
    let saved = plan().and_then(|edits| edits.save().map(|()| edits));
    lock.remove().ok();
    saved
}

fn plan(reach: Reach, agent: Agent, wanted: &Wanted) -> Result<Edits> {
    let mut edits = Edits::default();
    let (location, form) = layout::server_list(agent, reach)?;
    let is_needed = true;
    edits
        .edit(location, is_needed, |file| List { file, form, agent }.set(wanted.served.as_ref()))?;
    if let Reach::Project(root) = reach {
        plan_edc_hooks(&mut edits, root, agent, wanted.edc_command.as_deref())?;
        plan_edc_pointer(&mut edits, root, agent, wanted.entry_file)?;
    }
    if let Some(is_wanted) = wanted.has_prompt_hook {
        plan_prompt_hook(&mut edits, reach, agent, is_wanted)?;
    }
    Ok(edits)
}

fn plan_prompt_hook(edits: &mut Edits, reach: Reach, agent: Agent, is_wanted: bool) -> Result<()> {
    const WHAT: &str = "the prompt hook";
    let Some((location, hook)) = layout::prompt_hook(agent, reach)? else { return Ok(()) };
    edits.edit(location, is_wanted, |file| match hook {
        PromptHook::Json(mut hooks) => {
            // The first works alone. Adding to it would have the whole team trust the hooks again.
            if is_wanted && json::has_hook(file, &hooks[0])? {
                hooks.truncate(1);
            }
            json::set_hooks(file, &hooks, is_wanted, WHAT)
        }
        PromptHook::Script(text) => script::set_script(file, text, is_wanted, WHAT),
    })
}

fn plan_edc_hooks(
    edits: &mut Edits,
    root: &Path,
    agent: Agent,
    command: Option<&str>,
) -> Result<()> {
    let (name, tools) = match agent {
        Agent::Claude => {
            (".claude/settings.json", "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell")
        }
        Agent::Codex => (".codex/hooks.json", "Edit|Write|Bash"),
        _ => return Ok(()),
    };
    let hooks = [("SessionStart", None), ("PreToolUse", Some(tools))].map(|(event, matcher)| {
        json::HookEntry::grouped(event, matcher, command.unwrap_or_default())
    });
    edits.edit(SettingsPath::in_project(root, name), command.is_some(), |file| {
        json::set_hooks(file, &hooks, command.is_some(), "the EDC hooks")
    })
}

fn plan_edc_pointer(
    edits: &mut Edits,
    root: &Path,
    agent: Agent,
    entry_file: Option<&str>,
) -> Result<()> {
    let mut point = |name, write: fn(&str) -> String| {
        let set = |file: &mut File| markdown::set_block(file, agent, entry_file.map(write));
        edits.edit(SettingsPath::in_project(root, name), entry_file.is_some(), set)
    };
    match agent {
        Agent::Claude => point("CLAUDE.md", |entry| format!("@{entry}\n@{INDEX}"))?,
        Agent::Gemini => point("GEMINI.md", |entry| format!("@./{entry}\n\n@./{INDEX}"))?,
        _ => point("AGENTS.md", reading_list)?,
    }
    // Where there is this file, Codex reads it in place of the other.
    if agent == Agent::Codex && root.join(CODEX_OVERRIDE).is_file() {
        point(CODEX_OVERRIDE, |entry| format!("{ADVICE} `{entry}` and `{INDEX}`."))?;
    }
    Ok(())
}

/// For the agents that load `AGENTS.md` themselves, and have no way to import a file into it.
fn reading_list(entry: &str) -> String {
    let first = if entry == "AGENTS.md" { String::new() } else { format!("`{entry}` and ") };
    format!("{ADVICE} {first}`{INDEX}`.")
}

/// A warning for each file with an entry of ours that `git add` would pass over.
fn ignored_by_git(root: &Path, edits: &Edits) -> Vec<String> {
    let view = View::new(root, &[], Policy::default());
    let warning = |name: &str| match view.hides(name)? {
        Absent::Hidden { by: Hidden::Ignored { line, .. }, .. } if line.is_from_git() => {
            Some(format!(
                "git ignores `{name}`, by {line}, so your colleagues will not get it; `git add -f {name}` adds it"
            ))
        }
        _ => None,
    };
    edits
        .holding_our_entries()
        .filter(|_| view.git_location().is_ok())
        .filter_map(warning)
        .collect()
}
