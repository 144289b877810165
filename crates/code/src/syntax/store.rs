//! Keeps what languages have said of files, in the cache and in memory. It is all byte ranges, so
//! none of a file's text is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use proagent_base::storage::{self, Cache, MIB};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::landmarks::Counts;
use super::language::ParseFailure;
use crate::outline::Parsed;

/// The stored size of what is kept in memory. Past this, memory starts afresh.
const MAX_MEMORY_BYTES: usize = 8 * MIB as usize;

/// Eviction measures the whole cache, so it is asked for only after this much has been written.
const BYTES_BETWEEN_EVICTIONS: usize = MIB as usize;

pub type Outcome = Result<Arc<Parsed>, ParseFailure>;

/// Stands for a text and the language that parses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u128);

impl Key {
    pub fn new(language_hash: &str, extension: &str, text: &str) -> Self {
        let mut hash = Xxh3::new();
        for part in [env!("INDEX_FORMAT"), language_hash, extension, "\0", text] {
            hash.update(part.as_bytes());
        }
        Self(hash.digest128())
    }
}

pub struct SyntaxStore {
    cache: Cache,
    /// With the bytes that they take when stored.
    memory: Mutex<(FxHashMap<Key, Outcome>, usize)>,
    written_bytes: AtomicUsize,
    /// Those of the latest map.
    pub(super) counts: Mutex<Option<Arc<Counts>>>,
}

impl SyntaxStore {
    pub fn new(cache: Cache) -> Self {
        let (memory, written_bytes, counts) = Default::default();
        Self { cache, memory, written_bytes, counts }
    }

    /// The folder in which a project's results are kept.
    pub fn folder(&self, root: &Path) -> Option<PathBuf> {
        let entry = self.cache.project_entry(root, "syntax")?;
        storage::create_private_folder(&entry.path).ok()?;
        Some(entry.path)
    }

    /// `slot` names a file and a language. Each has one place, so edits leave nothing behind.
    pub fn get(&self, folder: Option<&Path>, slot: &str, key: Key) -> Option<Outcome> {
        if let Some(outcome) = self.memory.lock().0.get(&key) {
            return Some(outcome.clone());
        }
        let bytes = storage::read_checksummed(&place(folder?, slot))?;
        let stored = bytes.strip_prefix(&key.0.to_le_bytes())?;
        let outcome = postcard::from_bytes::<Result<Parsed, ParseFailure>>(stored).ok()?;
        Some(self.remember(key, outcome.map(Arc::new), bytes.len()))
    }

    pub fn put(&self, folder: Option<&Path>, slot: &str, key: Key, outcome: &Outcome) {
        let stored = postcard::to_extend(&outcome.as_deref(), key.0.to_le_bytes().to_vec());
        let is_lasting = outcome.as_ref().err().is_none_or(|failure| failure.is_certain);
        let Some(bytes) = stored.ok().filter(|_| is_lasting) else { return };
        _ = self.remember(key, outcome.clone(), bytes.len());
        // A write fails if another process is cleaning the cache, which is no cause for a warning.
        if folder.is_some_and(|it| storage::write_checksummed(&place(it, slot), &bytes).is_ok()) {
            let written = self.written_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
            if written + bytes.len() > BYTES_BETWEEN_EVICTIONS {
                self.written_bytes.store(0, Ordering::Relaxed);
                self.cache.record_write(Ok(()));
            }
        }
    }

    fn remember(&self, key: Key, outcome: Outcome, bytes: usize) -> Outcome {
        let mut memory = self.memory.lock();
        if memory.1 > MAX_MEMORY_BYTES {
            *memory = Default::default();
        }
        memory.0.insert(key, outcome.clone());
        memory.1 += bytes;
        outcome
    }
}

fn place(folder: &Path, slot: &str) -> PathBuf {
    folder.join(format!("{:032x}", xxh3_128(slot.as_bytes())))
}
