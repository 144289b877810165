//! Reading text, and writing messages: foreign text made safe to show, counts, and suggestions.

mod decode;
mod headings;
mod lines;
mod shell_word;
mod surrogates;

pub use decode::{Decoded, SAMPLE_BYTES, decode, is_binary, unix_line_ends};
pub use headings::{Heading, Markup, headings};
pub use lines::Lines;
pub use shell_word::shell_word;
pub use surrogates::parse_json;

/// Whether a character can drive a terminal, or reorder the text around it.
pub fn is_unsafe_control(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && c != '\t' && c != '\n'
}

pub fn without_controls(text: &str) -> String {
    text.replace(is_unsafe_control, "")
}

/// Foreign text as one harmless line of at most `max_bytes`, with an ellipsis if it was cut.
pub fn one_line(text: &str, max_bytes: usize) -> String {
    let mut kept = text;
    if text.len() > max_bytes {
        kept = &text[..text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()))];
    }
    let ellipsis = if kept.len() < text.len() { "…" } else { "" };
    without_controls(kept).trim().replace(['\n', '\t'], " ") + ellipsis
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first three items with commas between them, and an ellipsis if there are more.
pub fn first_few(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = items.by_ref().take(3).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// `wanted`, or else `wanted-2`, `wanted-3` and so on.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| !is_taken(name)).expect("the names never end")
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    // In a short name, one slip already scores low.
    let score = |candidate: &str| match strsim::damerau_levenshtein(&typed, candidate) {
        0 | 1 => 1.0,
        _ => strsim::jaro_winkler(&typed, candidate),
    };
    let scored = candidates.iter().map(|candidate| (score(candidate), *candidate));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_suggestion_and_another_word_does_not() {
        let suggested = ["gti", "FileSys", "wiki"].map(|it| closest(it, &["git", "filesystem"]));
        assert_eq!(suggested, [Some("git"), Some("filesystem"), None]);
    }

    #[test]
    fn one_line_is_bounded_and_harmless() {
        assert_eq!(one_line("a\x1b[2J\nb\u{202e}", 99), "a[2J b");
        assert_eq!(one_line("ééééé", 8), "éé…");
    }
}
