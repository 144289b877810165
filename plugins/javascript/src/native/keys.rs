//! Keys that are derived from passwords. They take many thousands of hashes by design.

use hmac::SimpleHmac;
use rquickjs::convert::List;
use rquickjs::prelude::Func;
use rquickjs::{Object, Result};

use super::codec::Bytes;

pub fn define(native: &Object) -> Result<()> {
    native.set("pbkdf2", Func::from(pbkdf2))?;
    native.set("scrypt", Func::from(scrypt))
}

fn pbkdf2(
    algorithm: String,
    Bytes(password): Bytes,
    Bytes(salt): Bytes,
    rounds: u32,
    length: usize,
) -> Option<Bytes> {
    let derive = match algorithm.as_str() {
        "sha1" => pbkdf2::pbkdf2::<SimpleHmac<sha1::Sha1>>,
        "sha256" => pbkdf2::pbkdf2::<SimpleHmac<sha2::Sha256>>,
        "sha384" => pbkdf2::pbkdf2::<SimpleHmac<sha2::Sha384>>,
        "sha512" => pbkdf2::pbkdf2::<SimpleHmac<sha2::Sha512>>,
        _ => return None,
    };
    let mut key = vec![0; length];
    derive(&password, &salt, rounds, &mut key).ok()?;
    Some(Bytes(key))
}

fn scrypt(
    Bytes(password): Bytes,
    Bytes(salt): Bytes,
    List((log_cost, block_size, parallelism)): List<(u8, u32, u32)>,
    length: usize,
) -> Option<Bytes> {
    let parameters = scrypt::Params::new(log_cost, block_size, parallelism).ok()?;
    let mut key = vec![0; length];
    scrypt::scrypt(&password, &salt, &parameters, &mut key).ok()?;
    Some(Bytes(key))
}
