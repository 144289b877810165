//! Ranks the files of tests by how likely each is to run the changed code.
//!
//! Each signal gives a file a strength from 0 to 1. Its score is their weighted sum, and its reason
//! is made of those that count most.

mod code;
mod names;
mod past;
mod text;

use std::collections::BTreeMap;

use proagent_sdk::{Lines, Outline, Project, Purpose, Query, Result};

use super::callers::Callers;
use super::change::Change;
use super::removed::Leftover;
use crate::answer::widening;
pub use names::{is_named_as_test, language, may_be_code};

/// How many of the best files are parsed at depth 0, for their imports and a line to show.
const USUAL_FINALISTS: usize = 24;

/// A file that only supports tests, such as a fixture, keeps this much of its score.
const SUPPORT_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Signal {
    Changed,
    RemovedName,
    Calls,
    Name,
    Imports,
    Strings,
    Words,
    ChangedTogether,
    Nearness,
    Activity,
}

impl Signal {
    /// `docs/impact.md` says how these were chosen.
    fn weight(self) -> f64 {
        match self {
            Self::Changed => 10.0,
            Self::RemovedName => 2.0,
            Self::Calls => 2.0,
            Self::Name => 2.0,
            Self::Imports => 0.5,
            Self::Strings => 2.0,
            Self::Words => 1.5,
            Self::ChangedTogether => 2.0,
            Self::Nearness => 0.7,
            Self::Activity => 0.5,
        }
    }
}

/// What one signal says of one file.
struct Evidence {
    strength: f64,
    /// None if it only adds to other evidence, and is no cause to run a test.
    reason: Option<String>,
    line: Option<u32>,
}

/// The files of tests, with what is known of each.
struct Candidates {
    files: BTreeMap<String, Candidate>,
}

#[derive(Default)]
struct Candidate {
    evidence: BTreeMap<Signal, Evidence>,
    /// Whether resolved calls lead from it to the change.
    is_sure: bool,
    has_tests: bool,
}

pub struct Test {
    pub path: String,
    pub line: u32,
    pub text: String,
    /// The test or the definition around the line.
    pub holder: Option<String>,
    pub reason: String,
    pub confidence: f64,
    pub score: f64,
}

#[derive(Default)]
pub struct Ranking {
    /// The likeliest first.
    pub best: Vec<Test>,
    /// The other files that resolved calls lead from, or that changed.
    pub sure_others: Vec<String>,
    /// How many files of tests there are.
    pub file_count: usize,
    pub notes: Vec<String>,
}

pub fn rank(
    project: &Project,
    query: &Query,
    change: &Change,
    callers: &Callers,
    leftovers: &[Leftover],
) -> Result<Ranking> {
    let paths = Vec::from_iter(project.files(&query.scopes)?.into_iter().map(|it| it.path));
    let purposes = project.purposes(&paths)?;
    let tests = paths.into_iter().zip(purposes).filter(|it| it.1 == Purpose::Test);
    let mut candidates = Candidates { files: BTreeMap::new() };
    for (path, _) in tests.filter(|it| names::may_be_code(&it.0)) {
        candidates.admit(&path);
    }
    code::add_changed(&mut candidates, change);
    code::add_calls(&mut candidates, callers, leftovers);
    let mut ranking = Ranking { file_count: candidates.files.len(), ..Ranking::default() };
    if candidates.files.is_empty() {
        return Ok(ranking);
    }
    names::add_names(&mut candidates, project, change)?;
    let scopes = Vec::from_iter(candidates.files.keys().cloned());
    text::add_words(&mut candidates, project, change, &scopes)?;
    text::add_strings(&mut candidates, project, change, callers, &scopes)?;
    if past::add_history(&mut candidates, project, change).is_err() {
        ranking
            .notes
            .push("there is no history to tell which tests change with these files".into());
    }

    let mut order = candidates.best_first();
    let others = order.split_off(order.len().min(USUAL_FINALISTS * widening(query)));
    ranking.sure_others = others.into_iter().filter(|it| candidates.files[it].is_sure).collect();
    for outline in project.outlines(&order)? {
        code::add_outline(&mut candidates, change, &outline);
        let Ok(text) = project.text(&outline.path) else { continue };
        ranking.best.push(candidates.files[&outline.path].to_test(&outline, &Lines::new(text)));
    }
    ranking.best.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(ranking)
}

impl Candidates {
    /// A file of source joins the candidates once tests are found in it, as in Rust.
    fn admit(&mut self, path: &str) -> &mut Candidate {
        let new = || Candidate { has_tests: is_named_as_test(path), ..Candidate::default() };
        self.files.entry(path.into()).or_insert_with(new)
    }

    /// Keeps the strongest evidence of each signal.
    fn add(&mut self, path: &str, signal: Signal, evidence: Evidence) {
        let Some(candidate) = self.files.get_mut(path) else { return };
        let known = candidate.evidence.get(&signal).map_or(0.0, |it| it.strength);
        if evidence.strength > known {
            candidate.evidence.insert(signal, evidence);
        }
    }

    /// The files that there is some cause to run.
    fn best_first(&self) -> Vec<String> {
        let has_reason = |it: &Candidate| it.evidence.values().any(|it| it.reason.is_some());
        let files = self.files.iter().filter(|it| has_reason(it.1));
        let mut scored = Vec::from_iter(files.map(|(path, it)| (it.score(), path.clone())));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|it| it.1).collect()
    }
}

impl Candidate {
    fn score(&self) -> f64 {
        let sum: f64 = self.evidence.iter().map(|(signal, it)| signal.weight() * it.strength).sum();
        if self.has_tests { sum } else { sum * SUPPORT_SHARE }
    }

    fn to_test(&self, outline: &Outline, text: &Lines) -> Test {
        // A tie through the code comes first, and then what counts most.
        let mut evidence = Vec::from_iter(&self.evidence);
        let worth = |(signal, it): &(&Signal, &Evidence)| {
            let leads = **signal < Signal::Calls || **signal == Signal::Calls && self.is_sure;
            if leads { f64::MAX } else { signal.weight() * it.strength }
        };
        evidence.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        evidence.retain(|(_, it)| it.reason.is_some());
        let first_definition = outline.definitions.first().map(|it| it.signature_first);
        let line = evidence.iter().find_map(|(_, it)| it.line).or(first_definition).unwrap_or(1);
        let is_filled = |line: &u32| !text.line(*line).trim().is_empty();
        let line = (line..=text.count()).chain(1..line).find(is_filled).unwrap_or(1);
        let holder = outline.definitions.iter().rfind(|it| it.lines.contains(&line));
        // The line's test is named, so a reason that is another test's says where it is.
        let reasons = evidence.iter().take(2).filter_map(|(signal, it)| {
            let reason = it.reason.as_deref()?;
            let is_elsewhere = |own: &u32| {
                **signal != Signal::Imports && holder.is_some_and(|it| !it.lines.contains(own))
            };
            Some(match it.line.filter(is_elsewhere) {
                Some(own) => format!("{reason} on line {own}"),
                None => reason.into(),
            })
        });
        let score = self.score();
        let likelihood = score / (score + 2.0);
        Test {
            path: outline.path.clone(),
            line,
            text: text.line(line).into(),
            holder: holder.filter(|it| it.signature_first != line).map(|it| it.name.clone()),
            reason: Vec::from_iter(reasons).join("; "),
            confidence: 0.49 * likelihood + if self.is_sure { 0.5 } else { 0.0 },
            score,
        }
    }
}

impl Evidence {
    fn new(strength: f64, reason: String, line: Option<u32>) -> Self {
        Self { strength, reason: Some(reason), line }
    }

    fn supporting(strength: f64) -> Self {
        Self { strength, reason: None, line: None }
    }
}

/// Adds up strengths so that the sum stays under 1.
fn either(a: f64, b: f64) -> f64 {
    a + b - a * b
}
