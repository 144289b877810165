//! The `#if` lines of C# and Swift. One grammar skips what follows `#else`, and the other allows
//! such lines only in some places, so both are given the text without them.

use proagent_language::{Parsed, Result, Span};

use crate::common::{lines, size_of_errors, starts_within, with_spaces_for};

/// Parses every branch, one after another. If that leaves errors, as two heads for one function do,
/// it tries again with only the first branch of each `#if`.
pub fn parse_branches(text: &str, parse: impl Fn(&str) -> Result<Parsed>) -> Result<Parsed> {
    if !text.contains("#if") {
        return parse(text);
    }
    let (conditions, later) = conditional_lines(text);
    let text = with_spaces_for(&conditions, text)?;
    let all = parse(&text)?;
    if all.errors.is_empty() || later.is_empty() {
        return Ok(all);
    }
    let mut first = parse(&with_spaces_for(&later, &text)?)?;
    if size_of_errors(&first) >= size_of_errors(&all) {
        return Ok(all);
    }
    // The earlier try is all that is known of the later branches.
    let is_later = |span: &Span| starts_within(*span, &later);
    let is_all_later = |span: Span| is_later(&span) && is_later(&Span::new(span.end, span.end));
    first.definitions.extend(all.definitions.into_iter().filter(|it| is_all_later(it.whole)));
    first.imports.extend(all.imports.into_iter().filter(|it| is_later(&it.statement)));
    first.calls.extend(all.calls.into_iter().filter(is_later));
    first.comments.extend(all.comments.into_iter().filter(is_later));
    first.strings.extend(all.strings.into_iter().filter(is_later));
    Ok(first)
}

/// Returns the lines such as `#if` and `#endif`, and the lines in any branch but a first one.
fn conditional_lines(text: &str) -> (Vec<Span>, Vec<Span>) {
    let mut conditions = Vec::new();
    let mut later = Vec::new();
    let mut depth = 0usize;
    // The depth of the outermost `#if` that is past its first branch.
    let mut later_depth = None;
    for line in lines(text) {
        let directive = line.of(text).trim_start().strip_prefix('#').unwrap_or_default();
        match directive.split(|it: char| !it.is_alphanumeric()).next() {
            Some("if") => depth += 1,
            Some("else" | "elif" | "elseif") if depth > 0 => {
                later_depth = later_depth.or(Some(depth))
            }
            Some("endif") => {
                later_depth = later_depth.filter(|&outer| outer < depth);
                depth = depth.saturating_sub(1);
            }
            _ => {
                later.extend(later_depth.map(|_| line));
                continue;
            }
        }
        conditions.push(line);
    }
    (conditions, later)
}
