//! The folder behind a guest's `/cache`, from the start of an instance to the end of `discover`.
//!
//! Beside the guest's files is a record of how they were left, and of what the guest had seen. If they
//! differ from it, or if some of that is no longer the guest's to know, it starts with none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proagent_base::storage::{self, Cache, CacheEntry, Lock};
use proagent_view::{FileMeta, Found, IgnoreOverride, Node, View};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Purpose, RunContext};
use crate::plugin::Plugin;

const FILES: &str = "files";
const RECORD: &str = "record-2";

/// For more paths than this, listing the view is quicker than looking each up.
const MAX_SINGLE_LOOKUPS: usize = 1000;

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

/// What a guest has learnt of the project, by paths as in results.
pub struct Seen {
    pub files_read: Vec<String>,
    /// The files and folders that it has found. None if it could know of any, as from a listing.
    pub names: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// How the guest's files were left.
    fingerprint: u64,
    /// The project's paths whose names it could see.
    #[serde(borrow)]
    visible: Vec<&'a str>,
    /// Those that it has read, in this run or in any since the folder was last empty.
    #[serde(borrow)]
    read: BTreeMap<&'a str, FileRead>,
}

/// The state in which a file was last read.
#[derive(Serialize, Deserialize)]
struct FileRead {
    stamp: u64,
    showed_credentials: bool,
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
            let lock = entry.lock_within(context.limits.for_preparing().timeout)?;
            let folder = entry.path.join(FILES);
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

    /// Keeps what a successful `discover` wrote.
    pub fn record(&self, cache: &Cache, view: &View, seen: &Seen) {
        let Keeping::Cached { entry, lock: Some(_) } = &self.keeping else { return };
        let Some(fingerprint) = storage::fingerprint(&self.folder) else { return };
        let file = entry.path.join(RECORD);
        let earlier = storage::read_checksummed(&file).unwrap_or_default();
        let earlier = postcard::from_bytes::<Record>(&earlier);
        let (known, mut read) = earlier.map(|it| (it.visible, it.read)).unwrap_or_default();
        for path in &seen.files_read {
            if let Some(meta) = meta_of(view, path) {
                let showed_credentials = meta.shows_credentials;
                read.insert(path, FileRead { stamp: meta.stamp(), showed_credentials });
            }
        }
        let visible = match &seen.names {
            None => view.listing().files.iter().map(|file| &*file.path).collect(),
            Some(names) => {
                let found = names.iter().map(String::as_str).filter(|it| view.hides(it).is_none());
                Vec::from_iter(BTreeSet::from_iter(found.chain(known)))
            }
        };
        let bytes = postcard::to_stdvec(&Record { fingerprint, visible, read });
        let bytes = bytes.map_err(std::io::Error::other);
        cache.record_write(bytes.and_then(|bytes| storage::write_checksummed(&file, &bytes)));
    }

    /// Lets other processes in.
    pub fn unlock(&mut self) {
        if let Keeping::Cached { lock, .. } = &mut self.keeping {
            *lock = None;
        }
    }

    /// Whether the guest may still know all that it has kept.
    pub fn holds_in(&self, view: &View) -> bool {
        match &self.keeping {
            Keeping::Cached { entry, .. } => {
                storage::children(&self.folder).next().is_none() || is_valid(&entry.path, view)
            }
            Keeping::Temporary { .. } => true,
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
    // A guest that knew little of a large project need not wait for all of it to be listed.
    if record.visible.len() + record.read.len() > MAX_SINGLE_LOOKUPS {
        view.listing();
    }
    let is_still_allowed = |path: &&str| listed(view, path).is_some() || view.hides(path).is_none();
    Some(record.fingerprint) == storage::fingerprint(&entry.join(FILES))
        && record.visible.iter().all(is_still_allowed)
        && record.read.iter().all(|(path, read)| is_still_readable(view, path, read))
}

fn is_still_readable(view: &View, path: &str, read: &FileRead) -> bool {
    let Some(meta) = meta_of(view, path) else { return false };
    // An edit can turn a file into a secret, which shows only on opening it.
    let can_open = || matches!(view.open(path), Ok(Ok(_)));
    (meta.shows_credentials || !read.showed_credentials)
        && (meta.stamp() == read.stamp || can_open())
}

/// None if the file is gone or hidden. A script may have read its packages although they are ignored.
fn meta_of(view: &View, path: &str) -> Option<FileMeta> {
    listed(view, path).or_else(|| match view.find_with(path, IgnoreOverride::All) {
        Ok(Found { node: Node::File(meta), .. }) => Some(meta),
        _ => None,
    })
}

/// The quick way to find a visible file, once the view has been listed.
fn listed(view: &View, path: &str) -> Option<FileMeta> {
    let listing = view.is_listed().then(|| view.listing())?;
    Some(listing.files[listing.position(path)?].meta)
}
