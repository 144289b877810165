//! Parses JSON from a JavaScript program, which may have cut a string inside an emoji.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// An escaped backslash, which starts no escape, or both halves of a character, or else one half.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let high = r"\\u[dD][89abAB][[:xdigit:]]{2}";
    let low = r"\\u[dD][c-fC-F][[:xdigit:]]{2}";
    Regex::new(&format!(r"(\\\\|{high}{low})|{high}|{low}")).expect("the pattern is valid")
});

/// Each `\u` escape that is only half of a character becomes U+FFFD. serde_json would refuse it.
pub fn parse_json(json: &str) -> serde_json::Result<serde_json::Value> {
    // Most text has none, and is spared compiling the pattern.
    if !json.contains(r"\ud") && !json.contains(r"\uD") {
        return serde_json::from_str(json);
    }
    let mend = |found: &Captures| found.get(1).map_or("\u{fffd}", |it| it.as_str()).to_owned();
    serde_json::from_str(&ESCAPE.replace_all(json, mend))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_halves_are_replaced() {
        let json = r#""\ude00 \ud83d\ude00 \\ud83d \u00e9 \ud83d\ud83d\ude00 \uD83D""#;
        assert_eq!(parse_json(json).unwrap(), "\u{fffd} 😀 \\ud83d é \u{fffd}😀 \u{fffd}");
        assert!(parse_json(r#""\ud8""#).is_err());
    }
}
