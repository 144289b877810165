//! Reads a task as plain text: what sort of text it is, its terms, and the names that it may be after.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::file_kind::FileKind;
use super::weights;
use super::words::{Analyzer, Term, each_word, folded, is_filler, name_term, parts};
use crate::word_bounds::is_unspaced;

/// The most terms that are taken from a task, and the most names. It bounds the work for a pasted
/// log, where what comes first matters most.
const MAX_TERMS: usize = 600;

/// The most words that are listed to say what matched.
const MAX_NAMED_TERMS: usize = 12;

/// The most words in a question. A longer task is a report.
const MAX_QUESTION_WORDS: usize = 30;

/// The longest task that can be a name.
const MAX_NAME_BYTES: usize = 200;

/// The marks that open and close a quotation.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”')];

/// Words that count for little, since people use them to ask about any code at all.
const VAGUE: &[&str] = &[
    "class",
    "code",
    "defined",
    "file",
    "function",
    "handled",
    "handles",
    "handling",
    "happens",
    "implement",
    "implementation",
    "implemented",
    "implements",
    "internally",
    "internals",
    "logic",
    "method",
    "support",
    "use",
    "used",
    "uses",
    "using",
    "work",
    "works",
];

type Wants = IndexMap<Term, QueryTerm, rustc_hash::FxBuildHasher>;

/// What sort of text a task is. The fields are those of `task` in the WIT package.
#[derive(Debug, PartialEq)]
pub struct Form<'a> {
    pub name: Option<&'a str>,
    pub quotation: Option<&'a str>,
    pub is_report: bool,
}

pub fn classify(text: &str) -> Form<'_> {
    let text = text.trim();
    Form {
        name: as_name(text),
        quotation: as_quotation(text),
        is_report: text.split_whitespace().nth(MAX_QUESTION_WORDS).is_some(),
    }
}

/// `text` without its decoration, if it is one name, however qualified.
fn as_name(text: &str) -> Option<&str> {
    let name = text.trim_matches('`').trim_end_matches("()");
    let is_identifier = |piece: &str| {
        let piece = piece.trim_end_matches(['?', '!']);
        piece.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c))
            && piece.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    let mut pieces =
        name.split("::").flat_map(|it| it.split("->")).flat_map(|it| it.split(['.', '#', '\\']));
    (name.len() <= MAX_NAME_BYTES && pieces.all(is_identifier)).then_some(name)
}

/// `text` without its quotes, if the first of them is closed only by the last.
fn as_quotation(text: &str) -> Option<&str> {
    let &(open, close) = QUOTES.iter().find(|(open, _)| text.starts_with(*open))?;
    let inner = text.strip_prefix(open)?.strip_suffix(close)?;
    let mut nested = 0_usize;
    for (at, mark) in inner.match_indices([open, close]) {
        let before = &inner[..at];
        let starts_word = inner[at + mark.len()..].starts_with(char::is_alphanumeric);
        let is_apostrophe = starts_word && before.ends_with(char::is_alphanumeric);
        if is_apostrophe || before.ends_with('\\') {
            continue;
        }
        if mark.starts_with(open) && (starts_word || before.ends_with(' ')) {
            nested += 1;
        } else {
            nested = nested.checked_sub(1)?;
        }
    }
    (nested == 0 && !inner.trim().is_empty()).then_some(inner)
}

/// What a task asks the search for.
#[derive(Default)]
pub struct Task {
    pub text: String,
    /// Terms to find in the text of files.
    pub terms: Wants,
    /// Names whose definitions may be wanted.
    pub names: Wants,
    /// What a file's name might shorten the task's words to.
    pub abbreviations: Wants,
    /// The kinds of file that the task asks for.
    pub kinds: Vec<FileKind>,
    /// How the words of `terms` begin.
    openings: FxHashSet<[u8; 2]>,
}

/// How much a task wants a term or a name.
pub struct QueryTerm {
    /// The task's own spelling, for saying what matched.
    pub spelling: String,
    strength: f32,
    count: u32,
    /// Whether it is only inferred, as two words joined are. A file loses nothing by lacking it.
    pub is_guess: bool,
}

impl QueryTerm {
    pub fn weight(&self) -> f32 {
        self.strength * (1.0 + weights::REPEAT * (self.count as f32).ln())
    }
}

/// Counts one more occurrence of `key` in the task.
fn note(wants: &mut Wants, key: Term, spelling: &str, strength: f32, is_guess: bool) {
    if let Some(query_term) = wants.get_mut(&key) {
        query_term.count += 1;
        query_term.strength = query_term.strength.max(strength);
        query_term.is_guess &= is_guess;
    } else if wants.len() < MAX_TERMS {
        wants.insert(key, QueryTerm { spelling: spelling.into(), strength, count: 1, is_guess });
    }
}

impl Task {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let mut words = Vec::new();
        each_word(text, |word| words.push(Word::new(text, word)));
        // A path or a qualified name counts as several words here, as each gives terms.
        let is_question = words.len() <= MAX_QUESTION_WORDS;
        // A lone character says little where the task also has pairs.
        if words.iter().any(|word| word.unspaced_characters() == 2) {
            words.retain(|word| word.unspaced_characters() != 1 || word.stands_alone());
        }
        if words.iter().any(|word| !word.is_filler()) {
            words.retain(|word| !word.is_filler());
        }

        let title_end = if is_question { 0 } else { text.find('\n').unwrap_or(0) };
        let mut task = Self::default();
        let mut analyzer = Analyzer::new();
        for (index, word) in words.iter().enumerate() {
            let emphasis = if word.before.len() < title_end { weights::TITLE } else { 1.0 };
            let is_vague = VAGUE.iter().any(|vague| vague.eq_ignore_ascii_case(word.text));
            let strength = if is_vague { emphasis * weights::VAGUE } else { emphasis };
            task.add_word(&mut analyzer, word, strength, words.len() == 1);
            if (is_question || emphasis > 1.0)
                && let Some(next) = words.get(index + 1)
            {
                task.add_joined(&mut analyzer, word, next, emphasis);
            }
            if is_question {
                task.add_abbreviations(&mut analyzer, word.text);
                task.kinds.extend(FileKind::named_by(&word.text.to_lowercase()));
            }
        }
        task.abbreviations.retain(|term, _| !task.terms.contains_key(term));
        task.text = text.into();
        task.openings = task.terms.values().map(|it| opening(&folded(&it.spelling))).collect();
        task
    }

    /// The indexes of the terms that a word of a file has.
    pub fn terms_in(&self, word: &str, analyzer: &mut Analyzer) -> Vec<usize> {
        let mut terms = Vec::new();
        // Stemming is slow, and leaves the opening of a word as it is.
        let may_match = |part: &str| self.openings.contains(&opening(part));
        if !word.is_ascii() || may_match(word) || parts(word).any(may_match) {
            analyzer.each_term(word, |term| terms.extend(self.terms.get_index_of(&term)));
        }
        terms
    }

    /// The task's own words for some of its terms, those with the highest `values` first.
    pub fn spell(&self, mut terms: Vec<usize>, values: &[f32]) -> Vec<String> {
        let is_joined = |term: usize| self.terms[term].is_guess;
        terms.sort_by(|&a, &b| {
            is_joined(b).cmp(&is_joined(a)).then(values[b].total_cmp(&values[a])).then(a.cmp(&b))
        });
        terms.dedup();
        let mut spellings: Vec<String> = Vec::new();
        for spelling in terms.into_iter().map(|term| &self.terms[term].spelling) {
            // Naming a compound already names its parts.
            let is_said =
                |said: &String| said.split([' ', '-']).flat_map(parts).any(|it| it == spelling);
            if !spellings.iter().any(is_said) && spellings.len() < MAX_NAMED_TERMS {
                spellings.push(spelling.clone());
            }
        }
        spellings
    }

    fn add_word(
        &mut self,
        analyzer: &mut Analyzer,
        word: &Word,
        emphasis: f32,
        is_whole_task: bool,
    ) {
        note(&mut self.terms, analyzer.term(word.text), word.text, emphasis, false);
        if word.is_compound() {
            let is_telling = |part: &&str| part.len() > 1 && !is_filler(part);
            for part in parts(word.text).filter(is_telling) {
                note(&mut self.terms, analyzer.term(part), part, emphasis * weights::PART, false);
            }
        }
        let certainty =
            if is_whole_task || word.looks_like_code() { 1.0 } else { weights::PLAIN_NAME };
        note(&mut self.names, name_term(word.text), word.text, emphasis * certainty, true);
    }

    /// Adds what `word` may be shortened to: `auth` for `authentication`, and `ws` for `WebSocket`.
    fn add_abbreviations(&mut self, analyzer: &mut Analyzer, word: &str) {
        let initials: String = parts(word).filter_map(|part| part.chars().next()).collect();
        let starts = parts(word)
            .filter(|part| part.is_ascii())
            .flat_map(|part| (3..part.len().min(8)).map(|end| &part[..end]));
        for short in starts.chain([initials.as_str()]).filter(|short| short.chars().count() > 1) {
            note(&mut self.abbreviations, analyzer.term(short), word, 1.0, true);
        }
    }

    /// Adds two neighbours as one word. People write `query set` or `query-set` for `QuerySet`.
    fn add_joined(&mut self, analyzer: &mut Analyzer, word: &Word, next: &Word, emphasis: f32) {
        if word.after.len() == next.after.len() + next.text.len() + 1
            && word.after.starts_with([' ', '-'])
        {
            let joined = [word.text, next.text].concat();
            let spelling = [word.text, &word.after[..1], next.text].concat();
            let strength = emphasis * weights::JOINED;
            note(&mut self.terms, analyzer.term(&joined), &spelling, strength, true);
            note(&mut self.names, name_term(&joined), &spelling, strength, true);
        }
    }
}

/// The first two letters of a word, in lower case. `y` counts as `i`, as "dying" comes from "die".
fn opening(word: &str) -> [u8; 2] {
    let mut letters = word.bytes().filter(|byte| !b"_ -".contains(byte));
    let mut next = || letters.next().unwrap_or_default().to_ascii_lowercase();
    [next(), next()].map(|letter| if letter == b'y' { b'i' } else { letter })
}

/// A word of the task, with all the text on either side of it.
struct Word<'a> {
    before: &'a str,
    text: &'a str,
    after: &'a str,
}

impl<'a> Word<'a> {
    /// `word` is a slice of `text`.
    fn new(text: &'a str, word: &'a str) -> Self {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Self { before: &text[..start], text: word, after: &text[start + word.len()..] }
    }

    fn is_compound(&self) -> bool {
        parts(self.text).nth(1).is_some()
    }

    fn is_marked_as_code(&self) -> bool {
        self.before.ends_with(['.', '`', ':'])
            || self.after.starts_with(['(', '`'])
            || self.after.starts_with("::")
    }

    fn looks_like_code(&self) -> bool {
        let is_mid_sentence = self.before.trim_end_matches(' ').ends_with(char::is_alphanumeric);
        let is_proper_name = is_mid_sentence && self.text.starts_with(char::is_uppercase);
        self.is_compound() || self.text.contains('_') || self.is_marked_as_code() || is_proper_name
    }

    fn is_filler(&self) -> bool {
        is_filler(self.text) && !self.is_marked_as_code()
            || self.text.bytes().all(|byte| byte == b'_')
    }

    fn unspaced_characters(&self) -> usize {
        self.text.chars().filter(|&c| is_unspaced(c)).count()
    }

    fn stands_alone(&self) -> bool {
        !self.before.ends_with(is_unspaced) && !self.after.starts_with(is_unspaced)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_without_its_decoration() {
        assert_eq!(classify(" `Charge.settle()`\n").name, Some("Charge.settle"));
        for name in ["a::b", "Shop\\Cart", "$this->total", "Cart#empty?", "größe"] {
            assert_eq!(classify(name).name, Some(name));
        }
        for text in ["", "late fee", "src/pay.py", "1.2", "--flag", "a..b"] {
            assert_eq!(classify(text).name, None, "{text}");
        }
    }

    #[test]
    fn a_quotation_runs_from_the_first_mark_to_the_last() {
        for inner in ["card declined", r#"no key "id" here"#, r#"a\" b"#, "it's late"] {
            assert_eq!(classify(&format!("\"{inner}\"")).quotation, Some(inner));
        }
        assert_eq!(classify("'can't pay'").quotation, Some("can't pay"));
        assert_eq!(classify("“card declined”").quotation, Some("card declined"));
        for text in [r#""a" and "b""#, r#""a: " or "b""#, "`a`, `b`", "“a” “b”", "\"", "''", "a"]
        {
            assert_eq!(classify(text).quotation, None, "{text}");
        }
    }

    #[test]
    fn a_report_has_more_words_than_a_question() {
        assert!(!classify(&"word ".repeat(30)).is_report);
        assert!(classify(&"word ".repeat(31)).is_report);
    }
}
