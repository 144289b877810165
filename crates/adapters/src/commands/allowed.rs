//! The simple commands that count as read-only, judged by how they begin.

use super::shell;
use super::words::{after_each, starts_with_any, starts_with_word};
use crate::catalogue::{CATALOGUE, Skill};
use crate::version;

const CHECK_SCRIPTS: &[&str] = &["lint", "typecheck", "test", "build", "check", "validate"];

/// The shared core's scripts, apart from each skill's renderer.
const CORE_SCRIPTS: &[&str] = &[
    "check-adapter-upgrade",
    "check-adapter-upgrade-chain",
    "render-adapter-repo-map",
    "render-evidence-archive-report",
    "test-pack",
    "validate-adapters",
    "validate-maintainer-loop",
    "validate-pack",
    "validate-project-adapters",
    "verify-evidence-bundle",
];

/// Whether a simple command counts as read-only. It has single spaces between its tokens.
pub fn fits(segment: &str) -> bool {
    let (first, arguments) = segment.split_once(' ').unwrap_or((segment, ""));
    match shell::program(segment) {
        "pwd" | "ls" | "rg" | "find" | "sed" | "head" | "jq" | "ps" | "pgrep" | "ss" | "gh" => true,
        "curl" => asks_this_machine(&arguments.to_ascii_lowercase()),
        _ => is_manager_status(segment) || has_harmless_arguments(first, arguments),
    }
}

/// Whether a simple command asks systemd, pm2 or Docker what is running.
pub fn is_manager_status(segment: &str) -> bool {
    starts_with_any(segment, &["systemctl status", "systemctl --user status"])
        || starts_with_any(segment, &["pm2 list", "pm2 status", "docker ps", "docker inspect"])
}

fn has_harmless_arguments(program: &str, arguments: &str) -> bool {
    let is_check = |script| starts_with_word(script, CHECK_SCRIPTS);
    match program {
        "git" => {
            starts_with_any(arguments, &["rev-parse", "remote -v", "branch --show-current"])
                || starts_with_word(arguments, &["status", "log", "diff", "ls-files", "show"])
        }
        "npm" => {
            starts_with_any(arguments, &["test", "pack --dry-run", "pkg get scripts"])
                || arguments.strip_prefix("run ").is_some_and(is_check)
        }
        "pnpm" | "yarn" => is_check(arguments.strip_prefix("run ").unwrap_or(arguments)),
        "node" => starts_with_any(arguments, &["--check", "--test"]) || is_core_script(arguments),
        "coding-agent-skills" | "bin/coding-agent-skills" | "./bin/coding-agent-skills" => {
            is_core_subcommand(arguments)
        }
        _ => false,
    }
}

fn is_core_script(arguments: &str) -> bool {
    let script = arguments.strip_prefix("scripts/").and_then(|rest| rest.split_once(".mjs"));
    script.is_some_and(|(name, _)| {
        CORE_SCRIPTS.contains(&name) || name.strip_prefix("render-").is_some_and(has_renderer)
    })
}

fn is_core_subcommand(arguments: &str) -> bool {
    match arguments.splitn(3, ' ').collect::<Vec<_>>()[..] {
        ["validate-pack" | "help" | "--help" | "-h"] => true,
        ["validate-project" | "validate-adapters" | "repo-map", _] => true,
        [skill, _] => has_renderer(skill),
        _ => false,
    }
}

fn has_renderer(skill: &str) -> bool {
    CATALOGUE.skill(skill).is_some_and(Skill::has_renderer)
}

/// Whether the first web address is plain HTTP to the loopback interface.
fn asks_this_machine(arguments: &str) -> bool {
    let url = after_each(arguments, "http").find(|rest| starts_with_any(rest, &["://", "s://"]));
    let authority = url.and_then(|url| url.strip_prefix("://")?.split_once('/'));
    authority.is_some_and(|(authority, _)| {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        matches!(host, "localhost" | "127.0.0.1") && version::is_number(port)
    })
}
