//! What no simple command may contain, even inside quotes.

use super::words::{
    after_each, after_word, contains_any, first_token, is_word_char, starts_with_word, words,
};
use crate::secrets;

/// Why a simple command is forbidden, if it is. It has single spaces between its tokens.
pub fn complaint(segment: &str) -> Option<&'static str> {
    let lower = segment.to_ascii_lowercase();
    if words(segment).any(|(word, rest)| changes_something(word, rest)) {
        Some("could change files, packages, git or a service: use a command that only reads")
    } else if runs_active_script(&lower) {
        Some("runs a script whose name suggests changes or a server: run only a check")
    } else if reads_dotenv(segment) {
        Some("reads a dotenv file: leave that file out")
    } else if sends_with_curl(&lower) {
        Some("gives `curl` credentials, data or `-f`: make a plain request")
    } else if searches_without_bound(segment) {
        Some("searches without a bound: give `find` a relative folder and `-maxdepth`")
    } else if reads_home(segment) {
        Some("reads a home folder: keep to the project")
    } else {
        None
    }
}

/// Whether `word`, with the `rest` of the command after it, is a program that changes something.
fn changes_something(word: &str, rest: &str) -> bool {
    let (rest, actions): (_, &[_]) = match word {
        "rm" | "mv" | "cp" | "touch" | "mkdir" | "chmod" | "chown" | "tee" => return true,
        "kill" | "pkill" | "killall" | "npx" => return true,
        "git" => (rest, GIT_CHANGES),
        "gh" => (rest, &["api"]),
        "npm" => (rest, &["install", "ci"]),
        "pnpm" | "yarn" => (rest, &["add", "install"]),
        "wrangler" | "vercel" | "netlify" => (rest, &["deploy", "publish"]),
        "supabase" => (rest, &["db push"]),
        "prisma" => (rest, &["migrate"]),
        "sequelize" => (rest, &["db:migrate"]),
        "pm2" => (rest, &["start", "stop", "restart", "reload", "save"]),
        "systemctl" => (
            rest.strip_prefix(" --user").unwrap_or(rest),
            &["start", "stop", "restart", "reload", "enable", "disable"],
        ),
        _ => return false,
    };
    rest.strip_prefix(' ').is_some_and(|action| starts_with_word(action, actions))
}

const GIT_CHANGES: &[&str] = &[
    "add",
    "checkout",
    "clean",
    "commit",
    "fetch",
    "merge",
    "pull",
    "push",
    "rebase",
    "reset",
    "restore",
    "stash",
    "switch",
    "tag",
    "update-index",
];

fn runs_active_script(lower: &str) -> bool {
    let active =
        ["fix", "deploy", "migrate", "install", "snapshot", "update", "watch", "dev", "start"];
    arguments_after(lower, "npm", " run ").any(|script| contains_any(script, &active))
}

fn reads_dotenv(segment: &str) -> bool {
    let pairs = segment.split(' ').zip(segment.split(' ').skip(1));
    let sourced = pairs.filter(|(token, _)| matches!(*token, "source" | ".")).map(|pair| pair.1);
    let mut files = sourced.chain(arguments_after(segment, "cat", " "));
    files.any(|file| after_each(file, ".env").any(|rest| !rest.starts_with(is_word_char)))
}

fn sends_with_curl(lower: &str) -> bool {
    let options = [
        "authorization:",
        "--user",
        "--data",
        "--form",
        "--upload-file",
        "-u ",
        "-d ",
        "-f ",
        "-t ",
    ];
    after_word(lower, &["curl"]).is_some_and(|rest| contains_any(rest, &options))
        || arguments_after(lower, "curl", " ").any(secrets::starts_with_password_url)
}

fn searches_without_bound(segment: &str) -> bool {
    let has_depth = || {
        after_each(segment, "-maxdepth ").any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_outside = |folder: &str| {
        folder.strip_prefix(['/', '~']).is_some_and(|rest| rest.starts_with(is_word_char))
    };
    after_word(segment, &["find"]).is_some()
        && (!has_depth() || arguments_after(segment, "find", " ").any(is_outside))
}

fn reads_home(segment: &str) -> bool {
    after_word(segment, &["sed", "head", "jq", "rg", "ls"])
        .is_some_and(|rest| contains_any(rest, &["/home/", "~/"]))
}

/// The next token, wherever the word `program` is followed by `gap`.
fn arguments_after<'a>(
    segment: &'a str,
    program: &'a str,
    gap: &'a str,
) -> impl Iterator<Item = &'a str> {
    let uses = words(segment).filter(move |(word, _)| *word == program);
    uses.filter_map(move |(_, rest)| rest.strip_prefix(gap)).map(first_token)
}
