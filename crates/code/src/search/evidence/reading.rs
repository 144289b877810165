//! Reads one file into passages, with the plain facts about each that ranking needs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cut::{self, MIN_BLOCK_LINES};
use super::wanted::{PHRASE_WORDS, Phrase, Wanted};
use crate::document::Document;
use crate::outline::{Block, LineKind, Structure, definition, is_container};
use crate::search::words::{Analyzer, Term, each_word, name_term, parts};

/// Words that begin a branch. Most faults are in one.
const BRANCHES: [&str; 12] = [
    "if", "elif", "else", "elsif", "for", "while", "match", "switch", "case", "catch", "except",
    "unless",
];

/// What a passage costs besides its text, as its heading does.
pub const OVERHEAD_BYTES: usize = 60;

pub struct FileReading {
    /// The indexes of the task's terms that its path has.
    pub in_path: Vec<usize>,
    pub line_count: usize,
    pub passages: Vec<Passage>,
    pub units: Vec<Unit>,
}

/// A function, a constant, a class or a section.
pub struct Unit {
    pub name: String,
    pub term: Term,
    pub lines: Range<usize>,
    /// False for a section, and for a block that only adds to a type.
    pub is_definition: bool,
    /// The task's terms that are parts of its name, and how many parts that has.
    pub matched_parts: Vec<usize>,
    pub all_parts: usize,
}

#[derive(Default)]
pub struct Passage {
    pub lines: Range<usize>,
    pub bytes: usize,
    pub words: usize,
    /// The task's terms in it, each as its index and its line, in the order of the text.
    pub matches: Vec<(usize, usize)>,
    /// The same indexes, each once and with how often it stands.
    pub counts: Vec<(usize, f32)>,
    /// The task's phrases that stand in it, each once.
    pub phrases: Vec<Phrase>,
    /// The names in its code, each once.
    pub names: Vec<Term>,
    pub calls: usize,
    pub comment_lines: usize,
    pub import_lines: usize,
    pub code_lines: usize,
    pub branches: usize,
    /// Positions among the file's units.
    pub function: Option<usize>,
    pub class: Option<usize>,
    /// Whether it is in a module of tests within a source file.
    pub is_test: bool,
    /// Whether it is only imports, or the licence at the top of a file.
    pub is_boilerplate: bool,
    /// A hash of its words, which is the same for a copy of it.
    pub fingerprint: u64,
}

/// What is known of one word of a file.
struct Word {
    name: Term,
    /// Indexes into the task's terms.
    terms: Vec<usize>,
    /// Whether any of the task's phrases ends with it. Few words do, which spares most a look-up.
    ends_phrase: bool,
}

pub fn read(document: &Document, wanted: &Wanted, analyzer: &mut Analyzer) -> FileReading {
    let structure = Structure::of(document);
    let cells = document.cells.iter().flatten().flat_map(|cell| [cell.start, cell.end]);
    let ranges = cut::passages(&structure, cells);
    let Structure { lines, kinds, blocks } = structure;
    let is_container: Vec<bool> =
        blocks.iter().map(|it| is_container(lines[it.head], it.name)).collect();

    let mut known: FxHashMap<&str, Word> = FxHashMap::default();
    let mut passages = Vec::with_capacity(ranges.len());
    for range in ranges {
        let mut passage = Passage { lines: range.clone(), ..Passage::default() };
        let mut phrase: Phrase = [Term(0); PHRASE_WORDS];
        for at in range {
            let line = lines[at];
            let is_code = kinds[at] == LineKind::Code;
            passage.count_line(line, kinds[at]);
            each_word(line, |text| {
                let word = known.entry(text).or_insert_with(|| Word::new(text, wanted, analyzer));
                passage.words += 1;
                passage.fingerprint = passage.fingerprint.rotate_left(7) ^ word.name.0;
                passage.matches.extend(word.terms.iter().map(|&term| (term, at)));
                let end = text.as_ptr().addr() - line.as_ptr().addr() + text.len();
                if is_code {
                    passage.names.push(word.name);
                    passage.calls += usize::from(line.as_bytes().get(end) == Some(&b'('));
                }
                phrase = [phrase[1], phrase[2], word.name];
                if word.ends_phrase && wanted.phrases.contains(&phrase) {
                    passage.phrases.push(phrase);
                }
            });
        }
        passage.names.sort_unstable_by_key(|it| it.0);
        passage.names.dedup();
        passage.phrases.sort_unstable_by_key(|phrase| phrase.map(|term| term.0));
        passage.phrases.dedup();
        passage.count_matches();
        passage.is_boilerplate = passage.code_lines == 0
            && (passage.import_lines > 0 || is_licence(&lines, &passage.lines));
        passage.place_in(&blocks, &is_container, &kinds);
        passages.push(passage);
    }
    let is_code = !document.is_prose();
    let unit = |block: &Block| {
        let is_definition = is_code && definition(lines[block.head]).is_some();
        Unit::new(block, is_definition, wanted, analyzer)
    };
    let units = blocks.iter().map(unit).collect();
    let mut in_path = Vec::new();
    each_word(document.path, |word| {
        analyzer.each_term(word, |term| in_path.extend(wanted.task.terms.get_index_of(&term)));
    });
    FileReading { in_path, line_count: lines.len(), passages, units }
}

fn is_licence(lines: &[&str], passage: &Range<usize>) -> bool {
    /// The longest usual licence ends before this line.
    const LAST_LINE: usize = 40;
    let is_legal = |line: &&str| {
        let line = line.to_ascii_lowercase();
        ["copyright", "license", "licence", "warranties"].iter().any(|word| line.contains(word))
    };
    passage.end <= LAST_LINE && lines[passage.clone()].iter().any(is_legal)
}

impl Word {
    fn new(text: &str, wanted: &Wanted, analyzer: &mut Analyzer) -> Self {
        let name = name_term(text);
        let terms = wanted.task.terms_in(text, analyzer);
        Self { name, terms, ends_phrase: wanted.phrase_ends.contains(&name) }
    }
}

impl Unit {
    fn new(block: &Block, is_definition: bool, wanted: &Wanted, analyzer: &mut Analyzer) -> Self {
        let mut matched_parts = Vec::new();
        let mut all_parts = 0;
        each_word(block.name, |word| {
            for part in parts(word) {
                all_parts += 1;
                matched_parts.extend(wanted.task.terms.get_index_of(&analyzer.term(part)));
            }
        });
        let name = block.name.into();
        let term = name_term(block.name);
        Self { name, term, lines: block.head..block.end, is_definition, matched_parts, all_parts }
    }
}

impl Passage {
    fn count_line(&mut self, line: &str, kind: LineKind) {
        self.bytes += line.len() + 1;
        match kind {
            LineKind::Blank => {}
            LineKind::Comment => self.comment_lines += 1,
            LineKind::Import => self.import_lines += 1,
            LineKind::Code => {
                let code = line.trim_start_matches([' ', '\t', '}']);
                let first = code.split([' ', '(', ':']).next().unwrap_or_default();
                self.branches += usize::from(BRANCHES.contains(&first));
                self.code_lines += 1;
            }
        }
    }

    fn count_matches(&mut self) {
        let mut terms: Vec<usize> = self.matches.iter().map(|(term, _)| *term).collect();
        terms.sort_unstable();
        self.counts =
            terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect();
    }

    /// Finds the function and the class that it is in. A comment goes with the code below it.
    fn place_in(&mut self, blocks: &[Block], is_container: &[bool], kinds: &[LineKind]) {
        /// Bounds the search where definitions are nested without end.
        const MAX_DEPTH: usize = 50;
        let is_code = |&at: &usize| kinds[at] == LineKind::Code;
        let last_code = self.lines.clone().rfind(is_code);
        let below = || (self.lines.end..kinds.len()).take(MAX_DEPTH).find(is_code);
        let Some(line) = last_code.or_else(below) else { return };
        let latest = blocks.partition_point(|block| block.head <= line).checked_sub(1);
        for position in std::iter::successors(latest, |&it| blocks[it].parent).take(MAX_DEPTH) {
            let block = &blocks[position];
            if line >= block.end || block.end - block.head < MIN_BLOCK_LINES {
                continue;
            }
            let slot = if is_container[position] { &mut self.class } else { &mut self.function };
            slot.get_or_insert(position);
            self.is_test |= is_container[position] && matches!(block.name, "tests" | "test");
        }
    }
}
