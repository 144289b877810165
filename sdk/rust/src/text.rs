//! Turns bytes into text by the host's rules, and divides a long text.

use std::borrow::Cow;

/// UTF-8, or UTF-16 if a byte order mark says so. The mark is dropped, and invalid bytes are replaced.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Turns CRLF into LF, and a lone CR too if the text has more of those than LFs.
pub(crate) fn with_lf_line_ends(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let text = text.replace("\r\n", "\n");
    let ends_lines_with_cr = text.matches('\r').count() > text.matches('\n').count();
    if ends_lines_with_cr { text.replace('\r', "\n").into() } else { text.into() }
}

/// `text` in pieces of up to `max_bytes`, which end at white space where there is any.
pub(crate) fn pieces(mut text: &str, max_bytes: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.floor_char_boundary(max_bytes);
        if end < text.len() {
            end = text[..end].rfind(char::is_whitespace).filter(|at| *at > 0).unwrap_or(end);
        }
        let (piece, rest) = text.split_at(end);
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}
