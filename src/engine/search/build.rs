//! Reads files into a new shard.

use std::io;
use std::time::SystemTime;

use anyhow::Result;

use super::document::{self, Document};
use super::manifest::{FileRecord, Hash, Place, State};
use super::role::Role;
use super::shard::{Builder, Unsaved};
use super::words::Analyzer;
use crate::engine::view::{File, View};

pub struct Built {
    /// By position in the view's listing. Their places still lack the shard's id.
    pub files: Vec<(usize, FileRecord)>,
    /// None if no file had any text.
    pub shard: Option<Unsaved>,
}

pub fn shard(view: &View, files: &[usize], on_file: impl Fn()) -> Result<Built> {
    let (mut builder, mut analyzer) = (Builder::default(), Analyzer::new());
    let mut records = Vec::with_capacity(files.len());
    for &position in files {
        let file = &view.listing().files[position];
        on_file();
        let (mut record, bytes) = read(view, file);
        if let Some(document) = bytes.and_then(|bytes| Document::new(&file.path, bytes)) {
            let words = document.index(&mut analyzer, &mut builder);
            let role = Role::of(&file.path, &document.text);
            record.state =
                State::Indexed(Place { shard: 0, document: builder.documents, words, role });
            builder.documents += 1;
        }
        records.push((position, record));
    }
    let shard = (builder.documents > 0).then(|| builder.finish()).transpose()?;
    Ok(Built { files: records, shard })
}

/// Returns the file's bytes, and the record that holds unless they turn out to be text.
pub fn read(view: &View, file: &File) -> (FileRecord, Option<Vec<u8>>) {
    let is_settled = file.meta.was_settled_at(SystemTime::now());
    let mut stamp = is_settled.then(|| file.meta.stamp().to_le_bytes());
    let bytes = view.read(&file.path, document::max_bytes(&file.path));
    let (content, state) = match &bytes {
        Ok(bytes) => (hash(bytes), State::Skipped("not text".into())),
        Err(error) => {
            // Any other failure may pass without the file changing.
            stamp = stamp.filter(|_| error.kind() == io::ErrorKind::FileTooLarge);
            let state = match error.kind() {
                io::ErrorKind::NotFound => State::Absent,
                _ => State::Skipped(error.to_string().into()),
            };
            (hash(format!("\0{error}").as_bytes()), state)
        }
    };
    (FileRecord { stamp, content, state }, bytes.ok())
}

fn hash(bytes: &[u8]) -> Hash {
    xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()
}
