//! Compares the stored index with the view, and decides which files to index.

use std::collections::HashMap;

use rayon::prelude::*;

use super::build;
use super::manifest::{FileRecord, ShardRecord, State};
use super::update::Snapshot;
use crate::workspace::view::{File, View};

/// Each update adds a shard, and each shard slows a query. Past this many more than the text
/// needs, the smallest are indexed again as one.
const SPARE_SHARDS: usize = 12;

/// About half of what a full shard holds.
const WORDS_PER_SHARD: u64 = 1_000_000;

pub struct Plan<'a> {
    pub to_index: Vec<&'a File>,
    pub changes_manifest: bool,
}

/// Leaves in `snapshot` only what still holds. `files` are sorted by path.
pub fn plan<'a>(view: &View, files: &[&'a File], snapshot: &mut Snapshot) -> Plan<'a> {
    let stored = std::mem::take(&mut snapshot.manifest.files);
    let mut kept = Vec::with_capacity(stored.len());
    let (mut doubtful, mut to_index, mut gone) = (Vec::new(), Vec::new(), Vec::new());

    let mut stored = stored.into_iter().peekable();
    for &file in files {
        gone.extend(std::iter::from_fn(|| stored.next_if(|record| record.path < file.path)));
        match stored.next_if(|record| record.path == file.path) {
            Some(record) if record.stamp == Some(file.meta.stamp().to_le_bytes()) => {
                kept.push((file, record))
            }
            Some(record) => doubtful.push((file, record)),
            None => to_index.push(file),
        }
    }
    gone.extend(stored);
    let mut changes_manifest = !gone.is_empty();
    let mut must_forget = gone.iter().any(|record| view.hides(&record.path).is_some());

    // A branch switch or a `touch` changes many stamps and few contents.
    let fresh: Vec<_> = doubtful.par_iter().map(|(file, _)| build::read(view, file).0).collect();
    for ((file, record), fresh) in doubtful.into_iter().zip(fresh) {
        if fresh.content == record.content {
            changes_manifest |= fresh.stamp != record.stamp;
            kept.push((file, FileRecord { stamp: fresh.stamp, ..record }));
        } else {
            must_forget |= fresh.state == State::Absent;
            to_index.push(file);
        }
    }

    let shards_before = snapshot.manifest.shards.len();
    retire_shards(snapshot, kept.iter().map(|(_, record)| record), must_forget);
    snapshot.manifest.files.reserve(files.len());
    for (file, record) in kept {
        match record.place().is_none_or(|place| snapshot.shards.contains_key(&place.shard)) {
            true => snapshot.manifest.files.push(record),
            false => to_index.push(file),
        }
    }
    snapshot.manifest.sort();
    changes_manifest |= !to_index.is_empty() || snapshot.manifest.shards.len() != shards_before;
    Plan { to_index, changes_manifest }
}

/// With `must_forget`, no dead document stays on disk: it may be a file that is now hidden.
fn retire_shards<'a>(
    snapshot: &mut Snapshot,
    kept: impl Iterator<Item = &'a FileRecord>,
    must_forget: bool,
) {
    let mut live: rustc_hash::FxHashMap<u32, (u32, u64)> = HashMap::default();
    for place in kept.filter_map(FileRecord::place) {
        let (documents, words) = live.entry(place.shard).or_default();
        (*documents, *words) = (*documents + 1, *words + u64::from(place.words));
    }
    let is_worth_keeping = |shard: &ShardRecord| {
        live.get(&shard.id).is_some_and(|&(documents, words)| {
            if must_forget { documents == shard.documents } else { words * 2 >= shard.words }
        })
    };
    let shards = &mut snapshot.manifest.shards;
    shards.retain(|shard| snapshot.shards.contains_key(&shard.id) && is_worth_keeping(shard));

    let needed = shards.iter().map(|shard| shard.words).sum::<u64>() / WORDS_PER_SHARD;
    if shards.len() > needed as usize + SPARE_SHARDS {
        shards.sort_by_key(|shard| shard.words);
        shards.drain(..SPARE_SHARDS / 2);
    }
    snapshot.shards.retain(|id, _| shards.iter().any(|shard| shard.id == *id));
}
