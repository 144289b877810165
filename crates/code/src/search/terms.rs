//! Lists the terms that the index keeps of a file.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::shard::{Builder, Field};
use super::words::{Analyzer, each_fragment, each_word, name_term};
use crate::document::Document;
use crate::{outline, paths};

/// How many of a file's names can be found from a part or a misspelling. A file with more is a table.
const MAX_FRAGMENTED_NAMES: usize = 1000;

/// Adds the terms to the builder's current document, and returns the length in words.
pub fn add(document: &Document, analyzer: &mut Analyzer, builder: &mut Builder) -> u32 {
    // Keyed by hash, because comparing the words themselves would take as long again.
    let mut counts =
        FxHashMap::with_capacity_and_hasher(document.text.len() / 40, Default::default());
    let mut length = 0;
    each_word(&document.text, |word| {
        counts.entry(xxh3_64(word.as_bytes())).or_insert((word, 0)).1 += 1;
        length += 1;
    });
    for (word, count) in counts.into_values() {
        analyzer.each_term(word, |term| builder.add(Field::Body, term, count));
    }

    if !document.is_prose() {
        add_definitions(document, builder);
    }
    let (folders, _) = paths::split(document.path);
    for (field, text) in [(Field::Folder, folders), (Field::Name, paths::subject(document.path))] {
        each_word(text, |word| analyzer.each_term(word, |term| builder.add(field, term, 1)));
    }
    length
}

fn add_definitions(document: &Document, builder: &mut Builder) {
    let mut fragments = FxHashSet::default();
    for (position, (_, name)) in outline::heads(document).into_iter().enumerate() {
        builder.add(Field::Defines, name_term(name), 1);
        if position < MAX_FRAGMENTED_NAMES {
            each_fragment(name, |fragment| _ = fragments.insert(fragment));
        }
    }
    fragments.into_iter().for_each(|fragment| builder.add(Field::Defines, fragment, 1));
}
