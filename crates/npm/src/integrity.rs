//! The hash of a package's tarball.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha512};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integrity {
    Sha512([u8; 64]),
    /// All that an old package has. It is checked once, and the SHA-512 of what matched is kept.
    Sha1([u8; 20]),
}

impl Integrity {
    pub fn of(tarball: &[u8]) -> Self {
        Self::Sha512(Sha512::digest(tarball).into())
    }

    /// The strongest of the hashes in `text`, each of which is written as `sha512-BASE64` is.
    pub fn parse(text: &str) -> Option<Self> {
        let one = |word: &str| {
            let (algorithm, digits) = word.split_once('-')?;
            let bytes = BASE64_STANDARD.decode(digits).ok()?;
            match algorithm {
                "sha512" => bytes.try_into().ok().map(Self::Sha512),
                "sha1" => bytes.try_into().ok().map(Self::Sha1),
                _ => None,
            }
        };
        text.split_whitespace().filter_map(one).min()
    }

    /// Reads a registry's `shasum`.
    pub(crate) fn from_sha1_in_hex(text: &str) -> Option<Self> {
        hex::decode(text).ok()?.try_into().ok().map(Self::Sha1)
    }

    /// The tarball's SHA-512, if the tarball has this hash.
    pub(crate) fn check(&self, tarball: &[u8]) -> Option<Self> {
        let strong = Self::of(tarball);
        let matches = match self {
            Self::Sha512(_) => strong == *self,
            Self::Sha1(expected) => sha1::Sha1::digest(tarball)[..] == expected[..],
        };
        matches.then_some(strong)
    }
}

impl fmt::Display for Integrity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sha512(bytes) => write!(f, "sha512-{}", BASE64_STANDARD.encode(bytes)),
            Self::Sha1(bytes) => write!(f, "sha1-{}", BASE64_STANDARD.encode(bytes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_hash_is_the_one_that_counts() {
        let weak = Integrity::from_sha1_in_hex("a9993e364706816aba3e25717850c26c9cd0d89d").unwrap();
        let strong = Integrity::of(b"abc");
        assert_eq!(Integrity::parse(&format!("{weak} md5-AAAA {strong}")), Some(strong));
        assert_eq!(Integrity::parse("sha512-AAAA"), None);
        for expected in [weak, strong] {
            assert_eq!((expected.check(b"abc"), expected.check(b"abd")), (Some(strong), None));
        }
    }
}
