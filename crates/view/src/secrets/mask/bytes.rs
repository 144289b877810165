//! Small steps through bytes.

use std::ops::Range;

/// The byte at `at`, or a line end past the end of the text.
pub fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(b'\n')
}

/// The byte before `at`, or a line end at the start of the text.
pub fn byte_before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

/// The first place from `at` whose byte fails `test`.
pub fn skip(text: &[u8], at: usize, test: impl Fn(u8) -> bool) -> usize {
    at + text[at..].iter().take_while(|&&byte| test(byte)).count()
}

/// Like [`skip`], over `most` bytes at most.
pub fn skip_up_to(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    skip(&text[..text.len().min(at + most)], at, test)
}

/// Where the bytes before `at` that pass `test` begin, `most` bytes back at most.
pub fn skip_back(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    at - text[..at].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
}

/// What comes before `at` on its line, `most` bytes at most.
pub fn line_before(text: &[u8], at: usize, most: usize) -> &[u8] {
    &text[skip_back(text, at, most, |byte| !is_line_end(byte))..at]
}

pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// The lines from `at` that are not blank: the width of each one's indent, and the rest of it, trimmed.
pub fn lines(text: &[u8], mut at: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let start = skip(text, at, |byte| byte.is_ascii_whitespace());
        at = line_end(text, start);
        let indent = start - skip_back(text, start, usize::MAX, is_blank);
        (start < text.len()).then(|| (indent, trim_end(text, start..at)))
    })
}

/// The inside of the short string on one line whose quote is at `at`.
pub fn string_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    let quote = Some(byte_at(text, at)).filter(|&byte| is_quote(byte))?;
    let end = skip_up_to(text, at + 1, 256, |byte| byte != quote && !is_line_end(byte));
    (byte_at(text, end) == quote).then_some(at + 1..end)
}

pub fn trim_end(text: &[u8], range: Range<usize>) -> Range<usize> {
    range.start..range.start + text[range].trim_ascii_end().len()
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// A byte of a name or a token.
pub fn is_word(byte: u8) -> bool {
    // Written without branches, so that a loop over it is vectorised.
    ((byte | 0x20).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte == b'_')
        | (byte == b'-')
}

pub fn contains(text: &[u8], part: &str) -> bool {
    memchr::memchr_iter(part.as_bytes()[0], text).any(|at| text[at..].starts_with(part.as_bytes()))
}

/// Whether `text` contains one of `parts`, in any letter case.
pub fn mentions(text: &[u8], parts: &[&str]) -> bool {
    let has = |part: &[u8]| {
        let firsts = [part[0].to_ascii_lowercase(), part[0].to_ascii_uppercase()];
        memchr::memchr2_iter(firsts[0], firsts[1], text)
            .any(|at| text.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part)))
    };
    parts.iter().any(|part| has(part.as_bytes()))
}

/// Whether `word`, in any letter case, is in `list`, which is in lower case with a space between its words.
pub fn is_among(word: &[u8], list: &str) -> bool {
    let list = list.as_bytes();
    let is_at = |at: usize| {
        byte_at(list, at + word.len()) <= b' '
            && byte_before(list, at) <= b' '
            && list.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    word.first()
        .is_some_and(|first| memchr::memchr_iter(first.to_ascii_lowercase(), list).any(is_at))
        && !word.contains(&b' ')
}

/// The first of `starts` that `text` starts with, in any letter case.
pub fn start_among<'a>(text: &[u8], starts: &[&'a str]) -> Option<&'a str> {
    let matches = |start: &&str| {
        text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
    };
    starts.iter().copied().find(matches)
}

/// The words and numbers of a name in any style: `db`, `API`, `Key` and `2` of `db.APIKey2`.
pub fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = skip(name, at, |byte| !byte.is_ascii_alphanumeric());
        let capitals = skip(name, start, |byte| byte.is_ascii_uppercase());
        at = if name.get(start)?.is_ascii_digit() {
            skip(name, start, |byte| byte.is_ascii_digit())
        } else if capitals > start + 1 && byte_at(name, capitals).is_ascii_lowercase() {
            capitals - 1
        } else {
            skip(name, capitals, |byte| byte.is_ascii_lowercase())
        };
        Some(&name[start..at])
    })
}
