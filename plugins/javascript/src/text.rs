//! Conversions between JavaScript strings, bytes and Rust strings.

use encoding_rs::UTF_8;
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

/// Decodes a module or a `package.json` as the host does, so that both count lines alike.
pub fn decode_source(bytes: Vec<u8>) -> String {
    // A byte order mark can choose UTF-16 instead.
    let (text, ..) = UTF_8.decode(&bytes);
    if !text.contains('\r') {
        return text.into_owned();
    }
    let text = text.replace("\r\n", "\n");
    let ends_lines_with_cr = text.matches('\r').count() > text.matches('\n').count();
    if ends_lines_with_cr { text.replace('\r', "\n") } else { text }
}
