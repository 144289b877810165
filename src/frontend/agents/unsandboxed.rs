//! Finds the packages that an agent starts with `npx`, and words the command that would sandbox each.

use std::path::Path;

use proagent_base::text::{one_line, shell_word};
use serde::Serialize;
use serde_json::Value;

use super::layout::{self, Reach};
use super::servers::{List, command_line, program_name};
use super::settings::File;
use super::{Agent, NAME};
use crate::frontend::setup::{TOKEN_PLACEHOLDER, is_server_name, with_placeholders};
use crate::host::tools::Translation;
use crate::plugin::source::RemoteSpec;
use crate::project::ServerFlags;

const MAX_REPORTED: usize = 32;

/// The ways of running a package straight from its registry.
const RUNNERS: [&[&str]; 6] =
    [&["npx"], &["bunx"], &["pnpx"], &["npm", "exec"], &["pnpm", "dlx"], &["yarn", "dlx"]];

/// The flags of those that take the next word as their value.
const FLAGS_WITH_VALUE: [&str; 5] =
    ["--cache", "--loglevel", "--node-options", "--prefix", "--registry"];

/// An entry whose code has the user's home folder, tokens and network.
#[derive(Serialize)]
pub struct Unsandboxed {
    pub file: String,
    pub entry: String,
    /// None if the project has that package already, with the same flags.
    pub command: Option<String>,
}

/// Reads the project's list of servers and the user's own. `has` says whether the project has a
/// package with the same flags.
pub fn find(
    agent: Agent,
    root: &Path,
    has: impl Fn(&RemoteSpec, &ServerFlags) -> bool,
) -> Vec<Unsandboxed> {
    let mut found = Vec::new();
    for reach in [Reach::Project(root), Reach::User] {
        let Ok((location, form)) = layout::server_list(agent, reach) else { continue };
        let Ok(mut file) = File::open(location.clone()) else { continue };
        for (name, entry) in (List { file: &mut file, form, agent }).entries().unwrap_or_default() {
            let Some((spec, args)) = package_of(&command_line(&entry)) else { continue };
            let flags = flags_of(args, &entry, root);
            let command = (!has(&spec, &flags)).then(|| command(&name, &spec, &flags));
            found.push(Unsandboxed {
                file: location.shown(),
                entry: one_line(&name, 100),
                command,
            });
        }
    }
    found.truncate(MAX_REPORTED);
    found
}

/// The package that a command line runs, and that package's own arguments.
fn package_of(line: &[String]) -> Option<(RemoteSpec, Vec<String>)> {
    let mut words = match line {
        [whole] => whole.split_whitespace().map(String::from).collect(),
        [shell, flag, rest @ ..]
            if program_name(shell) == "cmd" && flag.eq_ignore_ascii_case("/c") =>
        {
            rest.to_vec()
        }
        _ => line.to_vec(),
    };
    *words.first_mut()? = program_name(words.first()?);
    let runner =
        RUNNERS.iter().find(|runner| words.get(..runner.len()).is_some_and(|it| it == **runner))?;
    let mut words = words.into_iter().skip(runner.len());
    let mut named = None;
    let first = loop {
        match words.next()?.as_str() {
            "-p" | "--package" => named = words.next(),
            flag if let Some(package) = flag.strip_prefix("--package=") => {
                named = Some(package.into())
            }
            flag if FLAGS_WITH_VALUE.contains(&flag) => drop(words.next()),
            flag if flag.starts_with('-') => {}
            word => break word.to_owned(),
        }
    };
    let package = named.unwrap_or(first);
    let spec = RemoteSpec::parse(&format!("npm:{}", package.trim_end_matches("@latest")))?.ok()?;
    let args = words.skip_while(|word| word == "--").collect();
    (spec.url() != format!("npm:{NAME}")).then_some((spec, args))
}

/// The agent fills in its references to variables and inputs, and nothing would do that in the sandbox.
fn flags_of(args: Vec<String>, entry: &Value, root: &Path) -> ServerFlags {
    let given =
        ["env", "environment"].into_iter().filter_map(|key| entry[key].as_object()).flatten();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut env = Vec::from_iter(given.map(|(name, value)| (name.clone(), text(value))));
    let passed_on = entry["env_vars"].as_array().into_iter().flatten().filter_map(Value::as_str);
    env.extend(passed_on.map(|name| (name.into(), TOKEN_PLACEHOLDER.into())));
    let mut flags = ServerFlags { args, env: env.into_iter().collect(), ..ServerFlags::default() };
    let translation = Translation::new(root);
    for text in flags.args.iter_mut().chain(flags.env.values_mut()) {
        *text = text.replace("${workspaceFolder}", proagent_view::WORKSPACE);
        translation.to_guest(text);
        if let Some((_, default)) =
            text.strip_prefix("${").and_then(|it| it.strip_suffix('}')?.split_once(":-"))
        {
            *text = default.into();
        }
        if let Some(start) = text.find('$').or(text.find("{env:")) {
            let flag = text[..start].split_inclusive('=').next().filter(|it| it.starts_with('-'));
            *text = format!("{}{TOKEN_PLACEHOLDER}", flag.unwrap_or_default());
        }
    }
    with_placeholders(&flags)
}

fn command(name: &str, spec: &RemoteSpec, flags: &ServerFlags) -> String {
    let mut command =
        format!("{NAME} init --context-framework {}", shell_word(&spec.to_string(), "SPEC"));
    if is_server_name(name) {
        command += &format!(" --name {name}");
    }
    for arg in &flags.args {
        // `shell_word` would take a flag for the name of a file.
        let (dashes, rest) = arg.split_at(arg.len() - arg.trim_start_matches('-').len());
        command += &format!(" --arg {dashes}{}", shell_word(rest, "TEXT"));
    }
    for (name, value) in &flags.env {
        let unwritable = format!("{}=TEXT", shell_word(name, "NAME"));
        command += &format!(" --env {}", shell_word(&format!("{name}={value}"), &unwritable));
    }
    command
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn command_for(entry: Value) -> Option<String> {
        let (spec, args) = package_of(&command_line(&entry))?;
        let command = command("wiki", &spec, &flags_of(args, &entry, "/shop".as_ref()));
        Some(command.replace("proagent init --context-framework ", ""))
    }

    #[test]
    fn each_way_of_running_a_package_is_known() {
        for entry in [
            json!({"command": "npx", "args": ["-y", "wiki-mcp@latest", "stdio"]}),
            json!({"command": "cmd", "args": ["/c", "npx", "--registry", "a", "wiki-mcp", "stdio"]}),
            json!({"command": ["C:\\node\\npx.cmd", "--package=wiki-mcp", "wiki", "stdio"]}),
            json!({"command": "npm", "args": ["exec", "--yes", "wiki-mcp", "--", "stdio"]}),
            json!({"command": "pnpm dlx wiki-mcp stdio"}),
        ] {
            assert_eq!(command_for(entry).unwrap(), "npm:wiki-mcp --name wiki --arg stdio");
        }
        for args in [json!([]), json!(["github:a/b"]), json!(["./a"]), json!(["proagent", "mcp"])] {
            assert_eq!(command_for(json!({"command": "npx", "args": args})), None);
        }
    }

    #[test]
    fn every_token_becomes_a_placeholder() {
        let entry = json!({
            "command": "npx",
            "args": ["wiki-mcp", "--api-key", "hunter2", "--token=hunter2", "--as=${input:me}", "/shop/docs"],
            "env": {"WIKI_TOKEN": "hunter2", "WIKI_SPACE": "ops", "WIKI_USER": "${USER}"},
        });
        assert_eq!(
            command_for(entry).unwrap().replace(TOKEN_PLACEHOLDER, "P"),
            "npm:wiki-mcp --name wiki --arg --api-key --arg P --arg --token=P --arg --as=P \
             --arg /workspace/docs --env WIKI_SPACE=ops --env WIKI_TOKEN=P --env WIKI_USER=P"
        );
    }
}
