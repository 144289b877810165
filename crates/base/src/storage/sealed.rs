//! Folders in the cache that are filled once and never change. A record is written last, so it marks the
//! folder as whole, and it tells a reader what it would otherwise have to look for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::evict::SIZE_FILE;
use super::{CacheEntry, read_checksummed, remove, temporary_folder, write_checksummed};
use crate::error::{Error, ErrorKind, Result};

const FILES: &str = "files";
const RECORD: &str = "record-1";

pub struct Sealed<R> {
    pub folder: PathBuf,
    pub record: R,
    /// Holds the folder if the cache could not.
    pub temporary: Option<TempDir>,
}

impl<R: Serialize + DeserializeOwned> Sealed<R> {
    /// None if the folder was never finished. Only the record is read.
    pub fn open(entry: &CacheEntry) -> Option<Self> {
        let record = serde_json::from_slice(&read_checksummed(&entry.path.join(RECORD))?).ok()?;
        entry.touch();
        Some(Self { folder: entry.path.join(FILES), record, temporary: None })
    }

    /// Has `fill` make the folder, unless it is there and `is_intact`. `fill` is given an empty folder,
    /// and returns the record and the bytes that it wrote.
    pub fn make(
        entry: Option<CacheEntry>,
        is_intact: impl Fn(&Self) -> bool,
        fill: impl Fn(&Path) -> Result<(R, u64)>,
    ) -> Result<Self> {
        if let Some(entry) = entry {
            let lock = entry.lock();
            if let Some(found) = Self::open(&entry).filter(is_intact) {
                return Ok(found);
            }
            if let Some(lock) = lock {
                let filled = Self::fill(&entry, &fill);
                if filled.is_err() {
                    entry.discard(lock);
                }
                match filled {
                    Err(error) if error.kind() == ErrorKind::Io => {
                        entry.cache().record_failure(&io::Error::other(error));
                    }
                    filled => return filled,
                }
            }
        }
        let temporary = temporary_folder().map_err(cannot_write)?;
        let (record, _) = fill(temporary.path())?;
        Ok(Self { folder: temporary.path().into(), record, temporary: Some(temporary) })
    }

    /// The caller holds the lock.
    fn fill(entry: &CacheEntry, fill: impl Fn(&Path) -> Result<(R, u64)>) -> Result<Self> {
        let folder = entry.path.join(FILES);
        let emptied = remove(&entry.path.join(RECORD)).and_then(|()| remove(&folder));
        emptied.and_then(|()| fs::create_dir(&folder)).map_err(cannot_write)?;
        let (record, bytes) = fill(&folder)?;
        let seal = || {
            write_checksummed(&entry.path.join(SIZE_FILE), &bytes.to_le_bytes())?;
            write_checksummed(&entry.path.join(RECORD), &serde_json::to_vec(&record)?)
        };
        // If this fails, the next reader finds no record and fills the folder again.
        entry.cache().record_write(seal());
        Ok(Self { folder, record, temporary: None })
    }
}

fn cannot_write(error: io::Error) -> Error {
    Error::system("make a folder for fetched files", &error)
}
