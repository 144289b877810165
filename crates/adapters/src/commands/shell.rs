//! As much of the shell's syntax as the policy knows.

use super::words::{after_word, contains_any, first_token, is_word_char, single_spaced};

const QUOTES: [char; 2] = ['\'', '"'];

/// Puts a value in place of each `<name>`, so that it does not pass for a redirection.
pub fn fill_placeholders(line: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| is_word_char(c) || c == '-')
    };
    let mut parts = line.split('<');
    let mut filled = String::from(parts.next().unwrap_or_default());
    for part in parts {
        filled.extend(match part.split_once('>') {
            Some((name, rest)) if name.eq_ignore_ascii_case("port") => ["3000", rest],
            Some((name, rest)) if is_name(name) => ["placeholder", rest],
            _ => ["<", part],
        });
    }
    filled
}

/// The simple commands of a line, and whether it ends inside quotes.
pub fn split(line: &str) -> (Vec<String>, bool) {
    let bytes = line.as_bytes();
    let mut segments = Vec::new();
    let mut start = 0;
    let mut quote = None;
    for (at, &byte) in bytes.iter().enumerate() {
        if let Some(open) = quote {
            if byte == open && bytes[at - 1] != b'\\' {
                quote = None;
            }
            continue;
        }
        let separator_length = match byte {
            b'\n' | b';' | b'|' => 1,
            b'&' if at >= start && bytes.get(at + 1) == Some(&b'&') => 2,
            b'\'' | b'"' => {
                quote = Some(byte);
                continue;
            }
            _ => continue,
        };
        segments.push(single_spaced(&line[start..at]));
        start = at + separator_length;
    }
    segments.push(single_spaced(&line[start..]));
    segments.retain(|segment| !segment.is_empty());
    (segments, quote.is_some())
}

/// The first token of a simple command, without its quotes.
pub fn program(segment: &str) -> &str {
    let token = first_token(segment);
    let token = token.strip_prefix(QUOTES).unwrap_or(token);
    token.strip_suffix(QUOTES).unwrap_or(token)
}

/// What is wrong with a single-spaced line whose syntax hides what it would do.
pub fn complaint(line: &str) -> Option<&'static str> {
    let mut pairs = line.split(' ').zip(line.split(' ').skip(1));
    let starts_shell = |(token, next): (&str, &str)| {
        matches!(token, "bash" | "sh" | "zsh" | "fish") && next.starts_with("-c")
    };
    if pairs.any(starts_shell)
        || after_word(line, &["eval"]).is_some()
        || contains_any(line, &["$(", "`"])
    {
        Some("has a shell run other text: write the command out plainly")
    } else if has_heredoc(line) || has_redirection(line) {
        Some("redirects input or output: remove the redirection")
    } else {
        None
    }
}

fn has_heredoc(line: &str) -> bool {
    line.match_indices('<').filter_map(|(at, _)| line[at..].strip_prefix("<<")).any(|rest| {
        let rest = rest.strip_prefix('-').unwrap_or(rest).trim_start();
        let marker = rest.strip_prefix(QUOTES).unwrap_or(rest);
        marker.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    })
}

fn has_redirection(line: &str) -> bool {
    line.split_inclusive(' ').filter_map(|token| token.strip_prefix(['<', '>'])).any(|rest| {
        let target = rest.strip_prefix(['<', '>']).unwrap_or(rest);
        target.starts_with(|c: char| is_word_char(c) || " ./~-".contains(c))
    })
}
