//! `plugin check --cases`: scores whether a framework's answers show the lines that they should.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use proagent_base::answer::Snippet;
use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_view::View;
use serde::Serialize;

use super::cases::{Case, Span};
use crate::frontend::wording::Reader;
use crate::host::{Host, Query, SelectedPlugin};
use crate::project::Project;

/// How many of an answer's files count for `file_at_5`, and how many of its places a result lists.
const FIRST_FILES: usize = 5;

pub struct Cases {
    /// Canonical.
    pub file: PathBuf,
    pub all: Vec<Case>,
    pub max_bytes: u32,
    /// The least share of them that must be hit.
    pub min_hit: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    pub ok: bool,
    pub min_hit: f64,
    pub max_bytes: u32,
    /// The mean of each figure.
    #[serde(flatten)]
    pub mean: Score,
    pub results: Vec<CaseResult>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    /// 1 if a span's file is among the first five of the answer.
    pub file_at_5: f64,
    /// 1 if any line of any span is shown.
    pub hit: f64,
    /// The share of the spans of which a line is shown.
    pub recall: f64,
    /// The share of all the spans' lines that are shown. Many tiny snippets cannot raise it.
    pub lines: f64,
    /// The size of the snippets' text.
    pub bytes: f64,
}

#[derive(Serialize)]
pub struct CaseResult {
    /// The case's line in its file.
    pub line: usize,
    pub query: String,
    #[serde(flatten)]
    pub score: Score,
    /// The spans of which no line is shown.
    pub missed: Vec<Span>,
    /// The answer's first places, as `PATH:FIRST-LAST`.
    pub shown: Vec<String>,
    /// What may explain a miss.
    pub notes: Vec<String>,
}

/// Asks each case as `proagent context` would.
pub fn score(
    host: &Host,
    project: &Project,
    snapshot: &Arc<Snapshot>,
    selected: &SelectedPlugin,
    cases: &Cases,
) -> Result<Scores> {
    // A case's paths start at the root, wherever the command is run.
    let host = host.clone().with_paths_from_root();
    let mut results = Vec::new();
    for case in &cases.all {
        let scopes = case.scopes.clone();
        let max_bytes = cases.max_bytes;
        let query = Query { scopes, max_bytes, ..Query::new(&case.query) };
        let select = || Ok((vec![selected.clone()], Vec::new()));
        let answers = host.retrieve_from(project, snapshot.clone(), &query, select);
        let unusable =
            |error| Error::invalid_input(format!("the case on line {}: {error}", case.line));
        let (answer, _) = answers.map_err(unusable)?.remove(0);

        let (spans, mut notes) = locate(&snapshot.view, &case.spans);
        let told = answer.diagnostics.iter().filter(|_| answer.snippets.is_empty());
        notes.extend(told.map(|it| format!("{}: {}", it.code, Reader::Person.message(it))));
        let (score, missed) = compare(&spans, &answer.snippets);
        let shown = answer.snippets.iter().take(FIRST_FILES).map(place).collect();
        let query = case.query.clone();
        results.push(CaseResult { line: case.line, query, score, missed, shown, notes });
    }
    let mean_of = |figure: fn(&Score) -> f64| {
        results.iter().map(|it| figure(&it.score)).sum::<f64>() / results.len() as f64
    };
    let mean = Score {
        file_at_5: mean_of(|it| it.file_at_5),
        hit: mean_of(|it| it.hit),
        recall: mean_of(|it| it.recall),
        lines: mean_of(|it| it.lines),
        bytes: mean_of(|it| it.bytes),
    };
    let Cases { min_hit, max_bytes, .. } = *cases;
    Ok(Scores { ok: mean.hit >= min_hit, min_hit, max_bytes, mean, results })
}

/// The spans with their paths spelled as answers spell them, and a note for each that no answer can have.
fn locate(view: &View, spans: &[Span]) -> (Vec<Span>, Vec<String>) {
    let mut spans = spans.to_vec();
    let mut notes = IndexSet::new();
    for span in &mut spans {
        match view.find(&span.path).or_else(|_| view.find(&span.path.replace('\\', "/"))) {
            Ok(found) => span.path = found.path,
            Err(_) => {
                notes.insert(format!("`{}` is not a visible file", one_line(&span.path, 300)));
            }
        }
    }
    (spans, notes.into_iter().collect())
}

/// The score of one answer, and the spans that it misses.
fn compare(spans: &[Span], snippets: &[Snippet]) -> (Score, Vec<Span>) {
    let mut shown = BTreeSet::<(&str, u32)>::new();
    for snippet in snippets {
        let Some([first, last]) = snippet.lines else { continue };
        // A snippet gets credit for no more lines than its text holds.
        let lines = (first..=last).take(snippet.text.split('\n').count());
        shown.extend(lines.map(|line| (snippet.path.as_str(), line)));
    }
    let shown_of =
        |span: &Span| shown.range((&*span.path, span.first)..=(&*span.path, span.last)).count();
    let missed: Vec<Span> = spans.iter().filter(|span| shown_of(span) == 0).cloned().collect();
    let wanted: f64 = spans.iter().map(|span| f64::from(span.last - span.first) + 1.0).sum();
    let files: IndexSet<&str> = snippets.iter().map(|snippet| snippet.path.as_str()).collect();
    let is_wanted = |path: &&str| spans.iter().any(|span| span.path == *path);
    let score = Score {
        file_at_5: files.iter().take(FIRST_FILES).any(is_wanted).into(),
        hit: (missed.len() < spans.len()).into(),
        recall: (spans.len() - missed.len()) as f64 / spans.len() as f64,
        lines: spans.iter().map(shown_of).sum::<usize>() as f64 / wanted,
        bytes: snippets.iter().map(|snippet| snippet.text.len()).sum::<usize>() as f64,
    };
    (score, missed)
}

fn place(snippet: &Snippet) -> String {
    match snippet.lines {
        Some([first, last]) => format!("{}:{first}-{last}", snippet.path),
        None => snippet.path.clone(),
    }
}
