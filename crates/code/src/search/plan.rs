//! Compares an earlier index with the view, and decides which files to index.

use proagent_view::View;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build;
use super::index::Index;
use super::manifest::{FileRecord, FileState};
use super::shard::Shards;
use crate::document;

/// Each update adds a small shard, and each shard slows a query. Past this many, the smallest half
/// are indexed again as one.
const MAX_SMALL_SHARDS: usize = 12;

pub struct Plan {
    /// With the records and shards that still hold.
    pub index: Index,
    /// Positions in the view's listing.
    pub to_index: Vec<usize>,
    /// Whether the index differs from the earlier one.
    pub has_changed: bool,
    /// Whether a file has become hidden, so that no trace of it may stay on disk.
    pub must_purge: bool,
}

/// `earlier` are paths with their records, in order.
pub fn plan<'a>(
    view: &View,
    shards: Shards,
    earlier: impl Iterator<Item = (&'a [u8], FileRecord)>,
) -> Plan {
    let _span = tracing::debug_span!("compare_with_index").entered();
    let index = Index::new(view.listing().clone(), shards);
    let mut plan = Plan { index, to_index: Vec::new(), has_changed: false, must_purge: false };
    let restamped = plan.carry_over(view, earlier);
    plan.check_contents(view, restamped);
    plan.retire_shards();

    let Index { listing, shards, files, .. } = &mut plan.index;
    for (position, record) in files.iter_mut().enumerate() {
        record.take_if(|it| it.place().is_some_and(|place| !shards.contains_key(&place.shard)));
        if record.is_none() && !document::is_known_binary(&listing.files[position].path) {
            plan.to_index.push(position);
        }
    }
    plan.has_changed |= !plan.to_index.is_empty();
    plan
}

impl Plan {
    /// Gives each listed file its earlier record, and returns those whose stamps have changed.
    fn carry_over<'a>(
        &mut self,
        view: &View,
        earlier: impl Iterator<Item = (&'a [u8], FileRecord)>,
    ) -> Vec<usize> {
        let listing = &view.listing().files;
        let mut earlier = earlier.peekable();
        let mut restamped = Vec::new();
        let mut gone = Vec::new();
        self.index.files.reserve_exact(listing.len());
        for (position, file) in listing.iter().enumerate() {
            let mut record = None;
            while record.is_none()
                && let Some((path, found)) = earlier.next_if(|it| it.0 <= file.path.as_bytes())
            {
                if path == file.path.as_bytes() {
                    record = Some(found);
                } else {
                    gone.push(path);
                }
            }
            if record.as_ref().is_some_and(|it| it.stamp != Some(file.meta.stamp().to_le_bytes())) {
                restamped.push(position);
            }
            self.index.files.push(record);
        }
        gone.extend(earlier.map(|(path, _)| path));
        self.has_changed |= !gone.is_empty();
        self.must_purge |= gone.iter().any(|it| view.hides(&String::from_utf8_lossy(it)).is_some());
        restamped
    }

    /// Drops the records of the `restamped` files that really differ. A branch switch or a `touch`
    /// changes many stamps and few contents.
    fn check_contents(&mut self, view: &View, restamped: Vec<usize>) {
        let listing = &view.listing().files;
        let read = |&it: &usize| build::read(view, &listing[it], self.index.files[it].as_ref()).0;
        let fresh: Vec<_> = restamped.par_iter().map(read).collect();
        for (position, fresh) in restamped.into_iter().zip(fresh) {
            let slot = &mut self.index.files[position];
            if let Some(record) = slot.as_mut().filter(|record| record.content == fresh.content) {
                self.has_changed |= record.stamp != fresh.stamp;
                record.stamp = fresh.stamp;
            } else {
                *slot = None;
                self.has_changed = true;
                self.must_purge |= fresh.state == FileState::Secret;
            }
        }
    }

    /// Drops the shards that are mostly dead, or too many. Their live files are indexed again.
    fn retire_shards(&mut self) {
        let mut live: FxHashMap<u64, (u32, u64)> = FxHashMap::default();
        for place in self.index.files.iter().flatten().filter_map(FileRecord::place) {
            let (documents, words) = live.entry(place.shard).or_default();
            *documents += 1;
            *words += u64::from(place.words);
        }
        let shards = &mut self.index.shards;
        let before = shards.len();
        shards.retain(|id, shard| match live.get(id) {
            Some(&(documents, _)) if self.must_purge => documents == shard.record.documents,
            Some(&(_, words)) => words * 2 >= shard.record.words,
            None => false,
        });

        let small = shards.values().map(|shard| &shard.record).filter(|record| record.is_small);
        let mut small: Vec<_> = small.map(|record| (record.words, record.id)).collect();
        // Only a change adds a shard, so a query that finds none never pays for a merge.
        let is_adding = || {
            let mut files = self.index.listing.files.iter().zip(&self.index.files);
            files.any(|(file, record)| record.is_none() && !document::is_known_binary(&file.path))
        };
        if small.len() >= MAX_SMALL_SHARDS && is_adding() {
            small.sort_unstable();
            for (_, id) in &small[..small.len() - MAX_SMALL_SHARDS / 2] {
                shards.remove(id);
            }
        }
        self.has_changed |= shards.len() != before;
    }
}
