//! Turns bytes into text the way people really save it, and makes foreign text safe to show.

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
    memchr::memchr(0, sample(text.as_bytes())).is_none().then_some(text)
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
    let controls = near.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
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

/// Whether a character can drive a terminal, or reorder the text around it.
pub fn is_hazard(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && c != '\t' && c != '\n'
}

pub fn without_hazards(text: &str) -> String {
    text.replace(is_hazard, "")
}

/// Foreign text as one harmless line of at most `max_bytes`, with an ellipsis if it was cut.
pub fn one_line(text: &str, max_bytes: usize) -> String {
    let kept = match text.len() > max_bytes {
        true => &text[..text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()))],
        false => text,
    };
    let ellipsis = if kept.len() < text.len() { "…" } else { "" };
    without_hazards(kept).trim().replace(['\n', '\t'], " ") + ellipsis
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `wanted`, or else `wanted-2`, `wanted-3` and so on.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| !is_taken(name)).expect("the names never end")
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    // In a short name, one slip already scores low.
    let score = |candidate: &str| match strsim::damerau_levenshtein(&typed, candidate) {
        0 | 1 => 1.0,
        _ => strsim::jaro_winkler(&typed, candidate),
    };
    let scored = candidates.iter().map(|candidate| (score(candidate), *candidate));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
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
    fn a_slip_gets_a_suggestion_and_another_word_does_not() {
        let suggested = ["gti", "FileSys", "wiki"].map(|it| closest(it, &["git", "filesystem"]));
        assert_eq!(suggested, [Some("git"), Some("filesystem"), None]);
    }

    #[test]
    fn one_line_is_bounded_and_harmless() {
        assert_eq!(one_line("a\x1b[2J\nb\u{202e}", 99), "a[2J b");
        assert_eq!(one_line("ééééé", 8), "éé…");
    }
}
