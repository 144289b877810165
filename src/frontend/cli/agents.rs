//! `proagent install`, `uninstall` and `hook`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use proagent_base::error::Result;
use proagent_base::text::one_line;
use serde_json::{Value, json};

use super::args::{AgentArgs, InstallArgs, UninstallArgs};
use super::output::Output;
use crate::frontend::agents::hook::event::{self, BadEvent};
use crate::frontend::agents::hook::{Hook, prompt};
use crate::frontend::agents::settings::Change;
use crate::frontend::agents::unsandboxed::{self, Unsandboxed};
use crate::frontend::agents::{self, Outcome, Reach, Served};
use crate::frontend::setup::is_server_name;
use crate::frontend::text_output::{BOLD, PATH, PLAIN};
use crate::host::{Host, Options, SelectedPlugin};
use crate::plugin::source::{Location, RemoteSpec};
use crate::project::{Project, ServerFlags};

/// Without a `root`, the user's own settings are edited. The agent is made to pass on the variables
/// that the grants in the project name.
pub fn install(
    root: Option<&Path>,
    args: &InstallArgs,
    options: Options,
    output: &Output,
) -> Result<ExitCode> {
    let host = Host::open(options).ok();
    let project = host.as_ref().and_then(|host| Project::load(host.root()).ok());
    let mut served = Served::default();
    let mut configured = Vec::new();
    if let Some((host, project)) = host.as_ref().zip(project.as_ref()) {
        configured = host.configured(project);
        served = to_serve(host, project, &configured, root.is_some(), output);
    }
    let (reach, AgentArgs { agent, mode }) =
        (root.map_or(Reach::User, Reach::Project), args.common);
    let Some(mut outcome) = agents::install(reach, agent, mode, args.on_prompt, served)? else {
        output.verbatim(&agent.not_implemented());
        return Ok(ExitCode::from(2));
    };
    if let Some(host) = &host {
        let has = |spec: &RemoteSpec, flags: &ServerFlags| {
            configured.iter().any(|it| {
                matches!(&it.location, Ok(Location::Remote(own)) if own.url() == spec.url())
                    && it.entry.flags.args == flags.args
                    && flags
                        .env
                        .iter()
                        .all(|(name, text)| it.entry.flags.env.get(name) == Some(text))
            })
        };
        outcome.unsandboxed = unsandboxed::find(agent, root.unwrap_or(host.root()), has);
    }
    show(&outcome, &format!("Nothing to change: {agent} is set up already"), output)?;
    outcome.warnings.iter().for_each(|warning| output.warning(warning));
    if let Some(problem) = path_problem() {
        output.warning(&format!("{problem}, so {agent} cannot start it yet"));
    }
    Ok(ExitCode::SUCCESS)
}

/// A server belongs to one project, so it gets an entry only if that `is_for_project`.
fn to_serve(
    host: &Host,
    project: &Project,
    configured: &[SelectedPlugin],
    is_for_project: bool,
    output: &Output,
) -> Served {
    let mut variables = BTreeSet::new();
    let mut servers = Vec::new();
    let mut others = Vec::new();
    for selected in configured {
        let name = host.name_of(selected, None);
        let own = selected.permit.iter().flat_map(|permit| permit.grant.variables());
        let own = Vec::from_iter(own.map(String::from));
        variables.extend(own.iter().filter(|_| selected.answers_tasks()).cloned());
        if !selected.entry.is_server
            && !project.approvals.granted.accepted_tools.contains_key(&name)
        {
            others.push(name);
        } else if !is_for_project {
            output.note(&format!(
                "`{name}` is this project's, so `install` without `--user` adds it"
            ));
        } else if !is_server_name(&name) {
            output.warning(&format!(
                "`{name}` gets no entry until its name has only letters, digits, `-` and `_`"
            ));
        } else {
            servers.push((name, own));
        }
    }
    Served {
        variables: variables.into_iter().collect(),
        servers: is_for_project.then_some(servers),
        others,
    }
}

/// Why an agent would not find the `proagent` that its settings name, if it would not.
fn path_problem() -> Option<&'static str> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let program = format!("proagent{}", std::env::consts::EXE_SUFFIX);
    let folders: Vec<PathBuf> =
        std::env::split_paths(&path).filter(|folder| folder.join(&program).is_file()).collect();
    // npx and uvx put such a folder on the PATH of one command.
    let is_temporary = |folder: &PathBuf| {
        folder.ends_with("node_modules/.bin") || folder.with_file_name("pyvenv.cfg").is_file()
    };
    let has_npm_script = |folder: PathBuf| folder.join("proagent.cmd").is_file();
    if folders.is_empty() && std::env::split_paths(&path).any(has_npm_script) {
        Some("your PATH has only npm's `proagent.cmd`, which needs a shell")
    } else if folders.is_empty() {
        Some("`proagent` is not on your PATH")
    } else if folders.iter().all(is_temporary) {
        Some("`proagent` is on your PATH only through npx, uvx or a Python environment")
    } else {
        None
    }
}

/// Names the project's frameworks that the prompt hook will pass over.
pub fn warn_of_unaccepted(options: Options, output: &Output) {
    let names = Host::open(options).and_then(|host| host.unaccepted_frameworks());
    for name in names.unwrap_or_default() {
        output.warning(&format!(
            "prompts are not put to `{name}` until you accept it, by running `proagent init`"
        ));
    }
}

pub fn uninstall(root: Option<&Path>, args: &UninstallArgs, output: &Output) -> Result<()> {
    let reach = root.map_or(Reach::User, Reach::Project);
    let agent = args.agent;
    let (outcome, what) = if args.on_prompt {
        (agents::uninstall_prompt_hook(reach, agent)?, "prompt hook")
    } else {
        (agents::uninstall(reach, agent)?, "proagent settings")
    };
    show(&outcome, &format!("Nothing to change: {agent} has no {what} here"), output)
}

/// `cmd.exe` knows no `;`, and so passes the `; exit 0` that ends a hook's command on to us.
pub fn without_shell_ending(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let [_, command, .., last, exit, zero] = &arguments[..]
        && command == "hook"
        && exit == "exit"
        && zero == "0"
        && let Some(last) = last.to_str().and_then(|it| it.strip_suffix(';')).map(OsString::from)
    {
        arguments.truncate(arguments.len() - 3);
        arguments.push(last);
    }
    arguments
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
        for Unsandboxed { file, entry, command } in &outcome.unsandboxed {
            out.line("");
            let starts =
                format!(": `{entry}` runs a package that has your files, tokens and network. ");
            let remedy = match command {
                Some(_) => "To sandbox it, where it sees only this project and keeps nothing that it writes, run this and then `install` again:",
                None => "The project has it in the sandbox too. Once that serves you, remove the entry.",
            };
            out.styled(&[(PATH, file), (PLAIN, &starts), (PLAIN, remedy)]);
            command.iter().for_each(|command| out.line(&format!("  {command}")));
        }
    })
}

/// Whatever happens, this prints JSON and succeeds. Any other status can block the agent.
pub fn hook(hook: &Hook, forgets: bool, output: &Output) -> ExitCode {
    let started = Instant::now();
    let answer = || match event::read(std::io::stdin().lock()) {
        Ok(event) if forgets => {
            hook.forget(&event);
            print(&json!({}))
        }
        Ok(event) if prompt::is_prompt(&event) => print(&prompt::answer(hook, &event, started)),
        Ok(event) if hook.agent.can_inject() => print(&hook.answer(&event)),
        Ok(_) => warn("edc", &hook.agent.not_implemented(), output),
        Err(BadEvent { problem, is_about_tool: true }) => {
            warn("edc", &format!("no EDC docs can be added to this call: {problem}"), output)
        }
        Err(BadEvent { problem, .. }) => {
            give_up(&format!("no context can be added to this prompt: {problem}"), output)
        }
    };
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| give_up("the hook panicked", output))
}

/// Tells the user, and lets the agent go on.
pub fn give_up(problem: &str, output: &Output) -> ExitCode {
    warn("proagent", problem, output)
}

fn warn(feature: &str, problem: &str, output: &Output) -> ExitCode {
    output.verbatim(problem);
    print(&json!({"systemMessage": format!("[{feature}] Warning: {}", one_line(problem, 400))}))
}

fn print(reply: &Value) -> ExitCode {
    std::io::stdout().write_all(format!("{reply}\n").as_bytes()).ok();
    ExitCode::SUCCESS
}
