//! Finds the credentials that indentation marks: block scalars, and the data of Kubernetes secrets.

use std::ops::Range;

use super::bytes::{contains, is_blank, is_quote, lines, skip};
use super::syntax::Syntax;
use super::values::stands_for_one;
use super::{Span, push_pieces};

/// `|`, `>-` and the like.
pub fn is_block_header(value: &[u8]) -> bool {
    matches!(value, [b'|' | b'>', rest @ ..] if rest.iter().all(|it| b"+-123456789".contains(it)))
}

/// The lines after `at` that are indented by more than `indent`.
pub fn block(text: &[u8], at: usize, indent: usize) -> impl Iterator<Item = Range<usize>> {
    lines(text, at).take_while(move |(width, _)| *width > indent).map(|(_, line)| line)
}

/// Whether the `cret` at `at` ends `kind: Secret`.
pub fn is_secret_kind(text: &[u8], at: usize) -> bool {
    let starts: [&[u8]; 3] = [b"kind: Se", b"kind: \"Se", b"kind\": \"Se"];
    text[at] == b'c' && starts.iter().any(|start| text[..at].ends_with(start))
}

/// Masks each value under the `data` or `stringData` that stands beside a `kind: Secret`.
pub fn find_in_secret_objects(text: &[u8], syntax: Syntax, found: &mut Vec<Span>) {
    /// A mapping that is still open. Its `kind` may come after its data.
    #[derive(Default)]
    struct Object {
        indent: usize,
        is_secret: bool,
        is_in_data: bool,
        values: Vec<Vec<Range<usize>>>,
    }
    let mut close = |object: Object| {
        for pieces in object.values.into_iter().filter(|_| object.is_secret) {
            push_pieces(found, pieces);
        }
    };
    let mut open: Vec<Object> = Vec::new();
    let mut done = 0;
    for (mut indent, mut line) in lines(text, 0) {
        if line.start < done || text[line.start] == b'#' || text[line.clone()].starts_with(b"{{") {
            continue;
        }
        let is_item = text[line.clone()].starts_with(b"- ");
        let ends_all = text[line.clone()].starts_with(b"---");
        while let Some(object) = open.pop_if(|it| ends_all || it.indent > indent) {
            close(object);
        }
        if is_item {
            (indent, line.start) = (indent + 2, line.start + 2);
        }
        let Some((name, value)) = member(text, line.clone()) else { continue };
        if let Some(object) = open.last_mut().filter(|it| it.is_in_data && it.indent < indent) {
            let is_block = syntax != Syntax::Data && is_block_header(&text[value.clone()]);
            let mut pieces =
                if is_block { block(text, line.end, indent).collect() } else { vec![value] };
            done = pieces.last().map_or(0, |piece| piece.end);
            pieces.retain(|it| {
                !stands_for_one(&text[it.clone()]) && !contains(&text[it.clone()], "}}")
            });
            object.values.push(pieces);
            continue;
        }
        if open.last().is_none_or(|object| object.indent < indent) {
            open.push(Object { indent, ..Object::default() });
        }
        if let Some(object) = open.last_mut() {
            object.is_in_data = matches!(name, b"data" | b"stringData");
            object.is_secret |= name == b"kind" && &text[value] == b"Secret";
        }
    }
    open.into_iter().for_each(close);
}

/// The name and the value of `name: value`, each without its quotes.
pub fn member(text: &[u8], line: Range<usize>) -> Option<(&[u8], Range<usize>)> {
    let text = &text[..line.end];
    let colon = line.start + memchr::memchr(b':', &text[line.start..])?;
    let name = text[line.start..colon].split(|&it| is_quote(it)).find(|it| !it.is_empty())?;
    Some((name, value(text, colon + 1..line.end)))
}

/// The scalar in the rest of a line, without its quotes.
pub fn value(text: &[u8], line: Range<usize>) -> Range<usize> {
    let text = &text[..line.end];
    let start = skip(text, line.start, is_blank);
    match text.get(start) {
        Some(&quote) if is_quote(quote) => {
            let length = text[start + 1..].iter().rposition(|&byte| byte == quote);
            start + 1..length.map_or(line.end, |length| start + 1 + length)
        }
        Some(b'#' | b'{' | b'[' | b'!' | b'*' | b'&') => start..start,
        _ => start..plain_end(text, start, line.end),
    }
}

/// The end of a bare value, before the comment on its line.
pub fn plain_end(text: &[u8], start: usize, line_end: usize) -> usize {
    let line = &text[start..line_end];
    let comment = line.windows(2).position(|pair| is_blank(pair[0]) && pair[1] == b'#');
    start + line[..comment.unwrap_or(line.len())].trim_ascii_end().len()
}
