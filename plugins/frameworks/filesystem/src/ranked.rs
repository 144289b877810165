//! A question or a bug report: the passages that the host ranks best, for as long as they are worth
//! their bytes.

use std::collections::HashMap;

use proagent_sdk::{Definition, Fact, Hit, Kind, Result};

use crate::draft::{Draft, Pick, ROW_BYTES, rank};
use crate::window::widened;

/// The text that a question's passages may have at depth 0, and that those after a sure answer may.
const QUESTION_BYTES: usize = 4600;
const AFTERWORD_BYTES: usize = 1500;

/// A passage with less than this share of the best one's score is too weak to show.
const MIN_SHARE_FOR_QUESTION: f64 = 0.04;
const MIN_SHARE_FOR_REPORT: f64 = 0.0005;

/// An answer to a question is weak if no file accounts for this share of it.
const WEAK_COVERAGE: f64 = 0.25;

/// How many files an answer names at depth 0, as passages or as runners-up.
const USUAL_FILES: usize = 10;

/// For a question, this many of the best files show a passage before any shows a second.
const LEADING_FILES: usize = 3;

/// The most of one passage that is shown, if its lines are very long.
const MAX_PASSAGE_BYTES: usize = 2500;

/// With less than this left, no further passage is looked for.
const MIN_PASSAGE_BYTES: usize = 120;

/// The most words that a reason names. A pasted report matches dozens.
const MAX_NAMED_TERMS: usize = 4;
const MAX_NAMED_TERMS_OF_ROW: usize = 2;

pub fn find(draft: &Draft) -> Result<Vec<Hit>> {
    /// The host returns no more.
    const ALL: u32 = 1000;
    let wanted = 300 + draft.query.max_bytes / 200;
    draft.project.passages(draft.text, &draft.query.scopes, (wanted as u32).min(ALL))
}

pub fn answer(draft: &mut Draft) -> Result<()> {
    let hits = find(draft)?;
    show(draft, &hits)
}

pub fn show(draft: &mut Draft, hits: &[Hit]) -> Result<()> {
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let is_report = draft.task.is_report;
    // A question is about a subject, which a file's name and length tell better than any passage.
    let leading = if is_report { Vec::new() } else { draft.best_files(draft.text)? };
    let files = Files::of(hits, &leading);
    let widening = 1 + 2 * draft.depth as usize;
    let wanted_files = USUAL_FILES * (1 + draft.depth as usize);
    let is_weak = !is_report
        && draft.is_empty()
        && hits
            .iter()
            .map(|hit| hit.coverage)
            .reduce(f64::max)
            .is_some_and(|it| it < WEAK_COVERAGE);
    if is_weak {
        draft.warnings.push("these matches are weak: no file has most of the task's words".into());
    }
    let usual_bytes = if !draft.is_empty() && draft.depth == 0 {
        AFTERWORD_BYTES
    } else if is_report {
        usize::MAX
    } else {
        QUESTION_BYTES * widening
    };
    let min_share = if is_report { MIN_SHARE_FOR_REPORT } else { MIN_SHARE_FOR_QUESTION };
    let min_score = best * min_share / (widening * widening) as f64;
    // Some of a tight budget is kept for the runners-up.
    let for_rows = (wanted_files * ROW_BYTES / 3).min(draft.budget.left() / 16);
    let limit = draft.budget.used() + usual_bytes.min(draft.budget.left() - for_rows);
    let is_limited_by_budget = usual_bytes > draft.budget.left();

    let best_of = |path: &String| {
        hits.iter().filter(|hit| hit.path == *path).max_by(|a, b| a.score.total_cmp(&b.score))
    };
    let openers = leading.iter().take(LEADING_FILES).filter_map(best_of);
    let openers = openers.filter(|hit| hit.score >= min_score / 10.0);
    for hit in openers.chain(hits.iter().filter(|hit| hit.score >= min_score)) {
        let room = limit.saturating_sub(draft.budget.used());
        if room < MIN_PASSAGE_BYTES && !draft.is_empty() {
            draft.budget.truncated |= is_limited_by_budget;
            break;
        }
        let pick = Pick {
            lines: widened(&hit.lines, 3 * draft.depth),
            ..files.pick(hit, MAX_NAMED_TERMS)
        };
        let Some(source) = draft.source(&hit.path) else { continue };
        // A passage is cut only if it could never be shown whole, or nothing else is shown.
        let text = source.cut(&pick.lines);
        let is_awkward =
            text.len() > MAX_PASSAGE_BYTES || !text.lines().all(crate::window::is_readable);
        if is_awkward || draft.is_empty() {
            draft.add_around(pick, room.min(MAX_PASSAGE_BYTES));
        } else if !draft.add_whole(pick, room) {
            draft.budget.truncated |= is_limited_by_budget;
        }
    }

    if !is_report {
        complete_best_function(draft, hits, limit)?;
    }

    let mut runners_up: Vec<&Hit> = hits
        .iter()
        .filter(|hit| hit.score >= min_score / 50.0 || leading.contains(&hit.path))
        .collect();
    runners_up.sort_by(|a, b| {
        files.share(b).total_cmp(&files.share(a)).then(b.score.total_cmp(&a.score))
    });
    for hit in runners_up {
        let row = || files.pick(hit, MAX_NAMED_TERMS_OF_ROW);
        if !draft.has_file(&hit.path)
            && (draft.file_count() >= wanted_files || !draft.add_row(row()))
        {
            break;
        }
    }
    Ok(())
}

/// Someone who asks a question reads the best function to its end, so a short one comes whole.
fn complete_best_function(draft: &mut Draft, hits: &[Hit], limit: usize) -> Result<()> {
    const MAX_LINES: u32 = 40;
    const MAX_EXTRA_BYTES: usize = 800;
    let Some(best) = hits.iter().max_by(|a, b| a.score.total_cmp(&b.score)) else { return Ok(()) };
    let is_small = draft.source(&best.path).is_some_and(|it| it.count() < 5000);
    if !is_small || !draft.has_line(&best.path, best.focus) {
        return Ok(());
    }
    let definitions = draft.project.outline(&best.path)?.definitions;
    let is_function = |it: &Definition| matches!(it.kind, Kind::Function | Kind::Method);
    let holder =
        definitions.into_iter().rfind(|it| is_function(it) && it.lines.contains(&best.focus));
    if let Some(function) = holder.filter(|it| it.lines.end() - it.lines.start() < MAX_LINES) {
        let room = (limit + MAX_EXTRA_BYTES).saturating_sub(draft.budget.used());
        draft.add_whole(
            Pick { weight: (0.0, 0.0), ..Pick::new(&best.path, function.lines, "", 0.0) },
            room,
        );
    }
    Ok(())
}

/// Each file's share of the evidence. Several good passages say more for a file than one does.
struct Files<'a> {
    shares: HashMap<&'a str, f64>,
    best: f64,
}

impl<'a> Files<'a> {
    /// The `leading` files get the largest shares, in their order.
    fn of(hits: &'a [Hit], leading: &[String]) -> Self {
        let mut shares: HashMap<&str, f64> = HashMap::new();
        hits.iter().for_each(|hit| *shares.entry(&hit.path).or_default() += hit.score);
        let mut paths: Vec<&str> = shares.keys().copied().collect();
        paths.sort_by(|a, b| shares[b].total_cmp(&shares[a]).then(a.cmp(b)));
        let in_order: Vec<f64> = paths.iter().map(|path| shares[path]).collect();
        paths.sort_by_key(|path| rank(leading, path));
        // Equal shares are told apart a little, so that each file keeps its place.
        let fading = (0..).map(|place| 0.999f64.powi(place));
        shares = paths.into_iter().zip(in_order.iter().zip(fading).map(|(a, b)| a * b)).collect();
        Self { best: shares.values().copied().fold(0.0, f64::max), shares }
    }

    fn share(&self, hit: &Hit) -> f64 {
        self.shares[hit.path.as_str()]
    }

    fn pick(&self, hit: &Hit, max_terms: usize) -> Pick {
        // Words alone never make a match certain, hence the ceiling.
        let confidence = 0.9 * hit.coverage * (self.share(hit) / self.best).powf(0.25);
        let (reason, fact) = explain(hit, max_terms);
        let pick = Pick::new(&hit.path, hit.lines.clone(), reason, confidence);
        Pick {
            fact,
            focus: hit.focus,
            terms: hit.terms.clone(),
            weight: (self.share(hit), hit.score),
            ..pick
        }
    }
}

fn explain(hit: &Hit, max_terms: usize) -> (String, Fact) {
    let terms = hit.terms[..hit.terms.len().min(max_terms)].join(", ");
    match &hit.defines {
        Some(name) if *name == terms => (format!("defines {name}"), Fact::Definition),
        _ if terms.is_empty() => ("is near what matches".into(), Fact::Passage),
        _ => (format!("matched: {terms}"), Fact::Passage),
    }
}
