//! Brings the stored index up to date with the view, reading only the files that changed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::manifest::{self, Manifest};
use super::snapshot::Snapshot;
use super::{build, document, plan, shard};
use crate::engine::view::{File, View};
use crate::progress::Progress;
use crate::storage::{Cache, MIB};
use crate::sync::locked;

/// Bounds the memory of one indexing thread, and the work lost if the process is killed.
const MAX_SHARD_BYTES: u64 = 24 * MIB;

/// Less text than this is not worth a shard and a thread of its own.
const MIN_SHARD_BYTES: u64 = 2 * MIB;

/// Bounds the memory of indexing on a machine with many cores.
const MAX_THREADS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Stored,
    Afresh,
}

pub fn update(view: &View, cache: &Cache, progress: &Progress, start: Start) -> Result<Snapshot> {
    let step = progress.begin("listing files");
    let listing = &view.listing().files;

    step.update("waiting for another process to finish indexing".into());
    let entry = cache.project_entry(view.root(), "index");
    let lock = entry.as_ref().and_then(|entry| entry.lock());
    step.update("checking files".into());
    // An index that cannot be written is still a head start: what changed goes into memory.
    let stored =
        entry.as_ref().filter(|_| start == Start::Stored).map(|entry| entry.path.as_path());
    let manifest = stored.map(Manifest::read).unwrap_or_default();
    let (shards, files) = manifest.records();
    let mut snapshot = stored.map(|folder| Snapshot::open(folder, shards)).unwrap_or_default();
    let plan = plan::plan(view, files, &mut snapshot);
    if !plan.changes_manifest {
        return Ok(snapshot);
    }

    let writable = entry.filter(|_| lock.is_some());
    let folder = writable.as_ref().map(|entry| entry.path.as_path());
    let commit = |snapshot: &Snapshot| {
        folder.and_then(|folder| cache.grow(snapshot.write(folder, listing)));
    };
    let sweep = |snapshot: &Snapshot| {
        let is_live = |name: &str| name.parse().is_ok_and(|id| snapshot.shards.contains_key(&id));
        writable
            .iter()
            .for_each(|it| it.remove_except(|name| name == manifest::FILE_NAME || is_live(name)));
    };
    // This frees space before more is taken, and clears what a killed process left.
    sweep(&snapshot);

    let batches = batches(&plan.to_index, listing);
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

    let snapshot = std::mem::take(&mut locked(&shared).0);
    commit(&snapshot);
    Ok(snapshot)
}

/// `files` are positions in `listing`.
fn batches<'a>(files: &'a [usize], listing: &[File]) -> Vec<&'a [usize]> {
    // A file costs something however small it is, which also bounds the documents in a shard.
    let least = MAX_SHARD_BYTES.div_ceil(shard::MAX_DOCUMENTS as u64);
    let cost = |&file: &usize| {
        listing[file].meta.size.clamp(least, document::max_bytes(&listing[file].path))
    };
    let total: u64 = files.iter().map(cost).sum();
    let threads = rayon::current_num_threads().min(MAX_THREADS) as u64;
    let target = total.div_ceil(threads).clamp(MIN_SHARD_BYTES, MAX_SHARD_BYTES);
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (end, file) in (1..).zip(files) {
        bytes += cost(file);
        if bytes >= target || end == files.len() {
            batches.push(&files[start..end]);
            (start, bytes) = (end, 0);
        }
    }
    batches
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
