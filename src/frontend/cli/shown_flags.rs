//! Which of the global flags each command's help shows, and its completion offers. Every command
//! accepts them all, so that a script can pass the same flags to each, but most have no effect on
//! most commands.

use clap::{Arg, Command, CommandFactory};

use super::args::Cli;

/// The flags that bound a plugin's run, or its fetch.
const LIMITS: [&str; 4] = ["fuel", "timeout", "max_memory", "max_clone"];

/// The commands as their help describes them. Parsing does not use this, since building every
/// command would slow each start.
pub fn described_commands() -> Command {
    let mut top = Cli::command();
    let globals = top.get_arguments().filter(|flag| flag.is_global_set());
    let globals: Vec<String> = globals.map(|flag| flag.get_id().to_string()).collect();
    // This copies the global flags into each command, where they can then be hidden one by one.
    top.build();
    hide_unused(top, "", &globals)
}

fn hide_unused(command: Command, path: &str, globals: &[String]) -> Command {
    let used = flags_used_by(path);
    let is_unused = |id: &str| globals.iter().any(|it| it == id) && !used.contains(&id);
    let command = command
        .mut_args(|flag| if is_unused(flag.get_id().as_str()) { flag.hide(true) } else { flag });
    command.mut_subcommands(|child| {
        let path = format!("{path} {}", child.get_name());
        hide_unused(child, path.trim_start(), globals)
    })
}

/// The commands as a shell completes them. A completion script would offer a flag that is only
/// hidden, so here the flags are not global, and each command is given those that it uses.
pub fn completed_commands() -> Command {
    let top = Cli::command();
    let globals = top.get_arguments().filter(|flag| flag.is_global_set());
    let globals: Vec<Arg> = globals.map(|flag| flag.clone().global(false)).collect();
    add_used(top.mut_args(|flag| flag.global(false)), "", &globals)
}

/// Gives each command below `parent` the flags that it uses.
fn add_used(parent: Command, path: &str, globals: &[Arg]) -> Command {
    parent.mut_subcommands(|child| {
        let path = format!("{path} {}", child.get_name());
        let used = flags_used_by(path.trim_start());
        let flags = globals.iter().filter(|flag| used.contains(&flag.get_id().as_str()));
        add_used(child.args(flags), &path, globals)
    })
}

/// The global flags that change what a command does. `path` is empty for the program itself.
fn flags_used_by(path: &str) -> Vec<&'static str> {
    let with_limits = |flags: &[&'static str]| [flags, &LIMITS].concat();
    match path {
        "context" | "references" | "callees" | "outline" | "read" | "history" | "impact"
        | "call" | "plugin check" => {
            with_limits(&["json", "root", "verbose", "no_project_adapters"])
        }
        "init" | "status" | "cache warm" | "plugin update" => {
            with_limits(&["json", "root", "no_project_adapters"])
        }
        "mcp" | "hook" => with_limits(&["root", "no_project_adapters"]),
        "" | "install" | "uninstall" | "plugin remove" | "edc status" | "edc doctor"
        | "adapters validate" => vec!["json", "root"],
        "plugin new" | "cache dir" | "cache clean" => vec!["json"],
        _ => Vec::new(),
    }
}
