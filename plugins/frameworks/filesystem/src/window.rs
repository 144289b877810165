//! Chooses what to show of lines that are too long to show whole.

use std::ops::{Range, RangeInclusive};

use proagent_sdk::Lines;

/// The numbers of some lines.
pub type Span = RangeInclusive<u32>;

/// The shortest run of base64 that counts as data. It is longer than any hash that code spells out.
const MIN_BLOB_BYTES: usize = 160;

/// A longer line is minified code or data, and is never shown only for standing near a match.
const MAX_LINE_BYTES: usize = 1000;

/// `lines` with `more` on each side.
pub fn widened(lines: &Span, more: u32) -> Span {
    lines.start().saturating_sub(more).max(1)..=lines.end().saturating_add(more)
}

/// Whether a line is fit to be shown whole.
pub fn is_readable(line: &str) -> bool {
    line.len() < MIN_BLOB_BYTES || line.len() <= MAX_LINE_BYTES && first_blob(line).is_none()
}

/// As many of the lines `wanted` around `focus` as are readable and fit. None if `focus` does not.
pub fn around(source: &Lines, wanted: &Span, focus: u32, max_bytes: usize) -> Option<Span> {
    let fits = |number: u32, left: usize| {
        let line = source.line(number);
        wanted.contains(&number) && is_readable(line) && line.len() < left
    };
    let mut left = max_bytes.saturating_add(1);
    if !fits(focus, left) {
        return None;
    }
    left -= source.line(focus).len() + 1;
    let (mut first, mut last) = (focus, focus);
    loop {
        let before = (first, last);
        // Two lines down for each one up: what follows a match usually explains it.
        for is_down in [true, false, true] {
            let next = if is_down { last + 1 } else { first - 1 };
            if fits(next, left) {
                left -= source.line(next).len() + 1;
                (first, last) = (first.min(next), last.max(next));
            }
        }
        if before == (first, last) {
            return source.trim(&(first..=last));
        }
    }
}

/// The stretch of a line around the first of `terms` that stands in it, without encoded data.
pub fn part_of_line<'a>(mut line: &'a str, terms: &[String], max_bytes: usize) -> &'a str {
    let mut stretches = Vec::new();
    while let Some(blob) = first_blob(line) {
        stretches.push(&line[..blob.start]);
        line = &line[blob.end..];
    }
    stretches.push(line);
    let folded: Vec<String> = stretches.iter().map(|text| text.to_ascii_lowercase()).collect();
    let find = |term: &String| {
        let term = term.to_ascii_lowercase();
        stretches
            .iter()
            .zip(&folded)
            .find_map(|(text, folded)| Some((*text, folded.find(&term)?, term.len())))
    };
    let (text, found, length) = terms.iter().find_map(find).unwrap_or((stretches[0], 0, 0));
    // A line reads best from its start, and otherwise from the start of a word.
    let lead = max_bytes.saturating_sub(length) / 3;
    let start = if found + length <= max_bytes {
        0
    } else {
        text.ceil_char_boundary(found.saturating_sub(lead))
    };
    let word_start =
        text[start..found.max(start)].find(' ').filter(|_| start > 0).map_or(0, |at| at + 1);
    let rest = &text[start + word_start..];
    &rest[..rest.floor_char_boundary(max_bytes)]
}

/// Where `text` first holds encoded data, such as a picture in a notebook. No reader wants that.
fn first_blob(text: &str) -> Option<Range<usize>> {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !is_base64(byte)) {
        if run.len() >= MIN_BLOB_BYTES && run.iter().any(u8::is_ascii_alphanumeric) {
            return Some(start..start + run.len());
        }
        start += run.len() + 1;
    }
    None
}
