//! Compares the stored index with the view, and decides which files to index.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::manifest::{FileRecord, ShardRecord, State};
use super::snapshot::Snapshot;
use super::{build, document};
use crate::engine::view::View;

/// Each update adds a shard, and each shard slows a query. Past this many more than the text
/// needs, the smallest are indexed again as one.
const SPARE_SHARDS: usize = 12;

/// About half of what a full shard holds.
const WORDS_PER_SHARD: u64 = 1_000_000;

pub struct Plan {
    /// Positions in the view's listing.
    pub to_index: Vec<usize>,
    pub changes_manifest: bool,
}

/// Gives `snapshot` the `stored` records that still hold, and takes away the shards that do not.
pub fn plan<'a>(
    view: &View,
    stored: impl Iterator<Item = (&'a [u8], FileRecord)>,
    snapshot: &mut Snapshot,
) -> Plan {
    let listing = &view.listing().files;
    let (mut stored, mut doubtful, mut gone) = (stored.peekable(), Vec::new(), Vec::new());
    snapshot.files.reserve_exact(listing.len());
    for (position, file) in listing.iter().enumerate() {
        let record = loop {
            let Some((path, record)) = stored.next_if(|it| it.0 <= file.path.as_bytes()) else {
                break None;
            };
            if path == file.path.as_bytes() {
                break Some(record);
            }
            gone.push(path);
        };
        if record.as_ref().is_some_and(|it| it.stamp != Some(file.meta.stamp().to_le_bytes())) {
            doubtful.push(position);
        }
        snapshot.files.push(record);
    }
    gone.extend(stored.map(|(path, _)| path));
    let mut changes_manifest = !gone.is_empty();
    let mut must_forget =
        gone.iter().any(|path| view.hides(&String::from_utf8_lossy(path)).is_some());

    // A branch switch or a `touch` changes many stamps and few contents.
    let fresh: Vec<_> = doubtful.par_iter().map(|&it| build::read(view, &listing[it]).0).collect();
    for (position, fresh) in doubtful.into_iter().zip(fresh) {
        let edited = snapshot.files[position].take_if(|record| record.content != fresh.content);
        must_forget |= edited.is_some() && fresh.state == State::Absent;
        if let Some(record) = &mut snapshot.files[position] {
            changes_manifest |= std::mem::replace(&mut record.stamp, fresh.stamp) != fresh.stamp;
        }
    }

    changes_manifest |= retire_shards(snapshot, must_forget);
    let mut to_index = Vec::new();
    for (position, record) in snapshot.files.iter_mut().enumerate() {
        record.take_if(|it| {
            it.place().is_some_and(|place| !snapshot.shards.contains_key(&place.shard))
        });
        if record.is_none() && !document::is_known_binary(&listing[position].path) {
            to_index.push(position);
        }
    }
    Plan { changes_manifest: changes_manifest || !to_index.is_empty(), to_index }
}

/// Returns whether any was retired. With `must_forget`, no dead document stays on disk: it may be
/// a file that is now hidden.
fn retire_shards(snapshot: &mut Snapshot, must_forget: bool) -> bool {
    let mut live: FxHashMap<u32, (u32, u64)> = FxHashMap::default();
    for place in snapshot.files.iter().flatten().filter_map(FileRecord::place) {
        let (documents, words) = live.entry(place.shard).or_default();
        (*documents, *words) = (*documents + 1, *words + u64::from(place.words));
    }
    let is_worth_keeping = |shard: &ShardRecord| {
        live.get(&shard.id).is_some_and(|&(documents, words)| {
            if must_forget { documents == shard.documents } else { words * 2 >= shard.words }
        })
    };
    let (before, shards) = (snapshot.shards.len(), &mut snapshot.shards);
    shards.retain(|_, (shard, _)| is_worth_keeping(shard));

    let mut sizes: Vec<(u64, u32)> =
        shards.values().map(|(shard, _)| (shard.words, shard.id)).collect();
    let needed = sizes.iter().map(|(words, _)| words).sum::<u64>() / WORDS_PER_SHARD;
    if sizes.len() > needed as usize + SPARE_SHARDS {
        sizes.sort_unstable();
        sizes[..SPARE_SHARDS / 2].iter().for_each(|(_, id)| drop(shards.remove(id)));
    }
    shards.len() != before
}
