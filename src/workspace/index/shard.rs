//! One piece of the index: a tantivy segment that never changes once it is written.
//!
//! Nothing is ever deleted from a shard. The manifest says which of its documents are live.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tantivy::directory::{Directory, RamDirectory};
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{
    InvertedIndexReader, SegmentReader, SingleSegmentIndexWriter, TantivyDocument, Term,
};

/// Only sizes tantivy's first hash table: a shard is bounded by the text that it is given.
const INITIAL_MEMORY_BYTES: usize = 16 * 1024 * 1024;

/// Each occurrence takes time to index, and this many already earn nearly the full score.
const MAX_COUNT: u32 = 100;

const TERMS: tantivy::schema::Field = tantivy::schema::Field::from_field_id(0);

/// Where in a file a term stands. All share one tantivy field, told apart by a leading letter.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Field {
    Body = b'b',
    /// The words of definitions' names and of headings.
    Outline = b'o',
    /// The names of definitions, whole and not stemmed.
    Defines = b'd',
    Name = b'n',
    Folder = b'f',
}

/// A document's terms on their way to tantivy, a line each: count, field, term.
#[derive(Default)]
pub struct Terms(String);

impl Terms {
    pub fn add(&mut self, field: Field, term: &str, count: u32) {
        self.0.push(char::from(b'\n' + count.min(MAX_COUNT) as u8));
        self.0.push(char::from(field as u8));
        self.0.push_str(term);
        self.0.push('\n');
    }
}

/// Reads [`Terms`] back as tokens.
#[derive(Clone, Default)]
struct Replay(Token);

struct ReplayStream<'a> {
    token: &'a mut Token,
    rest: &'a str,
    repeats: u8,
}

impl Tokenizer for Replay {
    type TokenStream<'a> = ReplayStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> ReplayStream<'a> {
        self.0.position = 0;
        ReplayStream { token: &mut self.0, rest: text, repeats: 0 }
    }
}

impl TokenStream for ReplayStream<'_> {
    fn advance(&mut self) -> bool {
        if self.repeats == 0 {
            let Some(end) = self.rest.bytes().position(|byte| byte == b'\n') else { return false };
            self.repeats = self.rest.as_bytes()[0] - b'\n';
            self.token.text.clear();
            self.token.text.push_str(&self.rest[1..end]);
            self.rest = &self.rest[end + 1..];
        }
        self.repeats -= 1;
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

pub struct Builder {
    directory: RamDirectory,
    writer: SingleSegmentIndexWriter,
}

impl Builder {
    pub fn new() -> Result<Self> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("replay")
            .set_fieldnorms(false)
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
        let tokenizers = TokenizerManager::new();
        tokenizers.register("replay", Replay::default());
        let settings = tantivy::IndexSettings {
            docstore_compress_dedicated_thread: false,
            ..Default::default()
        };

        let directory = RamDirectory::create();
        let index = tantivy::Index::builder()
            .schema(schema.build())
            .settings(settings)
            .tokenizers(tokenizers);
        let writer = index.single_segment_index_writer(directory.clone(), INITIAL_MEMORY_BYTES)?;
        Ok(Self { directory, writer })
    }

    /// Documents are numbered from 0 in the order that they are added.
    pub fn add(&mut self, terms: &Terms) -> Result<()> {
        let mut document = TantivyDocument::new();
        document.add_text(TERMS, &terms.0);
        Ok(self.writer.add_document(document)?)
    }

    pub fn finish(self) -> Result<Unsaved> {
        Ok(Unsaved { directory: self.directory, index: self.writer.finalize()? })
    }
}

/// A shard in memory, which can be searched even if it cannot be saved.
pub struct Unsaved {
    directory: RamDirectory,
    index: tantivy::Index,
}

impl Unsaved {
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
        let segment = index.searchable_segments()?.pop().context("a shard has no segment")?;
        Ok(Self(SegmentReader::open(&segment)?.inverted_index(TERMS)?))
    }

    /// Calls `found` with each document that has the term, and how often it does.
    pub fn each_posting(
        &self,
        field: Field,
        term: &str,
        mut found: impl FnMut(u32, u32),
    ) -> Result<()> {
        let term = Term::from_field_text(TERMS, &format!("{}{term}", char::from(field as u8)));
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
