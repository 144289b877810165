//! Finds the paths in a shell command without running any of it. A command is too free to parse
//! exactly, so each word is judged by what is on the disk.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::touched::{Certainty, MAX_PATHS, Touched};

const MAX_PATH_BYTES: usize = 1024;

struct Word {
    text: String,
    /// The operator that stands just before it, such as `>` or `;`.
    after: Option<char>,
}

pub fn paths(command: &str, current: &Path) -> Vec<Touched> {
    let (mut current, mut is_after_cd) = (PathBuf::from(current), false);
    let mut candidates = IndexSet::new();
    for Word { text, after } in words(command) {
        if is_after_cd && after.is_none() && current.join(&text).is_dir() {
            current.push(&text);
        } else if !text.contains("://") {
            // A word may be a whole script, an option with its value, or a place in a file.
            let inner = text.split(|c: char| c.is_whitespace() || "=:'\"`(),;<>|&".contains(c));
            let is_whole = after == Some('>') || current.join(&text).exists();
            let parts = if is_whole {
                vec![&*text]
            } else {
                inner.filter(|it| it.contains('/') || it.contains('.')).collect()
            };
            let plausible = parts.into_iter().filter(|it| (1..MAX_PATH_BYTES).contains(&it.len()));
            candidates
                .extend(plausible.map(|it| (current.clone(), it.to_owned(), after == Some('>'))));
        }
        is_after_cd = text == "cd" && after.is_some_and(|operator| !"<>".contains(operator));
        if candidates.len() >= MAX_PATHS {
            break;
        }
    }
    let judge = |(current, text, is_written): (PathBuf, String, bool)| {
        let path = current.join(&text);
        let certainty = if path.is_file() {
            Certainty::File
        } else if text.contains('$') || text.starts_with(['-', '~']) {
            return None;
        } else if path.is_dir() || text.ends_with('/') || text.contains(['*', '?', '[', '{']) {
            // A bare word that happens to name a folder is usually a subcommand, as in `npm test`.
            text.contains('/').then_some(Certainty::Several)?
        } else if is_written || text.contains('/') && path.parent().is_some_and(Path::is_dir) {
            Certainty::File
        } else {
            text.contains('/').then_some(Certainty::Guess)?
        };
        Some(Touched::new(&current, &text, certainty))
    };
    candidates.into_iter().take(MAX_PATHS).filter_map(judge).collect()
}

/// Splits at white space and operators, and takes off quotes. shlex knows no operators, and gives
/// nothing for an unclosed quote, which any here-document may have.
fn words(command: &str) -> impl Iterator<Item = Word> {
    let (mut chars, mut after) = (command.chars().peekable(), Some(';'));
    let is_operator = |c: char| ";|&<>()`\n".contains(c);
    std::iter::from_fn(move || {
        while let Some(c) = chars.next_if(|&c| c.is_whitespace() || is_operator(c)) {
            after = Some(c).filter(|&c| is_operator(c)).or(after);
        }
        chars.peek()?;
        let (mut text, mut quote) = (String::new(), None);
        while let Some(c) =
            chars.next_if(|&c| quote.is_some() || !c.is_whitespace() && !is_operator(c))
        {
            match c {
                '\'' | '"' if quote.is_none_or(|open| open == c) => quote = quote.xor(Some(c)),
                // Before anything else it is part of a Windows path.
                '\\' if quote != Some('\'') => {
                    text.push(chars.next_if(|it| " \"'()".contains(*it)).unwrap_or(c))
                }
                c => text.push(c),
            }
        }
        Some(Word { text, after: after.take() })
    })
}
