//! Turns text into terms, so that the words of a task meet those of contracts and file names.

use std::collections::{BTreeMap, HashMap};

use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::cache;

/// Words that say nothing. A project has too few contracts for rarity alone to show that.
const STOP_WORDS: &str = "a about add after all an and any are as at be been before but by can \
    change could did do does fix for from has have how i if in into is it its make me my need new \
    no not of on or our please should so that the their then there these this to us was we were \
    what when where which who why will with would you your";

/// How much of a word counts. The stemmer is slow on a long one, and matches copy it.
const MAX_WORD_LETTERS: usize = 100;

/// The length of a root. Words that begin alike are often forms of one word, in any language with
/// suffixes.
const ROOT_LETTERS: usize = 5;
const LATIN_ROOT_LETTERS: usize = 6;
const WEIGHT_OF_A_ROOT: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    stem: u32,
    root: Option<u32>,
}

/// How much a text says about each of its terms.
#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary(Vec<(u32, f32)>);

impl Vocabulary {
    pub fn new(terms: impl IntoIterator<Item = (Term, f32)>) -> Self {
        let mut weights = BTreeMap::new();
        for (term, weight) in terms {
            for key in std::iter::once(term.stem).chain(term.root) {
                *weights.entry(key).or_default() += weight;
            }
        }
        Self(weights.into_iter().collect())
    }

    pub fn weight(&self, term: Term) -> f32 {
        let find = |key| Some(self.0[self.0.binary_search_by_key(&key, |it| it.0).ok()?].1);
        find(term.stem)
            .or_else(|| Some(find(term.root?)?.min(3.0) * WEIGHT_OF_A_ROOT))
            .unwrap_or(0.0)
    }
}

pub struct Analyzer {
    stemmer: Stemmer,
    /// The term of each word seen so far, or none for a stop word.
    known: HashMap<String, Option<Term>>,
}

impl Analyzer {
    pub fn new() -> Self {
        let known = STOP_WORDS.split(' ').map(|word| (word.into(), None)).collect();
        Self { stemmer: Stemmer::new(Algorithm::English), known }
    }

    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        words(text).into_iter().filter_map(|word| self.term(word)).collect()
    }

    /// The term of a word from [`words`], or none for a stop word.
    pub fn term(&mut self, word: String) -> Option<Term> {
        *self.known.entry(word).or_insert_with_key(|word| {
            let letters = if word.is_ascii() { LATIN_ROOT_LETTERS } else { ROOT_LETTERS };
            let root: String = word.chars().take(letters).collect();
            let root = (root.chars().count() == letters).then(|| cache::key([&root, "*"]) as u32);
            Some(Term { stem: cache::key([self.stemmer.stem(word)]) as u32, root })
        })
    }
}

/// The words of `text`, in lower case and without accents. An identifier gives its parts, and a
/// script without spaces gives each pair of characters.
pub fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = if text.is_ascii() {
        text.chars().collect()
    } else {
        text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().collect()
    };
    let is_letter = |c: char| c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c);
    let belong_together = |a: &char, b: &char| {
        let starts_part = a.is_lowercase() && b.is_uppercase();
        is_letter(*a) && is_letter(*b) && is_unspaced(*a) == is_unspaced(*b) && !starts_part
    };
    let mut words = Vec::new();
    for run in letters.chunk_by(belong_together).filter(|run| is_letter(run[0])) {
        if is_unspaced(run[0]) {
            words.extend(run.windows(run.len().min(2)).map(String::from_iter));
        } else if run.len() > 1 {
            words.push(String::from_iter(run.iter().take(MAX_WORD_LETTERS)).to_lowercase());
        }
    }
    words
}

/// Chinese, Japanese and the South-East Asian scripts, and Korean, which joins particles on.
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff | 0x3400..=0x9fff
        | 0xac00..=0xd7af | 0x20000..=0x323af)
}
