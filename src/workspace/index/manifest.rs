//! The list of what the index holds. Replacing this one file is what commits an update.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::role::Role;

/// The name carries the format version. Raise it with any change to the records or to the terms
/// that a file gives, and older indexes are built again.
pub const FILE_NAME: &str = "manifest-1";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub shards: Vec<ShardRecord>,
    /// Sorted by path.
    pub files: Vec<FileRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    /// Also the name of its folder.
    pub id: u32,
    pub documents: u32,
    /// The words in all its documents, live or not.
    pub words: u64,
    /// None for a shard that could not be saved, and lives in memory.
    pub fingerprint: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: String,
    /// None if the stamp cannot be trusted to change, so that the file must be read next time.
    pub stamp: Option<Hash>,
    pub content: Hash,
    pub state: State,
}

/// Bytes, because a variable-length integer would be slower to read and no shorter.
pub type Hash = [u8; 8];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum State {
    Indexed(Place),
    /// Holds the cause.
    Skipped(String),
    /// It vanished, or turned out to be a secret.
    Absent,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub shard: u32,
    pub document: u32,
    pub words: u32,
    pub role: Role,
}

impl FileRecord {
    pub fn place(&self) -> Option<&Place> {
        match &self.state {
            State::Indexed(place) => Some(place),
            State::Skipped(_) | State::Absent => None,
        }
    }
}

impl Manifest {
    /// A missing or damaged manifest is an empty one.
    pub fn read(folder: &Path) -> Self {
        let bytes = crate::storage::read_sealed(&folder.join(FILE_NAME));
        bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default()
    }

    /// The files may be in any order while an update is under way; they are sorted here.
    pub fn write(&mut self, folder: &Path) -> std::io::Result<()> {
        self.sort();
        let bytes = postcard::to_stdvec(self).map_err(std::io::Error::other)?;
        crate::storage::write_sealed(&folder.join(FILE_NAME), &bytes)
    }

    pub fn sort(&mut self) {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }
}
