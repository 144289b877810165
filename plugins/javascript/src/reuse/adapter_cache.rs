//! Clears what the adapter keeps in `/cache` when the code that wrote it changes.

use super::journal::{self, Journal, Verdict};
use super::question::{Aspect, Question};
use super::store;
use crate::vfs::{self, Kind};

const CODE: &str = "code";

/// The adapter's files, for the length of one `discover`.
pub enum AdapterCache {
    Empty,
    Cleared,
    /// Written by this code, which may include modules that this run will not load.
    Kept(Journal),
}

/// Keeps the adapter's files only if the modules that wrote them are unchanged.
pub fn open() -> AdapterCache {
    let entries = store::adapter_entries().unwrap_or_default();
    if entries.is_empty() {
        return AdapterCache::Empty;
    }
    if let Some(mut code) = store::load::<Journal>(CODE)
        && code.check() != Verdict::Outdated
    {
        return AdapterCache::Kept(code);
    }
    remove_all(vfs::CACHE, entries);
    store::remove(CODE);
    AdapterCache::Cleared
}

impl AdapterCache {
    /// Whether outdated files were removed.
    pub fn was_cleared(&self) -> bool {
        matches!(self, Self::Cleared)
    }

    /// Records which code the adapter's files now depend on.
    pub fn close(self) {
        if let Self::Kept(code) = self {
            journal::inherit(code);
        }
        if store::adapter_entries().is_ok_and(|entries| !entries.is_empty()) {
            store::save(CODE, &journal::code());
            // A live adapter must run `discover` again if the host empties `/cache` under it.
            journal::depend_on(Question::File(vfs::CACHE.into(), Aspect::Listing));
        }
    }
}

fn remove_all(folder: &str, entries: Vec<(String, Kind)>) {
    for (name, kind) in entries {
        let path = format!("{folder}/{name}");
        if kind == Kind::Folder {
            remove_all(&path, vfs::list(&path).unwrap_or_default());
            _ = vfs::remove_folder(&path);
        } else {
            _ = vfs::remove_file(&path);
        }
    }
}
