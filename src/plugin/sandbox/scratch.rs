//! The folder behind a guest's `/cache`, from the start of an instance to the end of `discover`.
//!
//! Beside the guest's files is a record of how they were left and of what was visible then. If
//! they differ from it, or something has become hidden since, the guest starts with none.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Purpose, RunContext};
use crate::engine::view::View;
use crate::plugin::Plugin;
use crate::storage::{self, Cache, CacheEntry, Lock};

const FILES: &str = "files";
const RECORD: &str = "record-1";

/// Where in `/cache` the JavaScript runtime saves its memory.
const SCRIPT_STATE: &str = ".runtime/state";

pub struct Scratch {
    pub folder: PathBuf,
    keeping: Keeping,
}

enum Keeping {
    Cached {
        entry: CacheEntry,
        lock: Option<Lock>,
    },
    /// There is no cache, so the folder goes with the instance.
    Temporary {
        _folder: TempDir,
    },
}

/// How the files were left, and which of the project's were visible then.
#[derive(Serialize, Deserialize)]
struct Record<'a> {
    fingerprint: u64,
    #[serde(borrow)]
    visible: Vec<&'a str>,
}

impl Scratch {
    /// Waits for any other process that is running the same `discover`, for as long as one may
    /// take. After that this instance goes without what is kept.
    pub fn open(
        cache: &Cache,
        key: &str,
        plugin: &Plugin,
        context: &RunContext,
        purpose: Purpose,
    ) -> Option<Self> {
        let view = &context.snapshot.view;
        let cached = cache.project_entry(view.root(), key).and_then(|entry| {
            let (lock, folder) = (
                entry.lock_within(context.limits.for_preparing().timeout)?,
                entry.path.join(FILES),
            );
            let is_folder = storage::is_real_folder(&folder);
            let is_empty = is_folder && storage::children(&folder).next().is_none();
            if !is_empty
                && (!is_folder || purpose == Purpose::ColdQuery || !is_valid(&entry.path, view))
            {
                clear(&entry)?;
            }
            if purpose == Purpose::Rediscovery && plugin.script.is_some() {
                cache.record_error(storage::remove(&folder.join(SCRIPT_STATE)))?;
            }
            Some(Self { folder, keeping: Keeping::Cached { entry, lock: Some(lock) } })
        });
        cached.or_else(Self::temporary)
    }

    /// A folder that goes with the instance.
    pub fn temporary() -> Option<Self> {
        let temporary = storage::temporary_folder().ok()?;
        Some(Self {
            folder: temporary.path().into(),
            keeping: Keeping::Temporary { _folder: temporary },
        })
    }

    /// Keeps what a successful `discover` wrote, and lets other processes in.
    pub fn keep(&mut self, cache: &Cache, view: &View, was_written: bool) {
        let Keeping::Cached { entry, lock } = &mut self.keeping else { return };
        if let Some(_lock) = lock.take()
            && was_written
            && let Some(fingerprint) = storage::fingerprint(&self.folder)
        {
            let visible = view.listing().files.iter().map(|file| &*file.path).collect();
            let record = Record { fingerprint, visible };
            let bytes = postcard::to_stdvec(&record).map_err(std::io::Error::other);
            cache
                .record_write(bytes.and_then(|bytes| {
                    storage::write_checksummed(&entry.path.join(RECORD), &bytes)
                }));
        }
    }

    /// Drops everything after a failure, which what was kept may have caused.
    pub fn discard(&mut self) {
        if let Keeping::Cached { entry, lock } = &mut self.keeping
            && let Some(_lock) = lock.take()
        {
            // With the record gone, whatever is left is cleared before its next use.
            clear(entry);
        }
    }
}

/// Removes the record, and leaves the guest an empty folder. None if that fails.
fn clear(entry: &CacheEntry) -> Option<()> {
    entry.remove_except(|name| name == FILES);
    entry.empty_folder(FILES)
}

fn is_valid(entry: &Path, view: &View) -> bool {
    let Some(bytes) = storage::read_checksummed(&entry.join(RECORD)) else { return false };
    let Ok(record) = postcard::from_bytes::<Record>(&bytes) else { return false };
    let is_still_allowed =
        |path: &&str| view.listing().position(path).is_some() || view.hides(path).is_none();
    Some(record.fingerprint) == storage::fingerprint(&entry.join(FILES))
        && record.visible.iter().all(is_still_allowed)
}
