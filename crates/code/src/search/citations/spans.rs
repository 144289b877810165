//! Finds the stretches of a line that may be a path or a name.

use std::sync::LazyLock;

use regex::Regex;

/// What joins a line number or a member to what comes before, as in `a.py:3` and `Cart#total`.
pub const SUFFIX_MARKS: [char; 2] = [':', '#'];

/// Parts of a path with characters that would otherwise end it: a route such as `/[id]` or `/(auth)`,
/// and whatever Python has put in quotes.
static ODD_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"/(\[+[\w.=-]{1,60}\]+|\([\w.-]{1,60}\))|File "([^"]{1,400})", line"#)
        .expect("the pattern is valid")
});

/// Each run of the characters that paths and qualified names have. Plain words are among them.
pub fn spans(line: &str) -> Vec<&str> {
    let plain = with_plain_paths(line);
    let is_part =
        |c: char| c.is_alphanumeric() || "/\\._-+$~".contains(c) || SUFFIX_MARKS.contains(&c);
    let in_line = |span: &str| &line[span.as_ptr().addr() - plain.as_ptr().addr()..][..span.len()];
    plain.split(|c| !is_part(c)).filter(|span| !span.is_empty()).map(in_line).collect()
}

/// `line` with an underscore for each bracket or space inside a path, so that offsets stay the same.
fn with_plain_paths(line: &str) -> String {
    let mut plain = line.to_owned();
    // Compiling the pattern would be much of a small query's time.
    if !["/[", "/(", "File \""].iter().any(|sign| line.contains(sign)) {
        return plain;
    }
    for part in ODD_PATH.captures_iter(line).filter_map(|found| found.get(1).or(found.get(2))) {
        plain.replace_range(
            part.range(),
            &part.as_str().replace(['[', ']', '(', ')', ' ', '='], "_"),
        );
    }
    plain
}
