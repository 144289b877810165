//! The live documents of an index, numbered in path order. Statistics come from these alone, whatever
//! else the shards still hold.

use std::sync::Arc;

use proagent_view::{Listing, Scopes};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bm25::rarity;
use super::file_kind::FileKind;
use super::manifest::FileRecord;
use super::shard::{Damaged, FIELD_COUNT, Field, Shard, Shards};
use super::words::{Term, each_word, parts};
use crate::paths;

/// The files that have a term, each with how often it does.
pub type Postings = Vec<(usize, f32)>;

pub struct Corpus {
    listing: Arc<Listing>,
    files: Vec<LiveFile>,
    /// Each shard, and for each of its documents the number of its file if it is live.
    shards: Vec<(Arc<Shard>, Vec<Option<u32>>)>,
    average_words: f32,
}

struct LiveFile {
    /// In the listing.
    position: u32,
    words: u32,
    kind: FileKind,
}

impl Corpus {
    /// `records` has an entry for each file of the listing.
    pub fn new(listing: Arc<Listing>, shards: &Shards, records: &[Option<FileRecord>]) -> Self {
        let numbered =
            |shard: &Arc<Shard>| (shard.clone(), vec![None; shard.record.documents as usize]);
        let mut shards: FxHashMap<_, _> =
            shards.iter().map(|(id, it)| (id, numbered(it))).collect();
        let mut files = Vec::with_capacity(records.len());
        for (position, record) in (0..).zip(records) {
            let Some(place) = record.as_ref().and_then(|record| record.place()) else { continue };
            let numbers = shards.get_mut(&place.shard).map(|(_, numbers)| numbers);
            if let Some(number) = numbers.and_then(|it| it.get_mut(place.document as usize)) {
                *number = Some(files.len() as u32);
                files.push(LiveFile { position, words: place.words, kind: place.kind });
            }
        }
        let words: u64 = files.iter().map(|file| u64::from(file.words)).sum();
        let average_words = (words as f32 / files.len().max(1) as f32).max(1.0);
        Self { listing, files, shards: shards.into_values().collect(), average_words }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn path(&self, file: usize) -> &str {
        &self.listing.files[self.files[file].position as usize].path
    }

    pub fn kind(&self, file: usize) -> FileKind {
        self.files[file].kind
    }

    /// A file's length, where the average is 1.
    pub fn relative_length(&self, file: usize) -> f32 {
        self.files[file].words as f32 / self.average_words
    }

    /// The shards that have a file within `scopes`.
    pub fn shards_within(&self, scopes: &Scopes) -> Vec<&Shard> {
        let is_within = |file: &u32| scopes.contains(self.path(*file as usize));
        let shards = self.shards.par_iter().filter(|it| it.1.iter().flatten().any(is_within));
        shards.map(|(shard, _)| &**shard).collect()
    }

    /// The postings of a term in one field.
    pub fn postings_in(&self, term: Term, field: Field) -> Result<Postings, Damaged> {
        Ok(std::mem::take(&mut self.postings(term, &[field])?[field as usize]))
    }

    /// The postings of a term, for each field. Those of other than `fields` are not read.
    pub fn postings(
        &self,
        term: Term,
        fields: &[Field],
    ) -> Result<[Postings; FIELD_COUNT], Damaged> {
        let mut found: [Postings; FIELD_COUNT] = Default::default();
        for (shard, numbers) in &self.shards {
            shard.each_posting(term, fields, |field, document, count| {
                if let Some(Some(file)) = numbers.get(document as usize) {
                    found[field].push((*file as usize, count as f32));
                }
            })?;
        }
        Ok(found)
    }

    /// How much one word says of what a file is named for: less, the more words that has.
    pub fn share_of_name(&self, file: usize) -> f32 {
        let mut words = 0;
        each_word(paths::subject(self.path(file)), |word| words += parts(word).count());
        1.0 / (words.max(1) as f32).sqrt()
    }

    /// How telling a term is that `holders` files have.
    pub fn rarity(&self, holders: usize) -> f32 {
        rarity(holders, self.files.len())
    }
}
