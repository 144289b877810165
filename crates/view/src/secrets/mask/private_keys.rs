//! Finds private keys, however they are quoted, wrapped or indented.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::bytes::{
    byte_at, byte_before, contains, is_among, is_blank, is_line_end, is_quote, is_word,
    line_before, lines, skip, skip_back, skip_up_to,
};
use super::values::is_random;
use super::{Span, push_pieces, scan};

/// `PRIVATE KEY` in Base64, at each of the three offsets.
pub const ENCODED_HEADERS: [&str; 3] = ["UFJJVkFURSBLRV", "SSVZBVEUgS0VZ", "UklWQVRFIEtFW"];

/// The most that may stand between two lines of a key, blanks aside: quotes, operators, PEM's own headers.
const MAX_GAP: usize = 160;

/// How far from its `kty` the members of a JSON Web Key are looked for.
const JWK_BYTES: usize = 8192;

pub fn find_all(text: &[u8], found: &mut Vec<Span>) {
    let mut each = |clue: &str, check: fn(&[u8], usize, usize, &mut Vec<Span>) -> usize| {
        let mut done = 0;
        for at in find_iter(text, clue) {
            if at >= done {
                done = check(text, done, at, found);
            }
        }
    };
    each("PRIVATE KEY", |text, _, at, found| {
        if contains(line_before(text, at, 30), "BEGIN ") { body(text, at + 11, found) } else { at }
    });
    each("Private-Lines:", |text, _, at, found| body(text, at + 14, found));
    each("kty", web_key);
    for header in ENCODED_HEADERS {
        each(header, |text, done, at, found| {
            wrapped(text, skip_back(text, at, at - done, is_base64), found)
        });
    }
    scan::long_words(text, |word| match &text[word.clone()] {
        key if !is_bare_key(key) => word.end,
        [b'A', ..] => {
            found.push(word.clone().into());
            word.end
        }
        _ => wrapped(text, word.start, found),
    });
}

/// Whether the `KEY` at `at` is that of a PEM header.
pub fn is_in_header(text: &[u8], at: usize) -> bool {
    text[..at].ends_with(b"PRIVATE ")
}

/// Whether a long word starts a key of age's, or one in Base64 without its header.
pub fn is_bare_key(word: &[u8]) -> bool {
    let has = |at: usize, part: &str| word[at..].starts_with(part.as_bytes());
    match word[0] {
        b'A' => has(0, "AGE-SECRET-KEY-1") && word.len() >= 70,
        b'b' => has(0, "b3BlbnNzaC1rZXktdjE") && word.len() >= 40,
        // RSA in PKCS #8 and #1, then elliptic curves in SEC 1 and PKCS #8.
        b'M' => {
            has(0, "MII") && (has(6, "IBADANBgkqhkiG") || has(6, "IBAAK"))
                || ["MHcCAQEE", "MIGHAgEAMB", "MC4CAQAwBQYDK2V"].iter().any(|start| has(0, start))
        }
        _ => false,
    }
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The end of the Base64 at `at`. Escaped line ends and slashes within it are part of it.
fn digits_end(text: &[u8], mut at: usize) -> usize {
    loop {
        let end = skip(text, at, is_base64);
        at = end;
        while byte_at(text, at) == b'\\' {
            let letter = skip_up_to(text, at, 4, |byte| byte == b'\\');
            if !b"nr/".contains(&byte_at(text, letter)) {
                break;
            }
            at = letter + 1;
        }
        if at == end || !is_base64(byte_at(text, at)) {
            return end;
        }
    }
}

/// Masks the Base64 that follows a header, and returns where the key ends.
fn body(text: &[u8], mut at: usize, found: &mut Vec<Span>) -> usize {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    // Short pieces may be the code around the key, until its footer shows them to be its last lines.
    let mut short: Vec<Range<usize>> = Vec::new();
    let mut gap = 0;
    while at < text.len() && gap < MAX_GAP {
        if text[at..].starts_with(b"--END") || text[at..].starts_with(b"- END") {
            pieces.extend(short.drain(..).filter(|_| gap < MAX_GAP / 2));
            break;
        }
        if text[at..].starts_with(b"--BEGIN") {
            break;
        }
        if !is_base64(text[at]) || text[at..].starts_with(b"// ") {
            gap += usize::from(!text[at].is_ascii_whitespace());
            at = text.len().min(at + if matches!(text[at], b'\\' | b'/') { 2 } else { 1 });
            continue;
        }
        let piece = at..digits_end(text, at);
        let digits = &text[piece.clone()];
        let is_long = digits.len() >= 16 && (is_random(digits) || contains(digits, "AAAA"));
        at = piece.end;
        if is_long || !pieces.is_empty() && digits.len() >= 60 {
            pieces.push(piece);
            short.clear();
            gap = 0;
        } else {
            gap += digits.len();
            if !pieces.is_empty() && is_last_line(text, piece.clone()) {
                short.push(piece);
            }
        }
    }
    pieces.extend(short.into_iter().take(1).filter(|piece| text[piece.end - 1] == b'='));
    push_pieces(found, pieces);
    at
}

/// Whether a short piece stands as a line of a key would, and not as a name or an operator.
fn is_last_line(text: &[u8], piece: Range<usize>) -> bool {
    let next = byte_at(text, piece.end);
    piece.len() >= 4
        && text[piece.clone()].iter().any(u8::is_ascii_alphanumeric)
        && (is_line_end(next)
            || is_quote(next)
            || b"\\-".contains(&next)
            || text[piece.end..].starts_with(b" -"))
}

/// Masks the Base64 at `start` with the lines that continue it, and returns where it ends.
fn wrapped(text: &[u8], mut start: usize, found: &mut Vec<Span>) -> usize {
    let mut end = digits_end(text, start);
    // The name in `KEY=…` is made of the same bytes.
    if let Some(sign) = text[start..end].windows(2).position(|it| it[0] == b'=' && it[1] != b'=') {
        start += sign + 1;
    }
    // Anything shorter is only the start of a key, as in code that looks for one.
    if end - start < 60 {
        return end;
    }
    let mut pieces = Vec::from_iter(Some(start..end));
    if is_line_end(byte_at(text, end)) {
        for (_, line) in lines(text, end) {
            let piece = line.start..digits_end(text, line.start);
            let is_whole = piece.end == line.end || is_quote(text[piece.end]);
            if !is_whole || piece.is_empty() || piece.len() % 4 != 0 && piece.len() < 60 {
                break;
            }
            end = piece.end;
            pieces.push(piece.clone());
            if piece.len() < 60 || piece.end < line.end {
                break;
            }
        }
    }
    push_pieces(found, pieces);
    end
}

/// Masks the private members around the `kty` at `at`, and returns how far that covers other keys too.
fn web_key(text: &[u8], _: usize, at: usize, found: &mut Vec<Span>) -> usize {
    if is_word(byte_before(text, at)) || is_word(byte_at(text, at + 3)) {
        return at;
    }
    let is_wrapping = |byte| is_quote(byte) || is_blank(byte) || byte == b'\\';
    let (from, to) = (at.saturating_sub(JWK_BYTES), text.len().min(at + 2 * JWK_BYTES));
    for colon in memchr::memchr_iter(b':', &text[from..to]).map(|colon| from + colon) {
        let name_end = skip_back(text, colon, 4, is_wrapping);
        let name = &text[skip_back(text, name_end, 3, is_word)..name_end];
        if is_among(name, "d p q dp dq qi k") {
            let start = skip_up_to(text, colon + 1, 4, is_wrapping);
            let value = start..skip(text, start, is_word);
            if value.len() >= 20 && is_random(&text[value.clone()]) {
                found.push(value.into());
            }
        }
    }
    at + JWK_BYTES
}
