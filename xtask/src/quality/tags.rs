//! The functions and types that Universal Ctags finds in a project.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::language::Language;
use super::lexer::is_word_character;
use super::project::{Project, printed_by};

/// Ctags has no parser for Swift, so it is given a pattern for each kind.
const SWIFT: [&str; 4] = [
    "--langdef=SimpleSwift",
    "--langmap=SimpleSwift:.swift",
    r"--regex-SimpleSwift=/^[ \t]*([@A-Za-z]+ )*func ([A-Za-z0-9_]+)/\2/f,function/",
    r"--regex-SimpleSwift=/^[ \t]*([@A-Za-z]+ )*(class|enum|protocol|struct) ([A-Z][A-Za-z0-9_]*)/\3/c,class/",
];

/// How the names start that ctags makes up for anonymous things.
const MADE_UP_NAMES: [&str; 4] = ["<", "__anon", "Anonymous", "anonymous"];

pub struct Tag {
    pub name: String,
    pub path: String,
    pub language: Language,
    pub line: usize,
    /// Only some of its parsers give this.
    pub last_line: Option<usize>,
    /// A function or method, and not a type.
    pub is_function: bool,
}

/// The tags of every source file, by path and line.
pub fn find(project: &Project) -> Result<Vec<Tag>> {
    let list = tempfile::NamedTempFile::new()?;
    let paths = project.source_files()?.into_iter().map(|(path, _)| format!("./{path}\n"));
    fs::write(&list, paths.collect::<String>())?;
    let mut command = Command::new("ctags");
    command.current_dir(&project.root).args(["--options=NONE", "--output-format=json"]);
    command.args(["--fields=+neK", "--sort=no", "-f", "-"]).args(SWIFT).arg("-L").arg(list.path());
    let mut tags: Vec<_> = printed_by(&mut command)?.lines().filter_map(parse).collect();
    tags.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(tags)
}

/// The distinct names that are one word, which leaves out operators and the like.
pub fn names(tags: &[Tag]) -> BTreeSet<&str> {
    let names = tags.iter().map(|tag| tag.name.as_str());
    names.filter(|name| !name.is_empty() && name.chars().all(is_word_character)).collect()
}

fn parse(line: &str) -> Option<Tag> {
    let json: Value = serde_json::from_str(line).ok()?;
    let name = json["name"].as_str()?;
    let path = json["path"].as_str()?.trim_start_matches("./");
    let language = Language::of(path)?;
    let is_function = match json["kind"].as_str()? {
        "function" | "func" | "method" | "singletonMethod" => true,
        "generator" | "getter" | "setter" => true,
        // In other languages a member is a field.
        "member" if language == Language::Python => true,
        "class" | "struct" | "interface" | "trait" | "enum" => false,
        _ => return None,
    };
    let source_line = json["pattern"].as_str().unwrap_or_default();
    if is_made_up(name) || (is_function && is_mistaken(language, name, source_line)) {
        return None;
    }
    Some(Tag {
        name: name.to_owned(),
        path: path.to_owned(),
        language,
        line: json["line"].as_u64()? as usize,
        last_line: json["end"].as_u64().map(|line| line as usize),
        is_function,
    })
}

/// Such a name is in angle brackets, or ends in a hash.
fn is_made_up(name: &str) -> bool {
    let ends_in_hash = name.bytes().rev().take(8).all(|byte| byte.is_ascii_hexdigit());
    MADE_UP_NAMES.iter().any(|start| name.starts_with(start))
        && (ends_in_hash || name.ends_with('>'))
}

/// Whether ctags has taken something else for a function, as it often does in two languages.
fn is_mistaken(language: Language, name: &str, source_line: &str) -> bool {
    match language {
        // A macro before a block, as in `TEST(Cache, Evicts) {`.
        Language::C => !name.contains(char::is_lowercase),
        // The variable of a loop, or the parameter of a lambda.
        Language::Kotlin => !source_line.contains("fun "),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_made_up_names_are_left_out() {
        for name in ["<lambda>", "__anon9b2c1f0a0102", "AnonymousFunction4f0c11d20100"] {
            assert!(is_made_up(name), "{name}");
        }
        for name in ["AnonymousUser", "<<", "decode"] {
            assert!(!is_made_up(name), "{name}");
        }
    }
}
