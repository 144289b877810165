//! The index as it stands for one query.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::build::Built;
use super::manifest::{FileRecord, Manifest, ShardRecord, State};
use super::shard::Shard;
use crate::engine::view::{File, Skipped};
use crate::storage::{self, Cache};

#[derive(Default)]
pub struct Snapshot {
    pub shards: FxHashMap<u32, (ShardRecord, Shard)>,
    /// One for each file of the view's listing, in its order. None if it has not been read.
    pub files: Vec<Option<FileRecord>>,
}

impl Snapshot {
    /// Opens the shards that are sound. The plan reads the files of the others again.
    pub fn open(folder: &Path, shards: Vec<ShardRecord>) -> Self {
        let open = |record: ShardRecord| {
            let folder = folder.join(record.id.to_string());
            let is_intact = storage::fingerprint(&folder)? == record.fingerprint?;
            let shard = is_intact.then(|| Shard::open(&folder).ok())??;
            Some((record.id, (record, shard)))
        };
        Self { shards: shards.into_par_iter().filter_map(open).collect(), files: Vec::new() }
    }

    /// Each file that has a record, with its path. `listing` is the view's.
    pub fn records<'a>(
        &'a self,
        listing: &'a [File],
    ) -> impl Iterator<Item = (&'a str, &'a FileRecord)> {
        listing
            .iter()
            .zip(&self.files)
            .filter_map(|(file, record)| Some((&*file.path, record.as_ref()?)))
    }

    /// Takes in a new shard, saving it in `folder` if there is one and that works.
    pub fn add(&mut self, built: Built, folder: Option<&Path>, cache: &Cache) -> Result<()> {
        let Built { mut files, shard } = built;
        if let Some(unsaved) = shard {
            // Never an id that an older manifest, left by a crash, might give another meaning.
            let id = std::iter::repeat_with(|| uuid::Uuid::new_v4().as_fields().0)
                .find(|id| !self.shards.contains_key(id))
                .expect("the ids never end");
            let saved = folder.map(|folder| folder.join(id.to_string())).filter(|folder| {
                let is_saved = cache.grow(unsaved.save(folder)).is_some();
                if !is_saved {
                    storage::remove(folder).ok();
                }
                is_saved
            });
            let fingerprint = saved.as_deref().and_then(storage::fingerprint);
            let mut record = ShardRecord { id, documents: 0, words: 0, fingerprint };
            for (_, file) in &mut files {
                if let State::Indexed(place) = &mut file.state {
                    place.shard = id;
                    record.documents += 1;
                    record.words += u64::from(place.words);
                }
            }
            let shard = saved.map_or_else(|| unsaved.open(), |folder| Shard::open(&folder))?;
            self.shards.insert(id, (record, shard));
        }
        files.into_iter().for_each(|(position, record)| self.files[position] = Some(record));
        Ok(())
    }

    pub fn write(&self, folder: &Path, listing: &[File]) -> std::io::Result<()> {
        let shards: Vec<_> = self.shards.values().map(|(record, _)| record.clone()).collect();
        Manifest::write(folder, &shards, self.records(listing))
    }

    pub fn skipped(&self, listing: &[File]) -> Skipped {
        let skipped = |(path, record): (&str, &FileRecord)| match &record.state {
            State::Skipped(cause) => Some((path.into(), cause.to_string())),
            State::Indexed(_) | State::Absent => None,
        };
        Skipped(self.records(listing).filter_map(skipped).collect())
    }
}
