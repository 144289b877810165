//! Brings the stored index up to date with the view, reading only the files that changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::build::{self, Built};
use super::manifest::{self, FileRecord, Manifest, ShardRecord, State};
use super::shard::Shard;
use super::{document, plan};
use crate::locked;
use crate::progress::Progress;
use crate::storage::{self, Cache, MIB};
use crate::workspace::view::{File, Skipped, View};

/// Bounds the memory of one indexing thread, and the work lost if the process is killed.
const MAX_SHARD_BYTES: u64 = 24 * MIB;

/// Less text than this is not worth a shard and a thread of its own.
const MIN_SHARD_BYTES: u64 = 2 * MIB;

/// Bounds the memory of indexing on a machine with many cores.
const MAX_THREADS: usize = 6;

/// The index as it stands for one query.
#[derive(Default)]
pub struct Snapshot {
    pub manifest: Manifest,
    pub shards: HashMap<u32, Shard>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Stored,
    Afresh,
}

pub fn update(view: &View, cache: &Cache, progress: &Progress, start: Start) -> Result<Snapshot> {
    let step = progress.begin("listing files");
    let files = &view.listing().files;
    let files: Vec<&File> =
        files.par_iter().filter(|file| !document::is_known_binary(&file.path)).collect();

    step.update("waiting for another process to finish indexing".into());
    let entry = cache.project_entry(view.root(), "index");
    let lock = entry.as_ref().and_then(|entry| entry.lock());
    step.update("checking files".into());
    // An index that cannot be written is still a head start: what changed goes into memory.
    let mut snapshot = match entry.as_ref().filter(|_| start == Start::Stored) {
        Some(entry) => Snapshot::open(&entry.path),
        None => Snapshot::default(),
    };
    let plan = plan::plan(view, &files, &mut snapshot);
    if !plan.changes_manifest {
        return Ok(snapshot);
    }

    let writable = entry.filter(|_| lock.is_some());
    let folder = writable.as_ref().map(|entry| entry.path.as_path());
    let commit = |snapshot: &mut Snapshot| {
        folder.and_then(|folder| cache.grow(snapshot.manifest.write(folder)));
    };
    let sweep = |snapshot: &Snapshot| {
        let is_live = |name: &str| name.parse().is_ok_and(|id| snapshot.shards.contains_key(&id));
        writable
            .iter()
            .for_each(|it| it.remove_except(|name| name == manifest::FILE_NAME || is_live(name)));
    };
    // This frees space before more is taken, and clears what a killed process left.
    sweep(&snapshot);

    let batches = batches(&plan.to_index);
    let (next_batch, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let shared = Mutex::new((snapshot, Checkpoints::default()));
    let work = |_| -> Result<()> {
        while let Some(batch) = batches.get(next_batch.fetch_add(1, Ordering::Relaxed)) {
            let built = build::shard(view, batch, || {
                let done = done.fetch_add(1, Ordering::Relaxed);
                if done.is_multiple_of(64) {
                    step.update(format!("indexing file {} of {}", done + 1, plan.to_index.len()));
                }
            })?;
            let (snapshot, checkpoints) = &mut *locked(&shared);
            snapshot.add(built, folder, cache)?;
            if batches.len() > 1 {
                checkpoints.when_due(|| commit(snapshot));
            }
        }
        Ok(())
    };
    (0..batches.len().min(MAX_THREADS)).into_par_iter().try_for_each(work)?;

    let mut snapshot = std::mem::take(&mut locked(&shared).0);
    snapshot.manifest.sort();
    commit(&mut snapshot);
    sweep(&snapshot);
    Ok(snapshot)
}

fn batches<'a>(files: &'a [&'a File]) -> Vec<&'a [&'a File]> {
    let cost = |file: &File| file.meta.size.min(document::max_bytes(&file.path)) + 1024;
    let total: u64 = files.iter().map(|file| cost(file)).sum();
    let threads = rayon::current_num_threads().min(MAX_THREADS) as u64;
    let target = total.div_ceil(threads).clamp(MIN_SHARD_BYTES, MAX_SHARD_BYTES);
    let mut bytes = 0;
    let is_last_of_batch = |file: &&File| {
        bytes += cost(file);
        bytes >= target && std::mem::take(&mut bytes) > 0
    };
    let ends = files.iter().map(is_last_of_batch).enumerate().filter(|it| it.1).map(|it| it.0 + 1);
    let mut start = 0;
    let cut = |end| &files[std::mem::replace(&mut start, end)..end];
    ends.chain([files.len()]).map(cut).filter(|batch| !batch.is_empty()).collect()
}

/// Saves progress during a long build, but never spends more than a twentieth of the time on it.
#[derive(Default)]
struct Checkpoints {
    next: Option<Instant>,
}

impl Checkpoints {
    fn when_due(&mut self, save: impl FnOnce()) {
        let now = Instant::now();
        if self.next.is_none_or(|next| now >= next) {
            save();
            self.next = Some(now + (now.elapsed() * 20).max(Duration::from_millis(100)));
        }
    }
}

impl Snapshot {
    /// Opens the shards that are sound. The plan reads the files of the others again.
    fn open(folder: &Path) -> Self {
        let manifest = Manifest::read(folder);
        let open = |record: &ShardRecord| {
            let folder = folder.join(record.id.to_string());
            let is_intact =
                record.fingerprint.is_some() && record.fingerprint == storage::fingerprint(&folder);
            Some((record.id, is_intact.then(|| Shard::open(&folder).ok())??))
        };
        Self { shards: manifest.shards.par_iter().filter_map(open).collect(), manifest }
    }

    fn add(&mut self, built: Built, folder: Option<&Path>, cache: &Cache) -> Result<()> {
        let Built { mut files, shard } = built;
        if let Some(unsaved) = shard {
            // Never an id that an older manifest, left by a crash, might give another meaning.
            let id = std::iter::repeat_with(|| uuid::Uuid::new_v4().as_fields().0)
                .find(|id| !self.shards.contains_key(id))
                .expect("the ids never end");
            let saved = folder.map(|folder| folder.join(id.to_string())).filter(|folder| {
                let saved = cache.grow(unsaved.save(folder));
                saved.or_else(|| storage::remove(folder).ok().and(None)).is_some()
            });
            let mut record = ShardRecord { id, documents: 0, words: 0, fingerprint: None };
            record.fingerprint = saved.as_deref().and_then(storage::fingerprint);
            for file in &mut files {
                if let State::Indexed(place) = &mut file.state {
                    place.shard = id;
                    record.documents += 1;
                    record.words += u64::from(place.words);
                }
            }
            self.shards
                .insert(id, saved.map_or_else(|| unsaved.open(), |folder| Shard::open(&folder))?);
            self.manifest.shards.push(record);
        }
        self.manifest.files.extend(files);
        Ok(())
    }

    pub fn skipped(&self) -> Skipped {
        let skipped = |file: &FileRecord| match &file.state {
            State::Skipped(cause) => Some((file.path.clone(), cause.clone())),
            State::Indexed(_) | State::Absent => None,
        };
        Skipped(self.manifest.files.iter().filter_map(skipped).collect())
    }
}
