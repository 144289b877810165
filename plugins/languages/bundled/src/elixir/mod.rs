//! Elixir.

use proagent_language::{Definition, Kind, Parsed, Result, Span, parse_with_query};

use crate::common::starts_within;

pub fn parse(text: &str) -> Result<Parsed> {
    let query = include_str!("query.scm");
    let mut parsed = parse_with_query(tree_sitter_elixir::LANGUAGE, query, text)?;
    join_clauses(&mut parsed, text);
    Ok(parsed)
}

/// Makes one definition of the clauses of a function. They stand together, and have the same name
/// and the same number of parameters.
fn join_clauses(parsed: &mut Parsed, text: &str) {
    let is_code = |at: usize| {
        let byte = Span::new(at, at + 1);
        !starts_within(byte, &parsed.strings) && !starts_within(byte, &parsed.comments)
    };
    let mut joined: Vec<Definition> = Vec::new();
    // Where the latest function is in `joined`. What its body defines comes after it.
    let mut latest: Option<(usize, usize)> = None;
    for next in std::mem::take(&mut parsed.definitions) {
        if latest.is_some_and(|(at, _)| joined[at].whole.contains(next.whole)) {
            joined.push(next);
            continue;
        }
        let is_function = matches!(next.kind, Kind::Function | Kind::Method | Kind::Macro);
        if !is_function || next.is_declaration {
            latest = None;
            joined.push(next);
            continue;
        }
        let parameters = count_parameters(&next, text, is_code);
        if let Some((at, its_parameters)) = latest
            && its_parameters == parameters
            && joined[at].name.of(text) == next.name.of(text)
            && (joined[at].whole.end..next.whole.start)
                .all(|at| text.as_bytes()[at].is_ascii_whitespace() || !is_code(at))
        {
            joined[at].whole.end = next.whole.end;
        } else {
            latest = Some((joined.len(), parameters));
            joined.push(next);
        }
    }
    parsed.definitions = joined;
}

fn count_parameters(function: &Definition, text: &str, is_code: impl Fn(usize) -> bool) -> usize {
    let start = function.name.end;
    let list = Span::new(start, function.signature.end).of(text);
    if !list.starts_with('(') || list.starts_with("()") {
        return 0;
    }
    let (mut depth, mut count) = (0, 1);
    for at in (0..list.len()).filter(|at| is_code(start + at)) {
        match &list.as_bytes()[at..] {
            [b'(' | b'[' | b'{', ..] | [b'<', b'<', ..] => depth += 1,
            [b')', ..] if depth == 1 => break,
            [b')' | b']' | b'}', ..] | [b'>', b'>', ..] => depth -= 1,
            [b',', ..] if depth == 1 => count += 1,
            _ => {}
        }
    }
    count
}
