//! Reads a file for searching, and lists the terms that the index keeps of it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::shard::{Builder, Field};
use super::words::{Analyzer, each_fragment, each_word, name_term};
use super::{outline, role};
use crate::engine::view::{MAX_TEXT_BYTES, View};
use crate::storage::MIB;

/// Dumps and tables of more than this would take most of the indexing time, and nobody writes them.
const MAX_DATA_BYTES: u64 = 2 * MIB;
const DATA_EXTENSIONS: &[&str] =
    &["csv", "dat", "geojson", "har", "json", "jsonl", "log", "map", "ndjson", "svg", "tsv", "xml"];

/// How many of a file's names can be found from a part or a misspelling. A file with more is a table.
const MAX_FRAGMENTED_NAMES: usize = 1000;

/// Nobody expects these to be searched, so they are neither opened nor reported as skipped.
const BINARY_EXTENSIONS: &[&str] = &[
    "7z", "a", "avi", "avif", "bmp", "bz2", "class", "db", "dll", "dylib", "eot", "exe", "gif",
    "gz", "ico", "jar", "jpeg", "jpg", "mo", "mov", "mp3", "mp4", "npy", "npz", "o", "ogg", "otf",
    "parquet", "pdf", "png", "psd", "pyc", "rlib", "so", "sqlite", "sqlite3", "tar", "tgz", "tif",
    "tiff", "ttf", "wasm", "wav", "webm", "webp", "whl", "woff", "woff2", "xz", "zip", "zst",
];

/// What follows the last dot in a file's name.
pub fn extension(path: &str) -> &str {
    path.rsplit_once('.').map(|it| it.1).filter(|it| !it.contains('/')).unwrap_or_default()
}

pub fn is_notebook(path: &str) -> bool {
    extension(path).eq_ignore_ascii_case("ipynb")
}

pub fn is_known_binary(path: &str) -> bool {
    let extension = extension(path);
    BINARY_EXTENSIONS.iter().any(|binary| binary.eq_ignore_ascii_case(extension))
}

/// Whether the file's format is one of dumps and tables, in which no code is kept.
pub fn is_bulk_data(path: &str) -> bool {
    DATA_EXTENSIONS.iter().any(|data| data.eq_ignore_ascii_case(extension(path)))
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
        Some(Self::of_text(path, crate::text::decode(bytes)?))
    }

    /// A listed file as it is now. None if it has gone, or is not text.
    pub fn read(view: &View, path: &'a str) -> Option<Self> {
        Self::new(path, view.read(path, max_bytes(path)).ok()?)
    }

    pub fn of_text(path: &'a str, text: String) -> Self {
        match is_notebook(path).then(|| notebook_sources(&text)).flatten() {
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
        role::is_prose(self.path)
    }

    /// The index of each line that defines a name or is a heading, with that name or title.
    pub fn outline(&self) -> Vec<(usize, &str)> {
        if self.is_prose() {
            return crate::text::headings(&self.lines().collect::<Vec<_>>());
        }
        let lines = self.lines().enumerate();
        lines.filter_map(|(index, line)| Some((index, outline::definition(line)?))).collect()
    }

    /// Adds the terms to the builder's current document, and returns the length in words.
    pub fn index(&self, analyzer: &mut Analyzer, builder: &mut Builder) -> u32 {
        // Keyed by hash, because comparing the words themselves would take as long again.
        let mut counts =
            FxHashMap::with_capacity_and_hasher(self.text.len() / 40, Default::default());
        let mut length = 0;
        each_word(&self.text, |word| {
            counts.entry(xxh3_64(word.as_bytes())).or_insert((word, 0)).1 += 1;
            length += 1;
        });
        for (word, count) in counts.into_values() {
            analyzer.each_term(word, |term| builder.add(Field::Body, term, count));
        }

        if !self.is_prose() {
            self.index_definitions(builder);
        }
        let (folders, name) = self.path.rsplit_once('/').unwrap_or(("", self.path));
        for (field, text) in [(Field::Folder, folders), (Field::Name, subject(folders, name))] {
            each_word(text, |word| analyzer.each_term(word, |term| builder.add(field, term, 1)));
        }
        length
    }

    fn index_definitions(&self, builder: &mut Builder) {
        let mut fragments = FxHashSet::default();
        for (position, (_, name)) in self.outline().into_iter().enumerate() {
            builder.add(Field::Defines, name_term(name), 1);
            if position < MAX_FRAGMENTED_NAMES {
                each_fragment(name, |fragment| _ = fragments.insert(fragment));
            }
        }
        fragments.into_iter().for_each(|fragment| builder.add(Field::Defines, fragment, 1));
    }
}

/// What a file is named for: its stem or, where that only marks a module's entry, its folder.
pub fn subject<'a>(folders: &'a str, name: &'a str) -> &'a str {
    match name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()) {
        Some(stem) if is_entry_stem(stem) && !folders.is_empty() => {
            folders.rsplit('/').next().unwrap_or(folders)
        }
        stem => stem.unwrap_or(name),
    }
}

/// Whether a file's name, without its extension, only marks a module's entry.
pub fn is_entry_stem(stem: &str) -> bool {
    matches!(stem, "__init__" | "index" | "mod")
}

/// A notebook's text with all but the cells' sources blanked out, and the lines of each source.
fn notebook_sources(json: &str) -> Option<(String, Vec<Range<usize>>)> {
    #[derive(Deserialize)]
    struct Notebook<'a> {
        #[serde(borrow)]
        cells: Vec<Cell<'a>>,
    }
    #[derive(Deserialize)]
    struct Cell<'a> {
        #[serde(borrow)]
        source: &'a RawValue,
    }

    let (mut text, mut cells) = (String::new(), Vec::new());
    let (mut offset, mut line) = (0, 0);
    for cell in serde_json::from_str::<Notebook>(json).ok()?.cells {
        let source = cell.source.get();
        let pieces = serde_json::from_str(source).unwrap_or_else(|_| vec![cell.source]);
        let mut first = None;
        for piece in pieces {
            let start = piece.get().as_ptr().addr() - json.as_ptr().addr();
            let skipped = json[offset..start].matches('\n').count();
            text.push_str(&if skipped > 0 { "\n".repeat(skipped) } else { " ".into() });
            text.push_str(&serde_json::from_str::<String>(piece.get()).ok()?.replace('\n', " "));
            (offset, line) = (start, line + skipped);
            first.get_or_insert(line);
        }
        cells.extend(first.map(|first| first..line + 1));
    }
    Some((text, cells))
}
