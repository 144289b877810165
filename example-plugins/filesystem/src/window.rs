//! Chooses which lines of a passage to show.

use std::ops::{Range, RangeInclusive};

use proagent_sdk::{Hit, Snippet};

/// The shortest run of base64 that counts as data. It is longer than any hash that code spells out.
const MIN_BLOB_BYTES: usize = 160;

/// The hit's lines with `around` more on each side, stopping short of what is already shown.
/// Returns none if the line that matters is shown.
pub fn widen<'a>(
    hit: &Hit,
    around: u32,
    shown: impl Iterator<Item = &'a Snippet>,
) -> Option<RangeInclusive<u32>> {
    let mut first = hit.lines.start().saturating_sub(around).max(1);
    let mut last = hit.lines.end() + around;
    for lines in shown.filter_map(|snippet| snippet.lines.as_ref()) {
        if lines.contains(&hit.focus) {
            return None;
        } else if *lines.end() < hit.focus {
            first = first.max(lines.end() + 1);
        } else {
            last = last.min(lines.start() - 1);
        }
    }
    Some(first..=last)
}

/// Cuts `wanted` out of `file`, or as much around the hit's focus as `max_bytes` allows.
/// Also says whether all of it fitted.
pub fn fit(
    hit: &Hit,
    file: &str,
    wanted: RangeInclusive<u32>,
    max_bytes: usize,
) -> (Snippet, bool) {
    let whole = Snippet::excerpt(&hit.path, file, wanted);
    let needs_cutting = whole.text.len() > max_bytes || first_blob(&whole.text).is_some();
    let Some(cited) = whole.lines.clone().filter(|_| needs_cutting) else {
        return (whole, true);
    };
    let lines: Vec<&str> = whole.text.split('\n').collect();
    let focus = (hit.focus.clamp(*cited.start(), *cited.end()) - cited.start()) as usize;
    let number = |index: usize| cited.start() + index as u32;

    let has_blob: Vec<bool> = lines.iter().map(|line| first_blob(line).is_some()).collect();
    if has_blob[focus] || lines[focus].len() > max_bytes {
        let mut part = Snippet::new(&hit.path, part_of_line(lines[focus], hit, max_bytes));
        part.lines = Some(number(focus)..=number(focus));
        return (part, false);
    }
    let mut left = max_bytes - lines[focus].len();
    let (mut first, mut last) = (focus, focus);
    loop {
        let before = (first, last);
        // Two lines down for each one up: what follows a match usually explains it.
        for is_down in [true, false, true] {
            let next = if is_down { Some(last + 1) } else { first.checked_sub(1) };
            if let Some(next) = next
                && next < lines.len()
                && !has_blob[next]
                && lines[next].len() < left
            {
                left -= lines[next].len() + 1;
                (first, last) = (first.min(next), last.max(next));
            }
        }
        if before == (first, last) {
            return (Snippet::excerpt(&hit.path, file, number(first)..=number(last)), false);
        }
    }
}

/// The stretch of an overlong line around the first word that matched.
fn part_of_line<'a>(mut line: &'a str, hit: &Hit, max_bytes: usize) -> &'a str {
    let mut stretches = Vec::new();
    while let Some(blob) = first_blob(line) {
        stretches.push(&line[..blob.start]);
        line = &line[blob.end..];
    }
    stretches.push(line);
    let folded: Vec<String> = stretches.iter().map(|text| text.to_ascii_lowercase()).collect();
    let find = |term: &String| {
        let term = term.to_ascii_lowercase();
        stretches.iter().zip(&folded).find_map(|(text, folded)| Some((*text, folded.find(&term)?)))
    };
    let (text, found) = hit.terms.iter().find_map(find).unwrap_or((stretches[0], 0));
    let rest = &text[text.ceil_char_boundary(found.saturating_sub(max_bytes / 3))..];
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
