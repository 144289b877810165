//! Keeps a project's index, in the cache and in a long-lived host's memory, and brings it up to date
//! by reading only the files that changed.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use proagent_base::progress::{Progress, Step};
use proagent_base::storage::{Cache, CacheEntry};
use proagent_view::{View, repository};
use rayon::prelude::*;

use super::build;
use super::index::Index;
use super::manifest::{self, IndexManifest};
use super::plan::{Plan, plan};
use super::shard::{Shard, Shards};

const ENTRY_NAME: &str = "index";

/// Saving rewrites the list of all files. So a long-lived host keeps this many edited ones in memory
/// first, and another process indexes those itself.
const MAX_UNSAVED_FILES: usize = 200;

pub struct IndexStore {
    cache: Cache,
    progress: Progress,
    /// None for a host that keeps nothing in memory.
    latest: Option<Mutex<Option<OpenIndex>>>,
}

#[derive(Clone)]
struct OpenIndex {
    index: Arc<Index>,
    /// Whether the cache took the whole index when it was last offered.
    can_save: bool,
}

/// Which shards are not to be used again.
#[derive(Clone, Copy, PartialEq)]
pub enum Discard {
    None,
    Shard(u64),
    All,
}

impl IndexStore {
    pub fn new(cache: Cache, progress: Progress, keeps_warm: bool) -> Self {
        Self { cache, progress, latest: keeps_warm.then(Mutex::default) }
    }

    pub fn has_stored(&self, root: &Path) -> bool {
        let entry = self.cache.other_project_entry(root, ENTRY_NAME);
        entry.is_some_and(|entry| entry.path.join(manifest::FILE_NAME).is_file())
    }

    /// The index of `view`.
    fn index(&self, view: &View, discard: Discard) -> Arc<Index> {
        let _span = tracing::debug_span!("update_index").entered();
        let step = self.progress.begin("listing files");
        view.listing();
        let Some(latest) = &self.latest else {
            return self.update_stored(view, discard, &step).index;
        };
        step.update("checking files".into());
        let mut latest = latest.lock();
        let earlier = latest.take().filter(|_| discard == Discard::None);
        let updated = earlier.and_then(|earlier| update_in_memory(view, earlier, &step));
        latest
            .insert(updated.unwrap_or_else(|| self.update_stored(view, discard, &step)))
            .index
            .clone()
    }

    /// The index of `stored`, with the further files of `view` added in memory.
    pub fn extended_index(&self, stored: &View, view: &View, discard: Discard) -> Arc<Index> {
        let known = self.index(stored, discard);
        if std::ptr::eq(stored, view) {
            return known;
        }
        let records = known.records().map(|(path, record)| (path.as_bytes(), record.clone()));
        let Plan { mut index, to_index, .. } = plan(view, known.shards.clone(), records);
        let step = self.progress.begin("indexing dependencies");
        build::index_files(view, &to_index, &step, |built| index.add(built));
        Arc::new(index)
    }

    fn update_stored(&self, view: &View, discard: Discard, step: &Step) -> OpenIndex {
        step.update("waiting for another process to finish indexing".into());
        let entry = self.cache.project_entry(view.root(), ENTRY_NAME);
        let lock = entry.as_ref().and_then(CacheEntry::lock);
        step.update("checking files".into());
        let writable = entry.as_ref().filter(|_| lock.is_some());

        // An index that cannot be written is still a head start: what changed goes into memory.
        let stored = entry.as_ref().filter(|_| discard != Discard::All).and_then(|entry| {
            let manifest = IndexManifest::read(&entry.path)
                .or_else(|| self.seed_from_other_worktree(view, writable?))?;
            Some((manifest, &entry.path))
        });
        let Plan { mut index, to_index, has_changed, .. } = match &stored {
            Some((manifest, folder)) => plan_from(view, manifest, folder, discard),
            None => plan(view, Shards::default(), std::iter::empty()),
        };
        drop(stored);

        let mut can_save = writable.is_some();
        if has_changed {
            if let Some(entry) = writable {
                // This frees space before more is taken, and clears what a killed process left.
                let live: Vec<_> = index.shards.values().map(|it| it.record.file_name()).collect();
                entry.remove_except(|name| {
                    name == manifest::FILE_NAME || live.iter().any(|it| it == name)
                });
            }
            let folder = writable.map(|entry| entry.path.as_path());
            let commit =
                |index: &Index| folder.and_then(|it| self.cache.record_write(index.write(it)));
            let mut checkpoints = Checkpoints::default();
            build::index_files(view, &to_index, step, |mut built| {
                if let (Some(shard), Some(folder)) = (&mut built.shard, folder) {
                    self.cache.record_write(shard.save(folder));
                }
                let is_everything = built.files.len() == to_index.len();
                index.add(built);
                if !is_everything {
                    checkpoints.when_due(|| commit(&index));
                }
            });
            can_save = commit(&index).is_some() && index.unsaved_documents() == 0;
        }
        OpenIndex { index: Arc::new(index), can_save }
    }

    /// Starts a new worktree's index from that of another checkout of its repository, since most of
    /// their files are the same. A record is kept only where the contents prove to be.
    fn seed_from_other_worktree(&self, view: &View, own: &CacheEntry) -> Option<IndexManifest> {
        let (top, _) = view.git_location().ok()?;
        let below_top = view.root().strip_prefix(top).ok()?;
        repository::other_work_trees(top).into_iter().find_map(|other| {
            let root: std::path::PathBuf = other.join(below_top).components().collect();
            let theirs = self.cache.other_project_entry(&root, ENTRY_NAME)?;
            let manifest = IndexManifest::read(&theirs.path)?;
            tracing::debug!(from = %root.display(), "starting from another checkout's index");
            own.remove_except(|_| false);
            for name in manifest.records().0.iter().map(|shard| shard.file_name()) {
                let from = theirs.path.join(&name);
                let to = own.path.join(&name);
                // The files of a shard that has gone meanwhile are simply indexed again.
                if std::fs::hard_link(&from, &to).is_err() && from.is_file() {
                    self.cache.record_write(std::fs::copy(&from, &to));
                }
            }
            Some(manifest)
        })
    }
}

fn plan_from(view: &View, manifest: &IndexManifest, folder: &Path, discard: Discard) -> Plan {
    let (shards, files) = manifest.records();
    let wanted = shards.into_par_iter().filter(|shard| discard != Discard::Shard(shard.id));
    let opened = wanted.filter_map(|record| Shard::open(folder, record));
    plan(view, opened.map(|shard| (shard.record.id, Arc::new(shard))).collect(), files)
}

/// None if the stored index has to be brought up to date too.
fn update_in_memory(view: &View, earlier: OpenIndex, step: &Step) -> Option<OpenIndex> {
    // The engine hands on a listing only if the change log has nothing for it.
    let is_same_listing = Arc::ptr_eq(&earlier.index.listing, view.listing());
    if is_same_listing && !earlier.index.has_unsure_records() {
        return Some(earlier);
    }
    let records = earlier.index.records().map(|(path, record)| (path.as_bytes(), record.clone()));
    let Plan { mut index, to_index, must_purge, has_changed } =
        plan(view, earlier.index.shards.clone(), records);
    if is_same_listing && !has_changed {
        return Some(earlier);
    }
    let is_too_much = index.unsaved_documents() + to_index.len() > MAX_UNSAVED_FILES;
    if must_purge || is_too_much && earlier.can_save {
        return None;
    }
    build::index_files(view, &to_index, step, |built| index.add(built));
    Some(OpenIndex { index: Arc::new(index), ..earlier })
}

/// Saves progress during a long build, but never spends more than a twentieth of the time on it.
#[derive(Default)]
struct Checkpoints {
    next: Option<Instant>,
}

impl Checkpoints {
    fn when_due<T>(&mut self, save: impl FnOnce() -> T) {
        let now = Instant::now();
        if self.next.is_none_or(|next| now >= next) {
            save();
            self.next = Some(now + (now.elapsed() * 20).max(Duration::from_millis(100)));
        }
    }
}
