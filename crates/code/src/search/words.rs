//! Splits text into words, and words into terms. Files and tasks go through the same code.

use frostem::{Algorithm, Stemmer};
use proagent_base::text::each_block;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::word_bounds::{is_unspaced, is_word_byte};

/// The longest word. Anything longer is a hash or encoded data, and not a name.
const MAX_WORD_BYTES: usize = 100;

/// The longest word that is stemmed. Nobody inflects a longer compound, and stemming is slow.
const MAX_STEMMED_BYTES: usize = 24;

/// The last letters of the suffixes that the stemmer removes.
const SUFFIX_ENDS: [u8; 12] = *b"cdegilmnrsty";

/// Common English words, which are dropped. Code has few, so they would look rare and telling.
const FILLER: &[&str] = &[
    "a", "about", "also", "am", "an", "and", "are", "as", "at", "be", "because", "been", "being",
    "but", "by", "can", "could", "did", "do", "does", "doesn", "don", "for", "from", "had", "has",
    "have", "here", "how", "i", "if", "in", "into", "is", "it", "its", "just", "like", "m", "me",
    "my", "not", "of", "on", "or", "our", "please", "s", "seems", "should", "so", "some", "t",
    "than", "thanks", "that", "the", "their", "them", "then", "there", "these", "they", "think",
    "this", "those", "to", "ve", "very", "was", "we", "were", "what", "when", "where", "which",
    "while", "who", "why", "will", "with", "would", "you", "your",
];

/// Calls `found` with each word. Text in a script without spaces gives each character and each
/// pair of characters instead.
pub fn each_word<'a>(text: &'a str, mut found: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let is_ascii = text.is_ascii();
    // These outlast a block: where the latest word starts, and how far encoded data is skipped.
    let mut start = 0;
    let mut end_of_data = 0;
    let mut previous = 0;
    each_block(bytes, is_word_byte, |offset, current| {
        // A bit for the first byte of each word, and one for the byte after each. They take turns,
        // beginning with an end if a word runs on from the block before.
        let after_word_byte = current << 1 | previous >> 63;
        let mut starts = current & !after_word_byte;
        let mut ends = !current & after_word_byte;
        let mut is_begun = previous >> 63 == 1;
        previous = current;
        while ends != 0 {
            if !is_begun {
                start = offset + take_lowest(&mut starts);
            }
            is_begun = false;
            let end = offset + take_lowest(&mut ends);
            if end <= end_of_data {
                continue;
            }
            let run = &text[start.max(end_of_data)..end];
            if !is_ascii && !run.is_ascii() {
                each_unicode_word(run, &mut found);
            } else if run.len() <= MAX_WORD_BYTES {
                found(run);
            } else {
                // The rest of a base64 run would otherwise pass for many short words.
                let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
                end_of_data = end + bytes[end..].iter().take_while(is_base64).count();
            }
        }
        if starts != 0 {
            start = offset + take_lowest(&mut starts);
        }
    });
}

/// Clears the lowest bit that is set, and returns its position.
fn take_lowest(bits: &mut u64) -> usize {
    let position = bits.trailing_zeros();
    *bits &= *bits - 1;
    position as usize
}

/// Like [`each_word`], for a run of word bytes that is not all ASCII.
fn each_unicode_word<'a>(run: &'a str, found: &mut impl FnMut(&'a str)) {
    let mut word_start = None;
    let mut previous_unspaced = None;
    for (at, c) in run.char_indices().chain([(run.len(), ' ')]) {
        let is_letter = c.is_alphanumeric() || c == '_' || is_combining_mark(c);
        if is_letter && !is_unspaced(c) {
            word_start.get_or_insert(at);
        } else if let Some(start) = word_start {
            word_start = None;
            if at - start <= MAX_WORD_BYTES {
                found(&run[start..at]);
            }
        }
        if is_letter && is_unspaced(c) {
            let end = at + c.len_utf8();
            found(&run[at..end]);
            if let Some(previous) = previous_unspaced.replace(at) {
                found(&run[previous..end]);
            }
        } else {
            previous_unspaced = None;
        }
    }
}

/// The parts of an identifier: `parseHTTPHeader_v2` has `parse`, `HTTP`, `Header` and `v2`.
pub fn parts(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().take_while(|&byte| byte == b'_').count()..];
        let bytes = rest.as_bytes();
        let starts_part = |&at: &usize| {
            let before_lower = || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            // `URLs` is one word, where `URLParser` is two.
            let is_plural =
                || bytes[at + 1] == b's' && !bytes.get(at + 2).is_some_and(u8::is_ascii_lowercase);
            bytes[at] == b'_'
                || bytes[at].is_ascii_uppercase()
                    && (bytes[at - 1].is_ascii_lowercase() || before_lower() && !is_plural())
        };
        let (part, after) = rest.split_at((1..bytes.len()).find(starts_part).unwrap_or(rest.len()));
        rest = after;
        (!part.is_empty()).then_some(part)
    })
}

/// Calls `found` with each part by which a compound can be found. A plain word has none.
pub fn each_searched_part<'a>(word: &'a str, found: impl FnMut(&'a str)) {
    let mut parts = parts(word);
    let (Some(first), Some(second)) = (parts.next(), parts.next()) else { return };
    [first, second].into_iter().chain(parts).filter(|part| part.len() > 1).for_each(found);
}

/// Whether a word is so common in English that it says nothing of a task.
pub fn is_filler(word: &str) -> bool {
    FILLER.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

/// A word, or a part of a name. The fields are those of `word` in the WIT package.
pub struct Word {
    pub text: String,
    pub stem: String,
    pub is_filler: bool,
}

/// The words of `text` in order, with each name taken apart.
pub fn split(text: &str) -> Vec<Word> {
    let stemmer = Stemmer::new(Algorithm::English);
    let mut words = Vec::new();
    each_word(text, |word| {
        for part in parts(word) {
            let mut stem = folded(part);
            if can_be_inflected(stem.as_bytes()) {
                stem = stemmer.stem(&stem).into();
            }
            words.push(Word { text: part.to_lowercase(), stem, is_filler: is_filler(part) });
        }
    });
    words
}

/// Whether stemming might change a folded word.
fn can_be_inflected(folded: &[u8]) -> bool {
    (4..=MAX_STEMMED_BYTES).contains(&folded.len())
        && folded.last().is_some_and(|last| SUFFIX_ENDS.contains(last))
        && folded.iter().all(u8::is_ascii_lowercase)
}

/// What is indexed and searched for: the hash of a word's normal form. Hashes are far quicker than
/// text to gather, sort and store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(pub u64);

/// Calls `use_folded` with `word` in lower case and without underscores or accents, so that
/// `settle_invoice`, `settleInvoice` and `SETTLE_INVOICE` come out the same.
fn with_folded<T>(word: &str, use_folded: impl FnOnce(&[u8]) -> T) -> T {
    if !word.is_ascii() || word.len() > MAX_WORD_BYTES {
        let kept = word.nfkd().filter(|c| !matches!(c, '_' | ' ' | '\u{300}'..='\u{36f}'));
        return use_folded(kept.flat_map(char::to_lowercase).collect::<String>().as_bytes());
    }
    let mut folded = [0; MAX_WORD_BYTES];
    let mut length = 0;
    for byte in word.bytes() {
        folded[length] = byte.to_ascii_lowercase();
        length += usize::from(byte != b'_');
    }
    use_folded(&folded[..length])
}

/// The term for a name, which is not stemmed: `Parser` and `parse` are different definitions.
pub fn name_term(name: &str) -> Term {
    with_folded(name, |folded| Term(xxh3_64(folded)))
}

/// Calls `found` with terms for short pieces of a name: from the start of each part, and at its end.
/// A name that is only begun, or has a slip in it, still shares some of them.
pub fn each_fragment(name: &str, mut found: impl FnMut(Term)) {
    const LENGTHS: [usize; 2] = [4, 8];
    /// Keeps these terms apart from those of whole names.
    const SEED: u64 = 1;
    with_folded(name, |folded| {
        let mut start = 0;
        let starts = parts(name).map(|part| {
            start += part.len();
            start - part.len()
        });
        for start in starts {
            let pieces = LENGTHS.iter().filter_map(|length| folded.get(start..start + length));
            pieces.for_each(|piece| found(Term(xxh3_64_with_seed(piece, SEED))));
        }
        let end = &folded[folded.len().saturating_sub(LENGTHS[0])..];
        found(Term(xxh3_64_with_seed(end, SEED + 1)));
    });
}

/// A name in lower case, without underscores or accents.
pub fn folded(name: &str) -> String {
    with_folded(name, |folded| String::from_utf8_lossy(folded).into_owned())
}

/// Turns words into terms, and remembers the stems that it has found.
pub struct Analyzer {
    stemmer: Stemmer,
    stems: FxHashMap<Term, Term>,
}

impl Default for Analyzer {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyzer {
    pub fn new() -> Self {
        Self { stemmer: Stemmer::new(Algorithm::English), stems: FxHashMap::default() }
    }

    /// Calls `found` with the term for the whole word and, for a compound, one for each part.
    pub fn each_term(&mut self, word: &str, mut found: impl FnMut(Term)) {
        found(self.term(word));
        each_searched_part(word, |part| found(self.term(part)));
    }

    /// The term for a whole word.
    pub fn term(&mut self, word: &str) -> Term {
        with_folded(word, |folded| {
            let term = Term(xxh3_64(folded));
            let stem =
                || Term(xxh3_64(self.stemmer.stem(&String::from_utf8_lossy(folded)).as_bytes()));
            if can_be_inflected(folded) {
                *self.stems.entry(term).or_insert_with(stem)
            } else {
                term
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<Term> {
        let mut analyzer = Analyzer::new();
        let mut terms = Vec::new();
        each_word(text, |word| analyzer.each_term(word, |term| terms.push(term)));
        terms
    }

    #[test]
    fn identifiers_are_split_at_case_and_underscores() {
        let split: Vec<_> = parts("__parseHTTPHeader_v2_URLs_Base64Encoder_X86").collect();
        assert_eq!(split, ["parse", "HTTP", "Header", "v2", "URLs", "Base64", "Encoder", "X86"]);
    }

    #[test]
    fn naming_styles_inflections_and_accents_meet() {
        assert_eq!(terms("settle_invoices"), terms("SettleInvoice"));
        assert_eq!(terms("squashed Cafe\u{301} ПРИВЕТ"), terms("squashing café привет"));
    }

    #[test]
    fn a_text_splits_into_parts_with_the_stems_of_the_index() {
        let words = split("The lateFees of Cafés");
        let found = Vec::from_iter(words.iter().map(|it| (&*it.text, &*it.stem, it.is_filler)));
        let expected = [
            ("the", "the", true),
            ("late", "late", false),
            ("fees", "fee", false),
            ("of", "of", true),
            ("cafés", "cafe", false),
        ];
        assert_eq!(found, expected);
        assert_eq!(terms("Cafés"), [name_term("cafe")]);
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        assert_eq!(terms("db连接。库"), ["db", "连", "接", "连接", "库"].map(name_term));
    }

    #[test]
    fn words_are_found_wherever_they_stand_in_a_long_text() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let pieces = ["a", "Z9", "_", "é", " ", ".", "\n\t", "0123456789abcdef"];
            let piece = |_| random.choice(pieces).unwrap();
            let text = String::from_iter((0..seed % 200).map(piece));
            let expected = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            let expected = Vec::from_iter(expected.filter(|it| !it.is_empty()));
            let mut found = Vec::new();
            each_word(&text, |word| found.push(word));
            if expected.iter().all(|word| word.len() <= MAX_WORD_BYTES) {
                assert_eq!(found, expected, "seed {seed}");
            }
        }
    }

    #[test]
    fn encoded_data_gives_no_words() {
        assert_eq!(
            terms(&format!("src=\"{}/abc+def\" alt", "Q".repeat(200))),
            ["src", "alt"].map(name_term)
        );
    }
}
