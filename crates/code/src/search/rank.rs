//! Ranks whole files: BM25 over the text, plus credit for what a file defines and is called.

use proagent_view::{Scopes, View};
use rayon::prelude::*;

use super::bm25::saturated;
use super::corpus::{Corpus, Postings};
use super::file_kind::FileKind;
use super::shard::{Damaged, Field};
use super::task::{QueryTerm, Task};
use super::words::Term;
use super::{citations, weights};

/// How far one occurrence covers a term. Many, or a definition, cover it fully.
pub const SINGLE_MENTION: f32 = 0.75;

const TERM_FIELDS: [Field; 3] = [Field::Body, Field::Name, Field::Folder];

/// The postings of this many terms are read side by side, and are in memory together.
const TERMS_AT_ONCE: usize = 16;

/// Fewer files are not worth waking a thread.
const FILES_PER_THREAD: usize = 8192;

type Result<T> = std::result::Result<T, Damaged>;

/// The best files for a task, the best first.
pub struct Ranking {
    pub candidates: Vec<Candidate>,
    /// For each of the task's terms, its weight in the task times its rarity in the project.
    pub term_values: Vec<f32>,
    /// The same for each of the task's names.
    pub name_values: Vec<f32>,
}

pub struct Candidate {
    pub path: String,
    pub kind: FileKind,
    pub score: f32,
    /// What the score is multiplied by, for the file's kind and the task's mention of it.
    pub prior: f32,
    pub coverage: f32,
}

pub fn files(
    corpus: &Corpus,
    view: &View,
    task: &Task,
    scopes: &Scopes,
    limit: usize,
) -> Result<Ranking> {
    let _span = tracing::debug_span!("rank_files").entered();
    let mut tally = Tally::new(corpus);
    let mut term_values = Vec::new();
    for terms in Vec::from_iter(&task.terms).chunks(TERMS_AT_ONCE) {
        let read = terms.par_iter().map(|(term, _)| corpus.postings(**term, &TERM_FIELDS));
        for ((term, query_term), postings) in terms.iter().zip(read.collect::<Result<Vec<_>>>()?) {
            term_values.push(tally.add_term(**term, query_term, &postings));
        }
    }
    let name_values = task
        .names
        .iter()
        .map(|(&name, query_term)| tally.add_name(name, query_term))
        .collect::<Result<_>>()?;
    task.abbreviations
        .iter()
        .try_for_each(|(&term, query_term)| tally.add_abbreviation(term, query_term))?;

    let mentioned =
        citations::strengths(&task.text, (0..corpus.len()).map(|file| corpus.path(file)));
    let prior = |file: usize| {
        let path = corpus.path(file);
        let kind = corpus.kind(file);
        let mention = mentioned.get(&file).copied().unwrap_or(0.0);
        kind_prior(path, kind, task) * (1.0 + weights::MENTION * mention)
    };
    let mut ranked: Vec<(f32, usize)> = (0..corpus.len())
        .into_par_iter()
        .with_min_len(FILES_PER_THREAD)
        .filter(|&file| tally.scores[file] > 0.0 && scopes.contains(corpus.path(file)))
        .map(|file| (tally.scores[file] * prior(file), file))
        .collect();
    // Files are numbered in path order.
    let place = |file: usize| (view.precedence(corpus.path(file)), file);
    let best_first = |a: &(f32, usize), b: &(f32, usize)| {
        b.0.total_cmp(&a.0).then_with(|| place(a.1).cmp(&place(b.1)))
    };
    if ranked.len() > limit {
        ranked.select_nth_unstable_by(limit, best_first);
        ranked.truncate(limit);
    }

    ranked.sort_by(best_first);
    let candidates = ranked.into_iter().map(|(_, file)| {
        let path = corpus.path(file);
        Candidate {
            path: path.into(),
            kind: corpus.kind(file),
            score: tally.scores[file],
            prior: prior(file),
            coverage: (tally.covered[file] / tally.wanted).min(1.0),
        }
    });
    Ok(Ranking { candidates: candidates.collect(), term_values, name_values })
}

/// What each file has earned so far.
struct Tally<'a> {
    corpus: &'a Corpus,
    scores: Vec<f32>,
    /// The value of the task's terms that each file has, out of `wanted`.
    covered: Vec<f32>,
    wanted: f32,
    /// The last term that each file was found to have, so that none counts twice as coverage.
    last_term: Vec<Option<Term>>,
}

impl<'a> Tally<'a> {
    fn new(corpus: &'a Corpus) -> Self {
        let count = corpus.len();
        Self {
            corpus,
            scores: vec![0.0; count],
            covered: vec![0.0; count],
            wanted: 0.0,
            last_term: vec![None; count],
        }
    }

    /// Returns the term's value.
    fn add_term(&mut self, term: Term, query_term: &QueryTerm, postings: &[Postings]) -> f32 {
        let corpus = self.corpus;
        let [body, named, filed] = TERM_FIELDS.map(|field| &postings[field as usize]);
        let value_among =
            |holders: &[(usize, f32)]| query_term.weight() * corpus.rarity(holders.len());
        let value = value_among(body);
        let share = if query_term.is_guess { 0.0 } else { value };
        self.wanted += share;
        let mut credit = |file: usize, score: f32, certainty: f32| {
            self.scores[file] += score;
            if self.last_term[file].replace(term) != Some(term) {
                self.covered[file] += share * certainty;
            }
        };

        // A word that is common in text may still be rare, and so telling, as a name.
        let name_value = weights::NAME * (value * value_among(named)).sqrt();
        for &(file, _) in named {
            credit(file, name_value * corpus.share_of_name(file), 1.0);
        }
        for &(file, count) in body {
            let gain = saturated(count, corpus.relative_length(file));
            credit(
                file,
                value * gain,
                (SINGLE_MENTION + (gain - 1.0) * (1.0 - SINGLE_MENTION)).min(1.0),
            );
        }
        let folder_value = weights::FOLDER * value_among(filed);
        for &(file, _) in filed {
            credit(file, folder_value, 0.5);
        }
        value
    }

    /// Returns the value of defining the name.
    fn add_name(&mut self, name: Term, query_term: &QueryTerm) -> Result<f32> {
        let holders = &self.corpus.postings_in(name, Field::Defines)?;
        let value = weights::DEFINES * query_term.weight() * self.corpus.rarity(holders.len());
        for &(file, _) in holders {
            self.scores[file] += value;
        }
        Ok(value)
    }

    /// An abbreviation is too weak a guess to find a file, and only lifts one that already matches.
    fn add_abbreviation(&mut self, term: Term, query_term: &QueryTerm) -> Result<()> {
        let named = &self.corpus.postings_in(term, Field::Name)?;
        let value = weights::ABBREVIATION * query_term.weight() * self.corpus.rarity(named.len());
        for &(file, _) in named.iter().filter(|&&(file, _)| self.last_term[file].is_some()) {
            self.scores[file] += value * self.corpus.share_of_name(file);
        }
        Ok(())
    }
}

/// How likely a file is to be what a task is about, whatever words it has.
fn kind_prior(path: &str, kind: FileKind, task: &Task) -> f32 {
    let by_kind = match kind {
        _ if task.kinds.contains(&kind) => return 1.0,
        FileKind::Source => 1.0,
        FileKind::Exports => weights::EXPORTS,
        FileKind::Test => weights::TEST,
        FileKind::Example => weights::EXAMPLE,
        FileKind::Prose => weights::PROSE,
        FileKind::Changes => weights::CHANGES,
        FileKind::Data => weights::DATA,
        FileKind::Generated => weights::GENERATED,
    };
    by_kind * if path.starts_with('.') { weights::TOOLING } else { 1.0 }
}
