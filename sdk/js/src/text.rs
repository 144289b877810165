//! Conversions between JavaScript strings, bytes and Rust strings.

use rquickjs::{Ctx, FromJs, Result, Value};

/// A JavaScript string, with U+FFFD in place of each lone surrogate.
pub struct Text(pub String);

impl<'js> FromJs<'js> for Text {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let wtf8 = rquickjs::String::from_js(ctx, value)?.to_cstring()?;
        let mut text = String::with_capacity(wtf8.len());
        for chunk in wtf8.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            // A surrogate is three invalid chunks, and only the first begins with this byte.
            if chunk.invalid().first() == Some(&0xED) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(Self(text))
    }
}

/// Decodes UTF-8 as Node does, replacing what is invalid.
pub fn decode_utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Decodes a module or a `package.json`, whichever editor saved it.
pub fn decode_source(bytes: Vec<u8>) -> String {
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => decode_utf8(rest.to_vec()),
        // With no sound UTF-8 beyond ASCII, it is most likely from an older Windows editor.
        all if all.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) && !all.is_ascii() => {
            all.iter().map(|&byte| from_windows_1252(byte)).collect()
        }
        _ => decode_utf8(bytes),
    };
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

/// It differs from Latin-1 in these 32 places. A crate would add all the Asian tables too.
fn from_windows_1252(byte: u8) -> char {
    let mut extras = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".chars();
    byte.checked_sub(0x80).and_then(|index| extras.nth(index.into())).unwrap_or(byte.into())
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
