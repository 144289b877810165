//! Ranks commits by how well their messages and changed paths fit a task.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::record::{CommitKind, CommitRecord, ShortTerm, short};
use super::{Commit, VisibleLog};
use crate::search::bm25::{rarity, saturated};
use crate::search::citations;
use crate::search::task::{QueryTerm, Task};
use crate::search::words::{Analyzer, each_word};

/// The first line says what a commit is about, so a word there counts as this many in the body.
const SUBJECT: f32 = 3.0;

/// What a word earns in the name or the folders of a commit's only file, where one use in a
/// message of average length earns 1.
const FILE_NAME: f32 = 1.0;
const FOLDER: f32 = 0.4;

/// A merge repeats the words of its branch, and names no file.
const NO_CHANGES: f32 = 0.5;

/// Git's own shortest abbreviation.
const MIN_ID_DIGITS: usize = 7;

/// A commit that matches. The fields are those of `match` in the WIT package.
pub struct Match {
    pub commit: Commit,
    pub score: f64,
    pub coverage: f64,
    pub terms: Vec<String>,
}

/// Indexes into the task's terms, each with what a text earns for it.
type Gains = Vec<(usize, f32)>;

struct Candidate<'a> {
    position: usize,
    gains: Gains,
    /// What the score is multiplied by.
    prior: f32,
    /// The word of the task that abbreviates its id.
    named_by: Option<&'a str>,
}

/// The best `limit` commits. Each is read only when it is asked for.
pub fn find(
    visible: &VisibleLog,
    text: &str,
    limit: usize,
) -> Result<impl Iterator<Item = Result<Match>>> {
    let _span = tracing::debug_span!("rank_commits").entered();
    let task = Task::parse(text);
    let candidates = candidates(visible, &task, text);
    let mut holders = vec![0; task.terms.len()];
    candidates.iter().flat_map(|it| &it.gains).for_each(|&(term, _)| holders[term] += 1);
    let value = |(query_term, holders): (&QueryTerm, usize)| {
        query_term.weight() * rarity(holders, visible.log.commits.len())
    };
    let values: Vec<f32> = task.terms.values().zip(holders).map(value).collect();
    let share = |term: usize| if task.terms[term].is_guess { 0.0 } else { values[term] };
    let wanted: f32 = (0..values.len()).map(share).sum();

    let score = |it: &Candidate| {
        it.prior * it.gains.iter().map(|&(term, gain)| values[term] * gain).sum::<f32>()
    };
    let mut ranked: Vec<(f32, Candidate)> =
        candidates.into_iter().map(|it| (score(&it), it)).collect();
    let best = ranked.iter().map(|it| it.0).fold(1.0, f32::max);
    ranked.iter_mut().filter(|it| it.1.named_by.is_some()).for_each(|it| it.0 += best);
    // The sort is stable, so the newer of two equals stays first.
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(limit);

    let positions: Vec<usize> = ranked.iter().map(|it| it.1.position).collect();
    let explain = |(score, candidate): (f32, Candidate)| {
        let terms: Vec<usize> = candidate.gains.iter().map(|gain| gain.0).collect();
        let covered = terms.iter().map(|&term| share(term)).sum::<f32>() / wanted;
        let id = candidate.named_by.map(String::from);
        let coverage = if id.is_some() { 1.0 } else { covered.min(1.0) };
        (score, coverage, id.into_iter().chain(task.spell(terms, &values)).collect())
    };
    let explained: Vec<(f32, f32, Vec<String>)> = ranked.into_iter().map(explain).collect();
    let commits = visible.commits(positions.into_iter())?;
    Ok(commits.zip(explained).map(|(commit, (score, coverage, terms))| {
        Ok(Match { commit: commit?, score: score.into(), coverage: coverage.into(), terms })
    }))
}

/// The visible commits that match at all, newest first.
fn candidates<'a>(visible: &VisibleLog, task: &Task, text: &'a str) -> Vec<Candidate<'a>> {
    let log = visible.log;
    let mut in_paths: Vec<Gains> = (log.paths.par_iter())
        .map_init(Analyzer::new, |analyzer, path| path_gains(analyzer, task, path))
        .collect();
    for (path, gains) in (0..).zip(&mut in_paths).filter(|(_, gains)| !gains.is_empty()) {
        gains.retain(|_| visible.shows_path(path));
    }
    let mut mentioned = citations::strengths(text, log.paths.iter().map(String::as_str));
    mentioned.retain(|&path, _| visible.shows_path(path as u32));

    let numbers =
        task.terms.keys().enumerate().map(|(index, &term)| (short(term), index)).collect();
    let all_terms: usize = log.commits.iter().map(|record| record.terms.len()).sum();
    let average = (all_terms as f32 / log.commits.len().max(1) as f32).max(1.0);
    let ids = abbreviated_ids(text);
    let judge = |(position, record): (usize, &CommitRecord)| {
        // A sweeping change says little about any one of its files.
        let focus = 1.0 / (record.own_paths().len().max(1) as f32).sqrt();
        let mut by_path: Gains =
            record.own_paths().iter().flat_map(|&it| &in_paths[it as usize]).copied().collect();
        merge(&mut by_path, f32::max);
        let mut gains = message_gains(record, &numbers, average);
        gains.extend(by_path.into_iter().map(|(term, gain)| (term, gain * focus)));
        merge(&mut gains, |a, b| a + b);

        let mention = record.own_paths().iter().filter_map(|&it| mentioned.get(&(it as usize)));
        let mention = mention.copied().fold(0.0, f32::max);
        let prior =
            if record.kind == CommitKind::Ordinary { 1.0 + mention * focus } else { NO_CHANGES };
        let id = gix::oid::from_bytes_unchecked(&record.id);
        let named_by = ids.iter().find(|(_, prefix)| prefix.cmp_oid(id).is_eq()).map(|it| it.0);
        (!gains.is_empty() || named_by.is_some()).then_some(Candidate {
            position,
            gains,
            prior,
            named_by,
        })
    };
    let mut found: Vec<_> = log.commits.par_iter().enumerate().filter_map(judge).collect();
    found.retain(|it| visible.shows(&log.commits[it.position]));
    found
}

fn path_gains(analyzer: &mut Analyzer, task: &Task, path: &str) -> Gains {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut gains = Gains::new();
    for (text, gain) in [(folders, FOLDER), (name, FILE_NAME)] {
        let mut note = |term| gains.extend(task.terms.get_index_of(&term).map(|it| (it, gain)));
        each_word(text, |word| analyzer.each_term(word, &mut note));
    }
    gains
}

fn message_gains(
    record: &CommitRecord,
    numbers: &FxHashMap<ShortTerm, usize>,
    average: f32,
) -> Gains {
    let weigh = |(at, term)| {
        Some((*numbers.get(term)?, if at < record.subject_terms { SUBJECT } else { 1.0 }))
    };
    let mut counts: Gains = record.terms.iter().enumerate().filter_map(weigh).collect();
    merge(&mut counts, |a, b| a + b);
    let length = record.terms.len() as f32 / average;
    counts.iter_mut().for_each(|(_, count)| *count = saturated(*count, length));
    counts
}

/// Leaves one entry for each term.
fn merge(gains: &mut Gains, combine: fn(f32, f32) -> f32) {
    gains.sort_by_key(|gain| gain.0);
    gains.dedup_by(|later, kept| {
        let is_same = later.0 == kept.0;
        if is_same {
            kept.1 = combine(kept.1, later.1);
        }
        is_same
    });
}

fn abbreviated_ids(text: &str) -> Vec<(&str, gix::hash::Prefix)> {
    const MAX_IDS: usize = 20;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() >= MIN_ID_DIGITS);
    words.filter_map(|it| Some((it, gix::hash::Prefix::from_hex(it).ok()?))).take(MAX_IDS).collect()
}
