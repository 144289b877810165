//! Keeps derived values in `/cache`. A value that is missing, damaged or out of date is built
//! again, so a failure here costs only time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use proagent_sdk::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The first byte of each stored value. Raise it when a stored type changes.
const FORMAT: u8 = 5;

/// The cache's folder while it may be written, and none afterwards.
#[derive(Clone, Copy)]
pub struct Cache<'a>(pub Option<&'a Path>);

impl Cache<'_> {
    /// The stored value, or else a new one, which is stored. `key` must cover everything that
    /// `build` depends on.
    pub fn get_or_build<T: Serialize + DeserializeOwned>(
        self,
        name: &str,
        key: u64,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.load(name, key) {
            return Ok(value);
        }
        let value = build()?;
        self.store(name, key, &value);
        Ok(value)
    }

    pub fn load<T: DeserializeOwned>(self, name: &str, key: u64) -> Option<T> {
        let bytes = fs::read(self.0?.join(name)).ok()?;
        postcard::from_bytes(bytes.strip_prefix(&header(key)[..])?).ok()
    }

    pub fn store(self, name: &str, key: u64, value: &impl Serialize) {
        if let Some(folder) = self.0
            && let Ok(bytes) = postcard::to_extend(value, header(key))
        {
            fs::write(folder.join(name), bytes).ok();
        }
    }
}

fn header(key: u64) -> Vec<u8> {
    [&[FORMAT][..], &key.to_le_bytes()].concat()
}

/// A hash of `parts`.
pub fn key(parts: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in parts {
        part.hash(&mut hasher);
    }
    hasher.finish()
}
