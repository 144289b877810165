//! Turns bytes into text, the way people really save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Guessing an encoding is slow, and no better for seeing more than this.
const SAMPLE_BYTES: usize = 32 * 1024;

/// Decodes a file, without its byte order mark and with CRLF as LF. Returns none for binary data.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let text = decode_keeping_line_ends(bytes)?;
    Some(match unix_line_ends(&text) {
        Cow::Owned(changed) => changed,
        Cow::Borrowed(_) => text,
    })
}

pub fn decode_keeping_line_ends(bytes: Vec<u8>) -> Option<String> {
    let announced = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let text = match announced.or_else(|| unmarked_utf16(&bytes)) {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                let encoding = guess_encoding(error.as_bytes(), error.utf8_error().valid_up_to())?;
                encoding.decode_without_bom_handling(error.as_bytes()).0.into_owned()
            }
        },
    };
    (!is_binary(sample(text.as_bytes()))).then_some(text)
}

/// Binary data has NUL bytes among many other control bytes. Source may have a stray one, as in a
/// string that separates keys.
fn is_binary(sample: &[u8]) -> bool {
    if memchr::memchr(0, sample).is_none() {
        return false;
    }
    let has_lines = sample.contains(&b'\n');
    if !has_lines && sample.ends_with(&[0]) {
        return true;
    }
    // A crash can leave zeros after the last line.
    let end = sample.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let controls = sample[..end].iter().filter(|byte| is_control_byte(**byte)).count();
    controls * 10 > end || controls > 8 && controls * 100 > end
}

/// Whether text hardly ever holds this byte. It does hold tabs, line ends and escapes.
fn is_control_byte(byte: u8) -> bool {
    matches!(byte, 0..=8 | 14..=26 | 28..=31)
}

pub fn unix_line_ends(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").into(),
        None => text.into(),
    }
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES)]
}

/// Source code in UTF-16 is mostly ASCII, so nearly every other byte is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes[..bytes.len().min(256)].chunks_exact(2);
    let mostly_ascii = |low: usize| {
        let is_ascii = |pair: &&[u8]| pair[1 - low] == 0 && matches!(pair[low], 9..=13 | 32..=126);
        pairs.clone().filter(is_ascii).count() * 4 > pairs.len() * 3
    };
    [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|(low, _)| mostly_ascii(*low)).map(|it| it.1)
}

fn guess_encoding(bytes: &[u8], first_invalid: usize) -> Option<&'static Encoding> {
    let near = sample(&bytes[first_invalid.saturating_sub(SAMPLE_BYTES / 2)..]);
    let controls = near.iter().filter(|byte| is_control_byte(**byte)).count();
    if controls * 50 > near.len() {
        return None;
    }
    // UTF-8 with a few stray bytes would turn into nonsense in any other encoding.
    let (valid, invalid) = near.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        let wide = chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        (valid + wide, invalid + chunk.invalid().len())
    });
    if valid > 2 * invalid {
        return Some(UTF_8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(near, false);
    Some(detector.guess(None, Utf8Detection::Deny))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        let saved = "let größe = 1;\r\nlet b = 2;\r\n";
        let utf16 = |text: &str, to: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to).collect();
        let marked = format!("\u{feff}{saved}");
        let forms: [Vec<u8>; 6] = [
            saved.into(),
            marked.clone().into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(saved, u16::to_le_bytes),
            utf16(saved, u16::to_be_bytes),
        ];
        for form in forms {
            assert_eq!(decode(form).as_deref(), Some("let größe = 1;\nlet b = 2;\n"));
        }
    }

    #[test]
    fn a_stray_byte_does_not_spoil_utf8() {
        let bytes = ["数据库连接".as_bytes(), b"\xff"].concat();
        assert_eq!(decode(bytes).as_deref(), Some("数据库连接\u{fffd}"));
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0\0".into()), None);
        assert_eq!(decode((1..=255).collect()), None);
    }

    #[test]
    fn a_stray_nul_does_not_make_source_binary() {
        for source in [
            "key = a + \"\0\" + b\n".to_owned(),
            format!("{}\0\n", "a = 1; ".repeat(20)).repeat(30),
        ] {
            assert_eq!(decode(source.clone().into()), Some(source));
        }
        assert!(decode(["a = 1\n".as_bytes(), &[0; 300]].concat()).is_some());
        assert_eq!(decode(["name".as_bytes(), &[0; 96]].concat()), None);
    }
}
