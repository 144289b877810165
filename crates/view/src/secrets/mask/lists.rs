//! Finds the credentials that stand away from their key: below it, in a list, or in a table's column.

use std::ops::Range;

use super::bytes::{
    byte_at, contains, is_blank, is_line_end, is_quote, lines, skip, skip_back, string_at, trim_end,
};
use super::keys::Key;
use super::syntax::Syntax;
use super::values::{is_literal, looks_real};
use super::{Span, yaml};

/// The most that the name of a column may take.
const MAX_TITLE: usize = 40;

/// Checks what is given to `name` when that is a list, or starts on a later line. `at` follows the sign.
pub fn find_after(
    text: &[u8],
    name: Range<usize>,
    at: usize,
    syntax: Syntax,
    found: &mut Vec<Span>,
) {
    let plural = Key::of_plural(&text[name.clone()]);
    let Some(key) = plural.or_else(|| Key::of(&text[name.clone()])) else { return };
    let mut push_if_real = |value: Range<usize>| {
        found.extend(looks_real(&text[value.clone()], key).then(|| value.into()));
    };
    if byte_at(text, at) == b'[' {
        let next = |at| skip(text, at + 1, |byte| byte.is_ascii_whitespace() || byte == b',');
        let first = string_at(text, next(at));
        let items = std::iter::successors(first, |item| string_at(text, next(item.end)));
        return items.for_each(push_if_real);
    }
    if syntax != Syntax::Yaml {
        return;
    }
    let column = name.start - skip_back(text, name.start, 200, |byte| !is_line_end(byte));
    let mut below = lines(text, at).peekable();
    let Some((indent, first)) = below.peek().cloned() else { return };
    let is_list = text[first.clone()].starts_with(b"- ");
    if indent + usize::from(is_list) <= column {
        return;
    }
    let is_member = |line: &[u8]| line.ends_with(b":") || contains(line, ": ");
    if !is_list && !is_member(&text[first.clone()]) {
        let value = yaml::value(text, first);
        return found
            .extend(is_literal(&text[value.clone()], key, &text[name]).then(|| value.into()));
    }
    for (_, line) in below.take_while(|(width, _)| *width == indent) {
        let is_item = text[line.clone()].starts_with(b"- ");
        let rest = line.start + if is_item { 2 } else { 0 }..line.end;
        if is_item != is_list || text[line].ends_with(b":") {
            return;
        } else if is_item && !is_member(&text[rest.clone()]) {
            push_if_real(yaml::value(text, rest));
        } else if let Some((_, value)) = yaml::member(text, rest).filter(|_| plural.is_some()) {
            push_if_real(value);
        }
    }
}

/// Masks the cells below a title such as `password` in Markdown and CSV, and those after it in Markdown.
pub fn find_in_tables(text: &[u8], found: &mut Vec<Span>) {
    let key_of = |cell: &Range<usize>| {
        Some(&text[cell.clone()]).filter(|it| it.len() <= MAX_TITLE).and_then(Key::of)
    };
    // The titles of the table that is open, and what divides its cells.
    let mut table: Option<(u8, Vec<Option<Key>>)> = None;
    for (number, (_, line)) in lines(text, 0).enumerate() {
        let is_markdown = text[line.start] == b'|';
        let divider = match &table {
            _ if is_markdown => Some(b'|'),
            Some((divider, _)) if *divider != b'|' => Some(*divider),
            _ if number > 0 || contains(&text[line.clone()], ", ") => None,
            _ => text[line.clone()].iter().copied().find(|it| b",;\t".contains(it)),
        };
        let Some(divider) = divider else {
            table = None;
            continue;
        };
        let cells = cells(text, line, divider);
        let Some((_, titles)) = &table else {
            table = Some((divider, cells.iter().map(key_of).collect()));
            continue;
        };
        for (at, cell) in cells.iter().enumerate() {
            let value = &text[cell.clone()];
            let title = titles.get(at).copied().flatten();
            let is_credential = if is_markdown {
                let key = title.or_else(|| key_of(cells.get(at.wrapping_sub(1))?));
                key.is_some_and(|key| looks_real(value, key))
            } else {
                cells.len() == titles.len() && title.is_some_and(|key| is_literal(value, key, b""))
            };
            found.extend(is_credential.then(|| cell.clone().into()));
        }
    }
}

/// The cells of a row, each without the quotes and blanks around it.
fn cells(text: &[u8], line: Range<usize>, divider: u8) -> Vec<Range<usize>> {
    let text = &text[..line.end];
    let mut cells = Vec::new();
    let mut at = line.start;
    while at <= line.end {
        let start = skip(text, at, |byte| byte != divider && is_blank(byte));
        let quoted = string_at(text, start);
        let end = skip(text, quoted.as_ref().map_or(start, |it| it.end), |it| it != divider);
        let plain = || trim_end(text, skip(&text[..end], start, is_quote)..end);
        cells.push(quoted.unwrap_or_else(plain));
        at = end + 1;
    }
    cells
}
