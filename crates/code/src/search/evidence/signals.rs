//! Measures each passage against the task. `weights.rs` says what each signal is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::{OVERHEAD_BYTES, Passage, Unit};
use super::scored::{File, Scored, neighbours};
use super::wanted::{Phrase, Wanted};
use super::weights::Signal;
use crate::paths::subject;
use crate::search::bm25::rarity;
use crate::search::citations::Citation;
use crate::search::file_kind::FileKind;
use crate::search::rank::Ranking;
use crate::search::words::{Analyzer, each_word, parts};

/// BM25's `k1` and `b`, and the words of a usual passage.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.5;
const USUAL_WORDS: f32 = 80.0;

/// A passage this many lines from a cited one has half of that signal.
const CITED_REACH: f32 = 20.0;

/// A citation that is less sure than this may be of another project's file.
const MIN_CERTAINTY: f32 = 0.3;

/// Folders at the top that hold what builds a project, and is no part of it.
const TOOL_FOLDERS: [&str; 5] = ["ci/", "devscripts/", "script/", "scripts/", "tools/"];
const DECLARATION_ENDINGS: [&str; 5] = [".d.ts", ".d.mts", ".d.cts", ".pyi", ".flow"];

/// These are divided by their largest value, so that a long task counts no more than a short one.
const SCALED: [Signal; 4] =
    [Signal::Words, Signal::QuotedWords, Signal::ClassName, Signal::NamedFunction];

struct Measurer<'a> {
    wanted: &'a Wanted<'a>,
    ranking: &'a Ranking,
    citations: &'a [Citation],
    /// For each of the task's terms, its weight times its rarity among the passages.
    values: Vec<f32>,
    /// The value of all the title's terms that any passage has.
    title_value: f32,
    /// How many passages have each phrase.
    phrase_holders: FxHashMap<Phrase, f32>,
}

/// Each passage of `files`, in order, with its first score.
pub fn measure<'a>(
    files: &'a [File],
    wanted: &Wanted,
    ranking: &Ranking,
    citations: &[Citation],
) -> Vec<Scored<'a>> {
    let of_file = |file: &'a File| file.reading.passages.iter().map(|it| Scored::new(file, it));
    let mut all: Vec<Scored> = files.iter().flat_map(of_file).collect();
    let measurer = Measurer::new(&all, wanted, ranking, citations);
    let mut analyzer = Analyzer::new();
    for of_file in all.chunk_by_mut(Scored::is_beside) {
        measurer.measure_file(of_file, &mut analyzer);
        measurer.measure_title(of_file);
        for it in of_file {
            measurer.measure_words(it);
            measure_code(it);
        }
    }
    for signal in SCALED {
        let largest = all.iter().map(|it| it.get(signal)).fold(f32::EPSILON, f32::max);
        all.iter_mut().for_each(|it| it.set(signal, it.get(signal) / largest));
    }
    for of_file in all.chunk_by_mut(Scored::is_beside) {
        let words: Vec<f32> = of_file.iter().map(|it| it.get(Signal::Words)).collect();
        for (position, it) in of_file.iter_mut().enumerate() {
            it.set(Signal::LogWords, (words[position] + 0.05).ln());
            it.set(Signal::WordsBeside, neighbours(&words, position).iter().sum::<f32>() / 2.0);
            it.add_up();
        }
    }
    all
}

impl<'a> Measurer<'a> {
    fn new(
        all: &[Scored],
        wanted: &'a Wanted,
        ranking: &'a Ranking,
        citations: &'a [Citation],
    ) -> Self {
        let mut holders = vec![0; wanted.terms.len()];
        let mut phrase_holders = FxHashMap::default();
        for Scored { passage, .. } in all {
            passage.counts.iter().for_each(|(term, _)| holders[*term] += 1);
            passage.phrases.iter().for_each(|it| *phrase_holders.entry(*it).or_default() += 1.0);
        }
        let value = |term: usize| wanted.terms[term].weight * rarity(holders[term], all.len());
        let in_title =
            (0..holders.len()).filter(|&it| wanted.terms[it].is_in_title && holders[it] > 0);
        let title_value = in_title.map(value).sum::<f32>().max(f32::EPSILON);
        let values = (0..holders.len()).map(value).collect();
        Self { wanted, ranking, citations, values, title_value, phrase_holders }
    }

    /// What holds for a whole file, and how near each passage is to a line that the task cites.
    fn measure_file(&self, passages: &mut [Scored], analyzer: &mut Analyzer) {
        let File { candidate, reading } = passages[0].file;
        let path = &candidate.path;
        let best = &self.ranking.candidates[0];
        let task = self.wanted.task;
        let mut in_title = 0;
        let mut all_parts = 0;
        each_word(subject(path), |word| {
            for term in parts(word).map(|part| task.terms.get_index_of(&analyzer.term(part))) {
                all_parts += 1;
                in_title += usize::from(term.is_some_and(|it| self.wanted.terms[it].is_in_title));
            }
        });
        let cited: Vec<&Citation> = self.citations.iter().filter(|it| it.path == *path).collect();
        let kind =
            if task.kinds.contains(&candidate.kind) { FileKind::Source } else { candidate.kind };
        let is_tooling =
            path.starts_with('.') || TOOL_FOLDERS.iter().any(|it| path.starts_with(it));
        let measures = [
            (
                Signal::LogFileScore,
                (candidate.score * candidate.prior / (best.score * best.prior)).ln(),
            ),
            (Signal::LogFileLines, (reading.line_count as f32).ln()),
            (Signal::FileNameInTitle, share(in_title, all_parts)),
            (Signal::CitedFile, cited.iter().map(|it| it.certainty).fold(0.0, f32::max)),
            (Signal::Example, flag(kind == FileKind::Example)),
            (Signal::Prose, flag(matches!(kind, FileKind::Prose | FileKind::Changes))),
            (Signal::Data, flag(kind == FileKind::Data)),
            (Signal::Generated, flag(kind == FileKind::Generated)),
            (Signal::Tooling, flag(is_tooling && !task.kinds.contains(&candidate.kind))),
            (Signal::Declarations, flag(DECLARATION_ENDINGS.iter().any(|it| path.ends_with(it)))),
        ];
        for it in passages {
            measures.iter().for_each(|&(signal, measure)| it.set(signal, measure));
            let is_inline_test = it.passage.is_test && !task.kinds.contains(&FileKind::Test);
            it.set(Signal::Test, flag(kind == FileKind::Test || is_inline_test));
            let sure = cited.iter().filter(|citation| citation.certainty > MIN_CERTAINTY);
            let nearness = sure.filter_map(|citation| Some(nearness(it.passage, citation.lines?)));
            it.set(Signal::NearCitedLine, nearness.fold(0.0, f32::max));
        }
    }

    /// How much of the title each passage accounts for, and how much its whole function does. The
    /// names around a passage count as its own words.
    fn measure_title(&self, passages: &mut [Scored]) {
        let file = passages[0].file;
        let coverage = |terms: &mut dyn Iterator<Item = usize>| {
            let all = terms.chain(file.reading.in_path.iter().copied());
            let distinct: FxHashSet<usize> =
                all.filter(|&it| self.wanted.terms[it].is_in_title).collect();
            (distinct.into_iter().map(|term| self.values[term]).sum::<f32>() / self.title_value)
                .min(1.0)
        };
        let mut by_function: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for Scored { passage, .. } in passages.iter() {
            if let Some(function) = passage.function {
                by_function
                    .entry(function)
                    .or_default()
                    .extend(passage.counts.iter().map(|it| it.0));
            }
        }
        let by_function: FxHashMap<usize, f32> = by_function
            .into_iter()
            .map(|(it, terms)| (it, coverage(&mut terms.into_iter())))
            .collect();
        for it in passages {
            let own = coverage(&mut it.terms().into_iter());
            it.set(Signal::Title, own);
            it.set(Signal::TitleInFunction, it.passage.function.map_or(own, |it| by_function[&it]));
        }
    }

    fn measure_words(&self, it: &mut Scored) {
        let passage = it.passage;
        let damping = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * passage.words as f32 / USUAL_WORDS;
        let gain = |&(term, count): &(usize, f32)| {
            self.values[term] * count * (SATURATION + 1.0) / (count + SATURATION * damping)
        };
        let quoted = passage.counts.iter().filter(|(term, _)| self.wanted.terms[*term].is_quoted);
        it.set(Signal::Words, passage.counts.iter().map(gain).sum());
        it.set(Signal::QuotedWords, quoted.map(gain).sum());
        let phrases: f32 = passage.phrases.iter().map(|it| 1.0 / self.phrase_holders[it]).sum();
        it.set(Signal::Phrases, phrases.ln_1p());

        if let Some(Unit { term, matched_parts, all_parts, .. }) = it.function() {
            let named = self.wanted.task.names.get_index_of(term);
            it.set(Signal::FunctionName, share(matched_parts.len(), *all_parts));
            it.set(Signal::NamedFunction, named.map_or(0.0, |name| self.ranking.name_values[name]));
        }
        if let Some(class) = it.class() {
            it.set(Signal::ClassName, class.matched_parts.iter().map(|it| self.values[*it]).sum());
        }
    }
}

/// What a passage is made of, whatever the task.
fn measure_code(it: &mut Scored) {
    let &Passage { comment_lines, import_lines, code_lines, branches, calls, bytes, .. } =
        it.passage;
    let lines = comment_lines + import_lines + code_lines;
    it.set(Signal::Comments, share(comment_lines, lines));
    it.set(Signal::Imports, share(import_lines, lines));
    it.set(Signal::Branches, share(branches.min(3), 3));
    it.set(Signal::LogCalls, (calls.min(10) as f32).ln_1p());
    it.set(Signal::LogCodeLines, (code_lines as f32).ln_1p());
    it.set(Signal::LogBytes, ((bytes.min(1500) + OVERHEAD_BYTES) as f32).ln());
}

/// 1 for a passage that holds any of the lines `first` to `last`, and less the further away it is.
fn nearness(passage: &Passage, [first, last]: [u32; 2]) -> f32 {
    let below = (first as usize).saturating_sub(passage.lines.end);
    let above = (passage.lines.start + 1).saturating_sub(last as usize);
    1.0 / (1.0 + below.max(above) as f32 / CITED_REACH)
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}
