//! Encodings and hashes, which are far too slow in interpreted JavaScript.

use encoding_rs::{Decoder, DecoderResult, Encoding};
use hmac::digest::common::BlockSizeUser;
use hmac::digest::{Digest, KeyInit};
use hmac::{Mac, SimpleHmac};
use rquickjs::prelude::{Func, List, MutFn};
use rquickjs::{Ctx, FromJs, Function, IntoJs, Object, Result, TypedArray, Value};

use crate::text::{Text, decode_utf8};

pub fn define(native: &Object) -> Result<()> {
    native.set("encodeUtf8", Func::from(|Text(text)| Bytes(text.into_bytes())))?;
    native.set("decodeUtf8", Func::from(|Bytes(bytes)| decode_utf8(bytes)))?;
    native.set("textDecoder", Func::from(text_decoder))?;
    native.set("isUtf8", Func::from(|Bytes(bytes)| str::from_utf8(&bytes).is_ok()))?;
    native.set("utf8Length", Func::from(|Text(text)| text.len()))?;
    native.set("digest", Func::from(digest))
}

/// A `Uint8Array`. A string is accepted too, as UTF-8.
pub struct Bytes(pub Vec<u8>);

impl<'js> FromJs<'js> for Bytes {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        if value.is_string() {
            return Text::from_js(ctx, value).map(|Text(text)| Self(text.into_bytes()));
        }
        let array = TypedArray::<u8>::from_js(ctx, value)?;
        // SAFETY: The bytes are copied before any JavaScript can run.
        Ok(Self(unsafe { array.as_bytes() }.unwrap_or_default().to_vec()))
    }
}

impl<'js> IntoJs<'js> for Bytes {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // A copy is memory that QuickJS counts when it decides to collect garbage.
        TypedArray::<u8>::new_copy(ctx.clone(), self.0).map(TypedArray::into_value)
    }
}

/// The name of the encoding that `label` stands for, and a function that decodes each chunk of a text.
fn text_decoder(
    ctx: Ctx<'_>,
    Text(label): Text,
    is_fatal: bool,
    keeps_mark: bool,
) -> Result<Option<List<(String, Function<'_>)>>> {
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Ok(None);
    };
    let start = move || match keeps_mark {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    };
    let mut decoder = start();
    let decode = move |Bytes(bytes), is_last: bool| {
        let text = decode_chunk(&mut decoder, &bytes, is_last, is_fatal);
        if is_last || text.is_none() {
            decoder = start();
        }
        text
    };
    Ok(Some(List((encoding.name().to_ascii_lowercase(), Function::new(ctx, MutFn::new(decode))?))))
}

fn decode_chunk(
    decoder: &mut Decoder,
    bytes: &[u8],
    is_last: bool,
    is_fatal: bool,
) -> Option<String> {
    // With this much room, one call takes all of the input.
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
    if is_fatal {
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
        return (result == DecoderResult::InputEmpty).then_some(text);
    }
    _ = decoder.decode_to_string(bytes, &mut text, is_last);
    Some(text)
}

fn digest(algorithm: String, parts: Vec<Bytes>, key: Option<Bytes>) -> Option<Bytes> {
    let run = match algorithm.as_str() {
        "md5" => run::<md5::Md5>,
        "sha1" => run::<sha1::Sha1>,
        "sha224" => run::<sha2::Sha224>,
        "sha256" => run::<sha2::Sha256>,
        "sha384" => run::<sha2::Sha384>,
        "sha512" => run::<sha2::Sha512>,
        _ => return None,
    };
    run(&parts, key).map(Bytes)
}

fn run<D: Digest + BlockSizeUser>(parts: &[Bytes], key: Option<Bytes>) -> Option<Vec<u8>> {
    let parts = parts.iter().map(|Bytes(part)| part);
    Some(match key {
        None => parts.fold(D::new(), D::chain_update).finalize().to_vec(),
        Some(Bytes(key)) => {
            let mac = SimpleHmac::<D>::new_from_slice(&key).ok()?;
            parts.fold(mac, Mac::chain_update).finalize().into_bytes().to_vec()
        }
    })
}
