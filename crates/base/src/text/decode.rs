//! Turns bytes into text. A file is UTF-8, or UTF-16 if its byte order mark says so, and nothing is
//! guessed.

use std::borrow::Cow;

use encoding_rs::UTF_8;

/// How much of a file tells whether it is binary.
pub const SAMPLE_BYTES: usize = 32 * 1024;

/// Text without its byte order mark, and with its own line ends.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Whether some bytes did not decode, so that U+FFFD stands in their place.
    pub has_errors: bool,
}

impl<'a> Decoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let (text, _, has_errors) = UTF_8.decode(bytes);
        Self { text, has_errors }
    }
}

/// A file's text, with LF line ends. None for binary data.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    (!is_binary(&bytes)).then(|| unix_line_ends(&Decoded::new(&bytes).text).into_owned())
}

/// Binary data has NUL bytes. Source may have a stray one too, as in a string that separates keys,
/// but then it decodes and has no more of them than lines.
pub fn is_binary(bytes: &[u8]) -> bool {
    if memchr::memchr(0, &bytes[..bytes.len().min(SAMPLE_BYTES)]).is_none() {
        return false;
    }
    // A crash can leave zeros after the last line.
    let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let start = Decoded::new(&bytes[..end.min(SAMPLE_BYTES)]);
    let nuls = count(0, &start.text);
    nuls > 0 && (start.has_errors || nuls > count(b'\n', &start.text) + 1)
}

/// The text with LF for each CRLF. A lone CR becomes LF too where most lines end in one. Elsewhere
/// it stays, so that lines have the numbers that git and ripgrep give them.
pub fn unix_line_ends(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let text = text.replace("\r\n", "\n");
    if count(b'\r', &text) > count(b'\n', &text) {
        return text.replace('\r', "\n").into();
    }
    text.into()
}

fn count(byte: u8, text: &str) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_and_line_end_gives_the_same_text() {
        let saved = "let größe = 1;\r\nlet b = 2;\r\n";
        let utf16 = |text: &str, to: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to).collect();
        let marked = format!("\u{feff}{saved}");
        let forms: [Vec<u8>; 5] = [
            saved.into(),
            saved.replace('\n', "").into(),
            marked.clone().into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ];
        for form in forms {
            assert_eq!(decode(form).as_deref(), Some("let größe = 1;\nlet b = 2;\n"));
        }
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line_only_where_most_do() {
        assert_eq!(unix_line_ends("a\rb\rc\n"), "a\nb\nc\n");
        assert_eq!(unix_line_ends("a = '\r'\nb\n"), "a = '\r'\nb\n");
    }

    #[test]
    fn a_stray_byte_does_not_spoil_utf8() {
        let bytes = ["数据库连接".as_bytes(), b"\xff"].concat();
        assert!(Decoded::new(&bytes).has_errors);
        assert_eq!(decode(bytes).as_deref(), Some("数据库连接\u{fffd}"));
    }

    #[test]
    fn binary_data_is_not_text() {
        assert!(is_binary(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>"));
        assert!(is_binary(&Vec::from_iter(0..=255)));
        assert!(is_binary(&[&[0; 2 * SAMPLE_BYTES][..], b"CD001"].concat()));
    }

    #[test]
    fn a_stray_nul_does_not_make_source_binary() {
        for source in [
            "key = a + \"\0\" + b + \"\0\"\n".to_owned(),
            format!("{}\0\n", "a = 1; ".repeat(20)).repeat(30),
            format!("a = 1\n{}", "\0".repeat(300)),
        ] {
            assert_eq!(decode(source.clone().into()), Some(source));
        }
    }
}
