//! Leads from a place in the code that runs to the line that its author wrote, through the source map
//! of a TypeScript module or the one that a JavaScript file names.

use std::cell::RefCell;
use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use oxc_sourcemap::{SourceMap, Token};

use crate::reuse::journal::Purpose;
use crate::reuse::observed;
use crate::text::decode_source;
use crate::vfs;

const MARK: &str = "//# sourceMappingURL=";

/// A larger map would take too much of the adapter's memory.
const MAX_MAP_BYTES: u64 = 32 << 20;

/// A file, and a line and a column in it, counted from 1.
pub type Place = (String, u32, u32);

struct Map {
    /// Absolute paths.
    sources: Vec<String>,
    tokens: Vec<Token>,
}

thread_local! {
    /// The loaded files that have a map. None stands for one that has not been needed yet.
    static MAPS: RefCell<BTreeMap<String, Option<Map>>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn note_map(path: &str, map: &SourceMap) {
    let map = Map { sources: vec![path.into()], tokens: map.get_tokens().collect() };
    MAPS.with_borrow_mut(|maps| maps.insert(path.into(), Some(map)));
}

/// Notes whether a JavaScript file names a map, which is read only when a place needs it.
pub fn note_source(path: &str, source: &str) {
    MAPS.with_borrow_mut(|maps| match map_url(source) {
        Some(_) => maps.insert(path.into(), None),
        None => maps.remove(path),
    });
}

/// None if the file has no map, or the map has nothing for that line.
pub fn original(path: &str, line: u32, column: u32) -> Option<Place> {
    MAPS.with_borrow_mut(|maps| {
        let unusable = || Map { sources: Vec::new(), tokens: Vec::new() };
        let map = maps.get_mut(path)?.get_or_insert_with(|| load(path).unwrap_or_else(unusable));
        let (line, column) = (line.checked_sub(1)?, column.saturating_sub(1));
        let of_line = &map.tokens[map.tokens.partition_point(|it| it.get_dst_line() < line)..];
        let of_line = &of_line[..of_line.partition_point(|it| it.get_dst_line() == line)];
        let before = of_line.partition_point(|it| it.get_dst_col() <= column);
        let token = of_line.get(before.saturating_sub(1))?;
        let source = map.sources.get(token.get_source_id()? as usize)?;
        Some((source.clone(), token.get_src_line() + 1, token.get_src_col() + 1))
    })
}

fn map_url(source: &str) -> Option<&str> {
    source.trim_end().rsplit('\n').next()?.trim_start().strip_prefix(MARK)
}

fn load(path: &str) -> Option<Map> {
    let read = |path: &str| {
        let is_too_large = vfs::stat(path, true).is_ok_and(|stat| stat.size > MAX_MAP_BYTES);
        if is_too_large { None } else { observed::read(path, Purpose::Code).ok() }
    };
    let source = decode_source(read(path)?);
    let url = map_url(&source)?;
    let (location, json) = match url.split_once(";base64,").filter(|_| url.starts_with("data:")) {
        Some((_, data)) => {
            (path.to_owned(), BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('=')).ok()?)
        }
        None => (beside(path, url), read(&beside(path, url))?),
    };
    let json = decode_source(json);
    let map = SourceMap::from_json_string(&json).ok()?;
    let root = map.get_source_root().filter(|root| !root.is_empty()).unwrap_or(".");
    let sources = map.get_sources().map(|source| beside(&location, &format!("{root}/{source}")));
    Some(Map { sources: sources.collect(), tokens: map.get_tokens().collect() })
}

fn beside(file: &str, relative: &str) -> String {
    vfs::normalize(&format!("{file}/../{relative}"))
}
