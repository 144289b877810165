//! Turns bytes into text by the host's rules.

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
