//! The index of one listing. It never changes once a query has it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use proagent_base::storage::MIB;
use proagent_view::{Listing, Skipped, View};

use super::build::Built;
use super::corpus::Corpus;
use super::manifest::{FileRecord, FileState, IndexManifest};
use super::shard::Shards;
use crate::document::{self, Document};

pub struct Index {
    pub listing: Arc<Listing>,
    pub shards: Shards,
    /// One for each file of the listing, in its order. None if it has not been read.
    pub files: Vec<Option<FileRecord>>,
    /// These two are worked out once the index is complete, and serve every query on it.
    corpus: OnceLock<Corpus>,
    skipped: OnceLock<Skipped>,
}

impl Index {
    /// An index that has no records yet.
    pub fn new(listing: Arc<Listing>, shards: Shards) -> Self {
        Self {
            listing,
            shards,
            files: Vec::new(),
            corpus: OnceLock::new(),
            skipped: OnceLock::new(),
        }
    }

    pub fn corpus(&self) -> &Corpus {
        self.corpus.get_or_init(|| Corpus::new(self.listing.clone(), &self.shards, &self.files))
    }

    /// A listed file as it is now. None if it has gone, or is not text.
    pub fn read<'a>(&self, view: &View, path: &'a str) -> Option<Document<'a>> {
        Document::new(path, self.bytes(view, path, document::max_bytes(path))?)
    }

    /// The record has the hash of the masked bytes, so a file with that hash needs no masking.
    pub fn bytes(&self, view: &View, path: &str, max_bytes: u64) -> Option<Vec<u8>> {
        let file = view.open(path).ok()?.ok()?;
        let known = self.record(path).map(|it| it.content);
        Some(file.read_again(max_bytes, known).ok()?.0)
    }

    pub fn record(&self, path: &str) -> Option<&FileRecord> {
        self.files.get(self.listing.position(path)?)?.as_ref()
    }

    /// Each file that has a record, with its path.
    pub fn records(&self) -> impl Iterator<Item = (&str, &FileRecord)> {
        let pairs = self.listing.files.iter().zip(&self.files);
        pairs.filter_map(|(file, record)| Some((&*file.path, record.as_ref()?)))
    }

    pub fn add(&mut self, Built { files, shard }: Built) {
        self.shards.extend(shard.map(|shard| (shard.record.id, Arc::new(shard))));
        for (position, record) in files {
            self.files[position] = Some(record);
        }
    }

    /// The documents in shards that are only in memory.
    pub fn unsaved_documents(&self) -> usize {
        let unsaved = self.shards.values().filter(|shard| !shard.is_saved());
        unsaved.map(|shard| shard.record.documents as usize).sum()
    }

    /// Whether reading some file again might give another record, although the listing is the same.
    pub fn has_unsure_records(&self) -> bool {
        self.files.iter().flatten().any(|it| it.stamp.is_none() && it.state != FileState::Secret)
    }

    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        let shards: Vec<_> = self.shards.values().map(|shard| shard.record.clone()).collect();
        IndexManifest::write(folder, &shards, self.records())
    }

    /// The text files that are not searched. Nobody expects a binary one to be.
    pub fn skipped(&self) -> &Skipped {
        self.skipped.get_or_init(|| self.find_skipped())
    }

    fn find_skipped(&self) -> Skipped {
        let mut skipped = Skipped::default();
        for (path, record) in self.records() {
            match &record.state {
                FileState::Unreadable(cause) => skipped.insert(path, cause),
                FileState::TooLarge => {
                    let cause =
                        format!("over the size limit of {} MiB", document::max_bytes(path) / MIB);
                    if document::is_bulk_data(path) {
                        skipped.insert_minor(path, &cause);
                    } else {
                        skipped.insert(path, &cause);
                    }
                }
                FileState::Indexed(_)
                | FileState::Binary
                | FileState::Secret
                | FileState::Vanished => {}
            }
        }
        skipped
    }
}
