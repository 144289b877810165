//! Reads files into new shards.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use parking_lot::Mutex;
use proagent_base::progress::Step;
use proagent_base::storage::MIB;
use proagent_view::{ListedFile, View};
use rayon::prelude::*;

use super::file_kind::FileKind;
use super::manifest::{FileRecord, FileState, Hash, Place};
use super::shard::{self, Builder, Shard};
use super::terms;
use super::words::Analyzer;
use crate::document::{self, Document};

/// The most text in a shard. It bounds the memory of one thread, and the work lost to a kill.
const MAX_SHARD_BYTES: u64 = 24 * MIB;

/// Less text than this is not worth a shard and a thread of its own.
const MIN_SHARD_BYTES: u64 = 2 * MIB;

/// Bounds the memory of indexing on a machine with many cores.
const MAX_THREADS: usize = 6;

/// A batch of files that has been indexed.
pub struct Built {
    /// By position in the view's listing.
    pub files: Vec<(usize, FileRecord)>,
    /// None if no file had any text.
    pub shard: Option<Shard>,
}

/// Indexes `files`, which are positions in the view's listing, and hands each batch to `accept`.
pub fn index_files(view: &View, files: &[usize], step: &Step, accept: impl FnMut(Built) + Send) {
    let _span = tracing::debug_span!("index_files", files = files.len()).entered();
    let batches = batches(files, &view.listing().files);
    let next_batch = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let accept = Mutex::new(accept);
    let report_file = || {
        let done = done.fetch_add(1, Ordering::Relaxed);
        if done.is_multiple_of(64) {
            step.update(format!("indexing file {} of {}", done + 1, files.len()));
        }
    };
    (0..batches.len().min(MAX_THREADS)).into_par_iter().for_each(|_| {
        while let Some(batch) = batches.get(next_batch.fetch_add(1, Ordering::Relaxed)) {
            let built = index_batch(view, batch, report_file);
            accept.lock()(built);
        }
    });
}

/// What a file counts as in a shard. Even a small one costs something, which bounds their number.
fn cost(file: &ListedFile) -> u64 {
    let least = MAX_SHARD_BYTES.div_ceil(shard::MAX_DOCUMENTS as u64);
    file.meta.size.clamp(least, document::max_bytes(&file.path))
}

fn batches<'a>(files: &'a [usize], listing: &[ListedFile]) -> Vec<&'a [usize]> {
    let total: u64 = files.iter().map(|&file| cost(&listing[file])).sum();
    let threads = rayon::current_num_threads().min(MAX_THREADS) as u64;
    let target = total.div_ceil(threads).clamp(MIN_SHARD_BYTES, MAX_SHARD_BYTES);
    let mut batches = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for (end, &file) in (1..).zip(files) {
        bytes += cost(&listing[file]);
        if bytes >= target || end == files.len() {
            batches.push(&files[start..end]);
            start = end;
            bytes = 0;
        }
    }
    batches
}

fn index_batch(view: &View, files: &[usize], on_file: impl Fn()) -> Built {
    let mut builder = Builder::default();
    let mut analyzer = Analyzer::new();
    let mut records = Vec::with_capacity(files.len());
    let mut all_words = 0;
    let mut all_cost = 0;
    for &position in files {
        let file = &view.listing().files[position];
        on_file();
        let (mut record, bytes) = read(view, file, None);
        if let Some(document) = bytes.and_then(|bytes| Document::new(&file.path, bytes)) {
            let terms::Summary { words, definitions } =
                terms::add(&document, &mut analyzer, &mut builder);
            let mut kind = FileKind::of(&file.path, &document.text);
            if kind == FileKind::Generated && view.is_in_dependency(&file.path) {
                kind = FileKind::of_dependency(&file.path, &document.text);
            }
            let document = builder.documents;
            record.state =
                FileState::Indexed(Place { shard: 0, document, words, definitions, kind });
            builder.documents += 1;
            all_words += u64::from(words);
            all_cost += cost(file);
        }
        records.push((position, record));
    }
    if builder.documents == 0 {
        return Built { files: records, shard: None };
    }
    let shard = builder.finish(all_words, all_cost < MAX_SHARD_BYTES / 4);
    for (_, record) in &mut records {
        if let FileState::Indexed(place) = &mut record.state {
            place.shard = shard.record.id;
        }
    }
    Built { files: records, shard: Some(shard) }
}

/// Returns the file's bytes, and the record that holds unless they turn out to be text.
pub fn read(
    view: &View,
    file: &ListedFile,
    earlier: Option<&FileRecord>,
) -> (FileRecord, Option<Vec<u8>>) {
    let is_settled = file.meta.was_settled_at(SystemTime::now());
    let mut stamp = is_settled.then(|| file.meta.stamp().to_le_bytes());
    let read = match view.open(&file.path) {
        Ok(Ok(opened)) => {
            // What is read may be another file than was listed, and that one may yet come back.
            stamp = stamp.filter(|_| opened.meta == file.meta);
            opened.read_again(document::max_bytes(&file.path), earlier.map(|it| it.content))
        }
        Ok(Err(_)) => return (unread(None, FileState::Secret), None),
        Err(error) => Err(error),
    };
    let error = match read {
        Ok((bytes, content)) => {
            return (FileRecord { stamp, content, state: FileState::Binary }, Some(bytes));
        }
        Err(error) => error,
    };
    // Only a file's size is sure to stay as it is for as long as its stamp does.
    let (stamp, state) = match error.kind() {
        io::ErrorKind::FileTooLarge if starts_as_text(view, file) => (stamp, FileState::TooLarge),
        io::ErrorKind::FileTooLarge => (stamp, FileState::Binary),
        io::ErrorKind::NotFound => (None, FileState::Vanished),
        _ => (None, FileState::Unreadable(error.to_string().into())),
    };
    (unread(stamp, state), None)
}

fn unread(stamp: Option<Hash>, state: FileState) -> FileRecord {
    let content = xxhash_rust::xxh3::xxh3_64(format!("\0{state:?}").as_bytes()).to_le_bytes();
    FileRecord { stamp, content, state }
}

fn starts_as_text(view: &View, file: &ListedFile) -> bool {
    matches!(view.open(&file.path), Ok(Ok(opened)) if matches!(opened.is_binary(), Ok(false)))
}
