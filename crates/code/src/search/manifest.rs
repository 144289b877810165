//! The list of what the index holds. Replacing this one file is what commits an update.
//!
//! It has the shards' records, then a path and a record for each file, in path order. Every query
//! goes through all of it, so it is read as a stream and its paths are never copied.

use std::io;
use std::path::Path;

use proagent_base::storage;
use serde::{Deserialize, Serialize};

use super::file_kind::FileKind;
use super::shard::ShardRecord;

/// The name carries a hash of this module's code, so an index from other code is built again.
pub const FILE_NAME: &str = concat!("manifest-", env!("INDEX_FORMAT"));

/// Enough for most, so that writing a large manifest does not copy it as it grows.
const USUAL_RECORD_BYTES: usize = 96;

/// What the index knows of one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct FileRecord {
    /// None if the stamp cannot be trusted to change, so that the file must be read next time.
    pub stamp: Option<Hash>,
    pub content: Hash,
    pub state: FileState,
}

/// Bytes, because a variable-length integer would be slower to read and no shorter.
pub type Hash = [u8; 8];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileState {
    Indexed(Place),
    Binary,
    /// Text, but over the size limit.
    TooLarge,
    /// Holds the cause.
    Unreadable(Box<str>),
    /// It turned out to be one when it was opened.
    Secret,
    /// It was gone when it was to be read.
    Vanished,
}

/// Where an indexed file is, and what ranking needs to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(with = "postcard::fixint::le")]
    pub shard: u64,
    pub document: u32,
    pub words: u32,
    /// A hash of the names that it seems to define.
    #[serde(with = "postcard::fixint::le")]
    pub definitions: u32,
    pub kind: FileKind,
}

impl FileRecord {
    pub fn place(&self) -> Option<&Place> {
        match &self.state {
            FileState::Indexed(place) => Some(place),
            _ => None,
        }
    }
}

pub struct IndexManifest(Vec<u8>);

impl IndexManifest {
    /// None if it is missing or damaged.
    pub fn read(folder: &Path) -> Option<Self> {
        storage::read_checksummed(&folder.join(FILE_NAME)).map(Self)
    }

    pub fn records(&self) -> (Vec<ShardRecord>, impl Iterator<Item = (&[u8], FileRecord)>) {
        let (shards, mut rest) = postcard::take_from_bytes(&self.0).unwrap_or_default();
        let files = std::iter::from_fn(move || {
            let file;
            (file, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(file)
        });
        (shards, files)
    }

    pub fn write<'a>(
        folder: &Path,
        shards: &[ShardRecord],
        mut files: impl Iterator<Item = (&'a str, &'a FileRecord)>,
    ) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(files.size_hint().1.unwrap_or(0) * USUAL_RECORD_BYTES);
        postcard::to_io(shards, &mut bytes).map_err(io::Error::other)?;
        files
            .try_for_each(|file| postcard::to_io(&file, &mut bytes).map(drop))
            .map_err(io::Error::other)?;
        storage::write_checksummed(&folder.join(FILE_NAME), &bytes)
    }
}
