//! UTF-8 and hashes, which are far too slow in interpreted JavaScript.

use hmac::digest::common::BlockSizeUser;
use hmac::digest::{Digest, KeyInit};
use hmac::{Mac, SimpleHmac};
use rquickjs::prelude::Func;
use rquickjs::{Ctx, FromJs, IntoJs, Object, Result, TypedArray, Value};

use crate::text::{Text, decode_utf8};

pub fn define(native: &Object) -> Result<()> {
    native.set("encodeUtf8", Func::from(|Text(text)| Bytes(text.into_bytes())))?;
    native.set("decodeUtf8", Func::from(|Bytes(bytes)| decode_utf8(bytes)))?;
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
