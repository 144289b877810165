//! Hashes that name things.

use std::path::Path;

use sha2::{Digest, Sha256};

/// A file name that stands for `parts`.
pub fn key(parts: &[&[u8]]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..16])
}

/// In hex.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A file name that stands for a path.
pub fn path_key(path: &Path) -> String {
    key(&[path.as_os_str().as_encoded_bytes()])
}

/// Whether `text` is this many hexadecimal digits, in either case.
pub fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
