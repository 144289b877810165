//! Picks hits from the scored passages: the best of all, or the best of each file.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::reading::{OVERHEAD_BYTES, Unit};
use super::scored::Scored;
use super::weights::Signal;
use crate::search::rank::{Ranking, SINGLE_MENTION};
use crate::search::task::Task;

/// How strongly a passage without any of the task's words must be led to.
const MIN_LEAD: f32 = 0.05;

const PASSAGES_PER_FILE: usize = 5;

/// The power to which a file's share of the evidence counts, beside its score from the index.
const EVIDENCE_POWER: f64 = 0.25;

/// A passage that matches. The fields are those of `hit` in the WIT package.
pub struct Hit {
    pub path: String,
    pub first: u32,
    pub last: u32,
    pub focus: u32,
    pub score: f64,
    pub coverage: f64,
    pub terms: Vec<String>,
    pub defines: Option<String>,
}

/// The passages that are worth most for their size come first. Each hit's score is its share of the
/// chance that any is wanted.
pub fn by_worth(mut scored: Vec<Scored>, task: &Task, ranking: &Ranking, limit: usize) -> Vec<Hit> {
    // Only what has a word of the task, or is led to by what has, is an answer.
    let lead = |it: &Scored| {
        it.get(Signal::UsedByBest) + it.get(Signal::BestBeside) + it.get(Signal::NearCitedLine)
    };
    scored.retain(|it| {
        it.get(Signal::Words) + it.get(Signal::TitleInFunction) > 0.0 || lead(it) > MIN_LEAD
    });
    if scored.iter().any(|it| !it.passage.is_boilerplate && !it.passage.counts.is_empty()) {
        scored.retain(|it| !it.passage.is_boilerplate || it.get(Signal::NearCitedLine) == 1.0);
    }
    let share = shares(&scored);
    let worth = |it: &Scored| it.score - ((it.passage.bytes + OVERHEAD_BYTES) as f32).ln();
    scored.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    // A built copy of the source repeats its passages.
    let mut seen = FxHashSet::default();
    let may_be_copy = |it: &Scored| it.get(Signal::Generated) + it.get(Signal::Declarations) > 0.0;
    scored.retain(|it| seen.insert(it.passage.fingerprint) || !may_be_copy(it));
    let hit = |it: &Scored| {
        let share = share(it.score);
        let path = &it.file.candidate.path;
        tracing::trace!(path, lines = ?it.passage.lines, share, measures = ?it.measures, "passage");
        let defined = it.units().find(|unit| {
            it.passage.lines.contains(&unit.lines.start) && task.names.contains_key(&unit.term)
        });
        to_hit(it, share, defined, it.terms(), task, ranking)
    };
    scored.iter().take(limit).map(hit).collect()
}

/// The best `limit` files, each with its best passages in a row.
pub fn by_file(scored: &[Scored], task: &Task, ranking: &Ranking, limit: usize) -> Vec<Hit> {
    let share = shares(scored);
    let mut files: Vec<(f64, Vec<&Scored>)> = Vec::new();
    for of_file in scored.chunk_by(Scored::is_beside) {
        let candidate = of_file[0].file.candidate;
        let evidence: f64 = of_file.iter().map(|it| share(it.score)).sum();
        let score = f64::from(candidate.score * candidate.prior) * evidence.powf(EVIDENCE_POWER);
        files.push((score, best_of_file(of_file)));
    }
    files.retain(|(_, passages)| !passages.is_empty());
    // Equal files keep the order that the index gave them.
    files.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut hits = Vec::new();
    for (file_score, passages) in files.into_iter().take(limit) {
        for it in &passages {
            let score = file_score * f64::from(it.score - passages[0].score).exp();
            let terms = [it.terms(), it.file.reading.in_path.clone()].concat();
            hits.push(to_hit(it, score, best_definition(it, task, ranking), terms, task, ranking));
        }
    }
    hits
}

/// Those that have a word of the task, the best first. A file that matches by its path alone is
/// introduced by its first passage.
fn best_of_file<'a, 'b>(passages: &'a [Scored<'b>]) -> Vec<&'a Scored<'b>> {
    let mut best = Vec::from_iter(passages.iter().filter(|it| !it.passage.counts.is_empty()));
    best.sort_by(|a, b| b.score.total_cmp(&a.score));
    best.truncate(PASSAGES_PER_FILE);
    if best.is_empty() && !passages[0].file.reading.in_path.is_empty() {
        best.push(passages.iter().find(|it| !it.passage.is_boilerplate).unwrap_or(&passages[0]));
    }
    best
}

/// The most telling of the task's names that a passage defines, if only in one line.
fn best_definition<'a>(scored: &Scored<'a>, task: &Task, ranking: &Ranking) -> Option<&'a Unit> {
    let defined = scored.units_begun().filter(|unit| unit.is_definition);
    let valued = defined
        .filter_map(|unit| Some((ranking.name_values[task.names.get_index_of(&unit.term)?], unit)));
    valued.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, unit)| unit)
}

/// Turns a passage's score into its share of the chance that any of `scored` is wanted.
fn shares(scored: &[Scored]) -> impl Fn(f32) -> f64 + use<> {
    let best = scored.iter().map(|it| it.score).fold(f32::MIN, f32::max);
    let total: f64 = scored.iter().map(|it| f64::from(it.score - best).exp()).sum();
    move |score| f64::from(score - best).exp() / total
}

/// `terms` are indexes into the task's.
fn to_hit(
    scored: &Scored,
    score: f64,
    defined: Option<&Unit>,
    terms: Vec<usize>,
    task: &Task,
    ranking: &Ranking,
) -> Hit {
    let Scored { file, passage, .. } = scored;
    let worth = |on_line: &[(usize, usize)]| {
        let terms: BTreeSet<usize> = on_line.iter().map(|(term, _)| *term).collect();
        terms.into_iter().map(|term| ranking.term_values[term]).sum::<f32>()
    };
    let by_line = passage.matches.chunk_by(|a, b| a.1 == b.1).rev();
    let by_line = by_line.map(|on_line| (worth(on_line), on_line[0].1));
    let focus = by_line.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line);
    let certainty = if defined.is_some() { SINGLE_MENTION } else { 1.0 };
    Hit {
        path: file.candidate.path.clone(),
        first: passage.lines.start as u32 + 1,
        last: passage.lines.end as u32,
        focus: focus.unwrap_or(passage.lines.start) as u32 + 1,
        score,
        coverage: (file.candidate.coverage / certainty).min(1.0).into(),
        terms: task.spell(terms, &ranking.term_values),
        defines: defined.map(|unit| unit.name.clone()),
    }
}
