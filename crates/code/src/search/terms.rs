//! Lists the terms that the index keeps of a file.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::shard::{Builder, Field};
use super::words::{Analyzer, each_fragment, each_searched_part, each_word, name_term};
use crate::document::Document;
use crate::{outline, paths};

/// How many of a file's names can be found from a part or a misspelling. A file with more is a table.
const MAX_FRAGMENTED_NAMES: usize = 1000;

/// The most distinct words that are counted at once. A larger table would not stay in the processor's cache.
const MAX_COUNTED_WORDS: usize = 3500;

/// What is known of a file once its terms are added.
pub struct Summary {
    pub words: u32,
    /// A hash of the names that it seems to define.
    pub definitions: u32,
}

/// How often each word stands. It is keyed by hash, because comparing the words would take as long again.
struct Counts<'a>(FxHashMap<u64, (&'a str, u32)>);

impl<'a> Counts<'a> {
    fn for_text(text: &str) -> Self {
        let capacity = (text.len() / 24).min(MAX_COUNTED_WORDS);
        Self(FxHashMap::with_capacity_and_hasher(capacity, Default::default()))
    }

    fn add(&mut self, word: &'a str, count: u32) {
        self.0.entry(xxh3_64(word.as_bytes())).or_insert((word, 0)).1 += count;
    }

    fn take(&mut self) -> impl Iterator<Item = (&'a str, u32)> {
        self.0.drain().map(|(_, counted)| counted)
    }
}

/// Adds the terms to the builder's current document.
pub fn add(document: &Document, analyzer: &mut Analyzer, builder: &mut Builder) -> Summary {
    let words = add_body(&document.text, analyzer, builder);
    let definitions = if document.is_prose() { 0 } else { add_definitions(document, builder) };
    let (folders, _) = paths::split(document.path);
    for (field, text) in [(Field::Folder, folders), (Field::Name, paths::subject(document.path))] {
        each_word(text, |word| analyzer.each_term(word, |term| builder.add(field, term, 1)));
    }
    Summary { words, definitions }
}

/// Returns the length in words. A file's names share most of their parts, so those are counted
/// too, and each is analysed once.
fn add_body<'a>(text: &'a str, analyzer: &mut Analyzer, builder: &mut Builder) -> u32 {
    let mut words = Counts::for_text(text);
    let mut parts = Counts::for_text(text);
    let mut add_words = |words: &mut Counts<'a>| {
        for (word, count) in words.take() {
            builder.add(Field::Body, analyzer.term(word), count);
            each_searched_part(word, |part| parts.add(part, count));
        }
    };
    let mut length = 0;
    each_word(text, |word| {
        length += 1;
        words.add(word, 1);
        if words.0.len() == MAX_COUNTED_WORDS {
            add_words(&mut words);
        }
    });
    add_words(&mut words);
    parts.take().for_each(|(part, count)| builder.add(Field::Body, analyzer.term(part), count));
    length
}

/// Returns a hash of the names.
fn add_definitions(document: &Document, builder: &mut Builder) -> u32 {
    let mut fragments = FxHashSet::default();
    let mut hash = 0u32;
    for (position, (_, name)) in outline::heads(document).into_iter().enumerate() {
        let term = name_term(name);
        builder.add(Field::Defines, term, 1);
        hash = hash.wrapping_add(term.0 as u32);
        if position < MAX_FRAGMENTED_NAMES {
            each_fragment(name, |fragment| _ = fragments.insert(fragment));
        }
    }
    fragments.into_iter().for_each(|fragment| builder.add(Field::Defines, fragment, 1));
    hash
}
