//! One piece of the index: a tantivy segment that never changes once it is written.
//!
//! Nothing is ever deleted from a shard. The manifest says which of its documents are live.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tantivy::directory::{Directory, RamDirectory};
use tantivy::index::SegmentComponent;
use tantivy::postings::InvertedIndexSerializer;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{InvertedIndexReader, Segment, SegmentReader, TantivyDocument};

use super::words::Term;

/// A posting is packed into one integer, so that a plain sort puts them all in tantivy's order:
/// key, then document, then count.
///
/// Two terms share a key about once in a hundred thousand searches of a very large tree. The files
/// that this brings in are dropped when their passages are read.
const KEY_BYTES: usize = 5;
const DOCUMENT_BITS: u32 = 14;
const COUNT_BITS: u32 = 10;

pub const MAX_DOCUMENTS: usize = 1 << DOCUMENT_BITS;

/// This many occurrences already earn the full score.
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

const TERMS: tantivy::schema::Field = tantivy::schema::Field::from_field_id(0);

/// Where in a file a term stands. All share one tantivy field, under different keys.
#[derive(Clone, Copy)]
pub enum Field {
    Body,
    /// The names of definitions, whole and not stemmed.
    Defines,
    Name,
    Folder,
}

/// The key, in the high bytes of a posting.
fn key(field: Field, term: Term) -> u64 {
    term.0.wrapping_add((field as u64) << 60) >> (DOCUMENT_BITS + COUNT_BITS)
        << (DOCUMENT_BITS + COUNT_BITS)
}

/// Gathers postings itself and hands them to tantivy's serializer. That takes half the time of
/// tantivy's own writer, which has to be given each occurrence as text.
#[derive(Default)]
pub struct Builder {
    postings: Vec<u64>,
    /// How many are complete, and so the number of the one being added.
    pub documents: u32,
}

impl Builder {
    pub fn add(&mut self, field: Field, term: Term, count: u32) {
        self.postings.push(
            key(field, term) | u64::from(self.documents << COUNT_BITS | count.min(MAX_COUNT)),
        );
    }

    pub fn finish(mut self) -> Result<Unsaved> {
        let shard = Unsaved::without_terms(self.documents)?;
        let segment = only_segment(&shard.index)?;
        for part in
            [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions]
        {
            shard.directory.delete(&segment.relative_path(part))?;
        }
        let mut serializer = InvertedIndexSerializer::open(&segment)?;
        let mut field = serializer.new_field(TERMS, 0, None)?;
        self.postings.sort_unstable();
        for of_term in self.postings.chunk_by(|a, b| (a ^ b) >> (DOCUMENT_BITS + COUNT_BITS) == 0) {
            let by_document = || of_term.chunk_by(|a, b| (a ^ b) >> COUNT_BITS == 0);
            field.new_term(
                &of_term[0].to_be_bytes()[..KEY_BYTES],
                by_document().count() as u32,
                true,
            )?;
            for same in by_document() {
                let document = (same[0] >> COUNT_BITS) as u32 % MAX_DOCUMENTS as u32;
                field.write_doc(document, same.iter().map(|&it| it as u32 & MAX_COUNT).sum(), &[]);
            }
            field.close_term()?;
        }
        field.close()?;
        serializer.close()?;
        Ok(shard)
    }
}

fn only_segment(index: &tantivy::Index) -> Result<Segment> {
    index.searchable_segments()?.pop().context("a shard has no segment")
}

/// A shard in memory, which can be searched even if it cannot be saved.
pub struct Unsaved {
    directory: RamDirectory,
    index: tantivy::Index,
}

impl Unsaved {
    fn without_terms(documents: u32) -> Result<Self> {
        const WRITER_BYTES: usize = 1 << 20;
        let indexing = TextFieldIndexing::default()
            .set_fieldnorms(false)
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
        let settings = tantivy::IndexSettings {
            docstore_compress_dedicated_thread: false,
            ..Default::default()
        };
        let directory = RamDirectory::create();
        let index = tantivy::Index::builder().schema(schema.build()).settings(settings);
        let mut writer = index.single_segment_index_writer(directory.clone(), WRITER_BYTES)?;
        (0..documents).try_for_each(|_| writer.add_document(TantivyDocument::new()))?;
        Ok(Self { directory, index: writer.finalize()? })
    }

    pub fn open(&self) -> Result<Shard> {
        Shard::of(&self.index)
    }

    /// Nothing is synced to disk: a shard that a crash leaves damaged is simply built again.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        for name in self.index.directory().list_managed_files() {
            fs::write(
                folder.join(&name),
                self.directory.atomic_read(&name).map_err(io::Error::other)?,
            )?;
        }
        Ok(())
    }
}

pub struct Shard(Arc<InvertedIndexReader>);

impl Shard {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::of(&tantivy::Index::open_in_dir(folder)?)
    }

    fn of(index: &tantivy::Index) -> Result<Self> {
        Ok(Self(SegmentReader::open(&only_segment(index)?)?.inverted_index(TERMS)?))
    }

    /// Calls `found` with each document that has the term, and how often it does.
    pub fn each_posting(
        &self,
        field: Field,
        term: Term,
        mut found: impl FnMut(u32, u32),
    ) -> Result<()> {
        let term =
            tantivy::Term::from_field_bytes(TERMS, &key(field, term).to_be_bytes()[..KEY_BYTES]);
        if let Some(mut block) = self.0.read_block_postings(&term, IndexRecordOption::WithFreqs)? {
            while !block.docs().is_empty() {
                block
                    .docs()
                    .iter()
                    .zip(block.freqs())
                    .for_each(|(&document, &count)| found(document, count));
                block.advance();
            }
        }
        Ok(())
    }
}
