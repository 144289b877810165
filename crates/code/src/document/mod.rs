//! A file's text as it is searched and outlined, and the files that are not worth reading.

mod notebook;

use std::ops::Range;

use proagent_base::storage::MIB;
use proagent_view::MAX_TEXT_BYTES;

use crate::paths::{has_extension, is_notebook, is_prose};

/// Dumps and tables of more than this would take most of the indexing time, and nobody writes them.
const MAX_DATA_BYTES: u64 = 2 * MIB;
const DATA_EXTENSIONS: &[&str] =
    &["csv", "dat", "geojson", "har", "json", "jsonl", "log", "map", "ndjson", "svg", "tsv", "xml"];

/// Nobody expects these to be searched, so they are neither opened nor reported as skipped.
const BINARY_EXTENSIONS: &[&str] = &[
    "7z", "a", "avi", "avif", "bmp", "bz2", "class", "db", "dll", "dylib", "eot", "exe", "gif",
    "gz", "ico", "jar", "jpeg", "jpg", "mo", "mov", "mp3", "mp4", "npy", "npz", "o", "ogg", "otf",
    "parquet", "pdf", "png", "psd", "pyc", "rlib", "so", "sqlite", "sqlite3", "tar", "tgz", "tif",
    "tiff", "ttf", "wasm", "wav", "webm", "webp", "whl", "woff", "woff2", "xz", "zip", "zst",
];

pub fn is_known_binary(path: &str) -> bool {
    has_extension(path, BINARY_EXTENSIONS)
}

/// Whether the file's format is one of dumps and tables, in which no code is kept.
pub fn is_bulk_data(path: &str) -> bool {
    has_extension(path, DATA_EXTENSIONS)
}

pub fn max_bytes(path: &str) -> u64 {
    if is_bulk_data(path) { MAX_DATA_BYTES } else { MAX_TEXT_BYTES }
}

pub struct Document<'a> {
    pub path: &'a str,
    /// What is searched. It has the same line numbers as the file.
    pub text: String,
    /// The lines of each cell, if this is a notebook.
    pub cells: Option<Vec<Range<usize>>>,
}

impl<'a> Document<'a> {
    /// Returns none for binary data.
    pub fn new(path: &'a str, bytes: Vec<u8>) -> Option<Self> {
        Some(Self::of_text(path, proagent_base::text::decode(bytes)?))
    }

    pub fn of_text(path: &'a str, text: String) -> Self {
        match is_notebook(path).then(|| notebook::sources(&text)).flatten() {
            Some((text, cells)) => Self { path, text, cells: Some(cells) },
            None => Self { path, text, cells: None },
        }
    }

    /// Much quicker than `str::lines`, and the text has no CRLF.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', self.text.as_bytes()).chain([self.text.len()]);
        ends.map(move |end| &self.text[std::mem::replace(&mut start, end + 1)..end])
    }

    pub fn is_prose(&self) -> bool {
        is_prose(self.path)
    }
}
