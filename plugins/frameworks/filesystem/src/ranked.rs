//! A question or a bug report: the passages that the host ranks best, for as long as they are worth
//! their bytes.

use std::collections::HashMap;

use proagent_sdk::{Definition, Fact, Hit, Kind, Result};

use crate::candidates;
use crate::draft::{Draft, Pick, SURE, rank};
use crate::window::widened;

/// The text that a question's passages may have at depth 0, and that those after a sure answer may.
const QUESTION_BYTES: usize = 4600;
const AFTERWORD_BYTES: usize = 1500;

/// A passage with less than this share of the best one's score is too weak to show.
const MIN_SHARE_FOR_QUESTION: f64 = 0.04;
const MIN_SHARE_FOR_REPORT: f64 = 0.0005;

/// Passages that hold this share of the evidence need no more beside them.
const ENOUGH_FOR_QUESTION: f64 = 0.85;
const ENOUGH_FOR_REPORT: f64 = 0.95;

/// Below this confidence an answer says that it is unsure.
const UNSURE: f64 = 0.35;

/// What the list of candidates may print, and what it may after a sure answer.
const LIST_BYTES: usize = 2000;
const SHORT_LIST_BYTES: usize = 900;

/// The evidence is only the best that there is. It counts in full if some file accounts for this share
/// of a question's words. No file has half of a report's.
const FULL_COVERAGE_OF_QUESTION: f64 = 0.4;
const FULL_COVERAGE_OF_REPORT: f64 = 0.15;

/// For a question, this many of the best files show a passage before any shows a second.
const LEADING_FILES: usize = 3;

/// The most of one passage that is shown, if its lines are very long.
const MAX_PASSAGE_BYTES: usize = 2500;

/// With less than this left, no further passage is looked for.
const MIN_PASSAGE_BYTES: usize = 120;

/// The most words that a reason names. A pasted report matches dozens.
const MAX_NAMED_TERMS: usize = 4;

pub fn find(draft: &Draft) -> Result<Vec<Hit>> {
    /// The host returns no more.
    const ALL: u32 = 1000;
    let wanted = 400 + draft.query.max_bytes / 200;
    draft.project.passages(draft.text, &draft.query.scopes, (wanted as u32).min(ALL))
}

pub fn answer(draft: &mut Draft) -> Result<()> {
    let hits = find(draft)?;
    show(draft, &hits)
}

pub fn show(draft: &mut Draft, hits: &[Hit]) -> Result<()> {
    let is_afterword = !draft.is_empty();
    quote(draft, hits)?;
    let confidence = confidence(draft, hits);
    draft.scale_ranked(confidence);
    let list_bytes = match confidence {
        // Beside a long answer, the whole list costs little.
        _ if draft.depth > 0 || draft.budget.used() > 2 * QUESTION_BYTES => LIST_BYTES,
        _ if is_afterword && !draft.task.is_report => SHORT_LIST_BYTES,
        SURE.. => SHORT_LIST_BYTES,
        _ => LIST_BYTES,
    };
    candidates::list(draft, hits, list_bytes, confidence)?;
    if confidence < UNSURE && !is_afterword && !draft.is_empty() {
        let cause = match coverage(draft, hits) < 1.0 {
            true => "no file has most of the task's words",
            false => "many places match about as well",
        };
        draft.warnings.push(format!("this answer is unsure: {cause}"));
    }
    Ok(())
}

/// The share of the evidence that the answer holds, less if even the best file has few of the task's words.
fn confidence(draft: &Draft, hits: &[Hit]) -> f64 {
    // Words alone never make a match certain, and the less so if a question's are not all there.
    let ceiling = if draft.task.is_report { 0.9 } else { SURE + 0.25 * best_coverage(hits) };
    (share_shown(draft, hits) * coverage(draft, hits).powi(2)).min(ceiling)
}

fn best_coverage(hits: &[Hit]) -> f64 {
    hits.iter().map(|hit| hit.coverage).fold(0.0, f64::max)
}

fn share_shown(draft: &Draft, hits: &[Hit]) -> f64 {
    hits.iter().filter(|hit| draft.has_line(&hit.path, hit.focus)).map(|hit| hit.score).sum()
}

/// From 0 to 1, where 1 is as many of the task's words as a right file usually has.
fn coverage(draft: &Draft, hits: &[Hit]) -> f64 {
    let full =
        if draft.task.is_report { FULL_COVERAGE_OF_REPORT } else { FULL_COVERAGE_OF_QUESTION };
    (best_coverage(hits) / full).min(1.0)
}

/// The text that the passages may have.
fn passage_bytes(draft: &Draft, hits: &[Hit]) -> usize {
    /// The evidence is spread thin if its best passages, about a question's worth, hold little of it.
    const BEST_PASSAGES: usize = 10;
    const THIN: f64 = 0.25;
    let usual = if !draft.is_empty() && draft.depth == 0 {
        AFTERWORD_BYTES
    } else if draft.task.is_report {
        usize::MAX / 10
    } else {
        QUESTION_BYTES * (1 + 2 * draft.depth as usize)
    };
    let is_thin = hits.iter().take(BEST_PASSAGES).map(|it| it.score).sum::<f64>() < THIN;
    if is_thin { usual * 9 / 10 } else { usual }
}

/// Shows the best passages, for as long as they are worth their bytes.
fn quote(draft: &mut Draft, hits: &[Hit]) -> Result<()> {
    /// What is kept of the budget for the candidates' names.
    const NAMES_BYTES: usize = 600;
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let is_report = draft.task.is_report;
    // A question is about a subject, which a file's name and length tell better than any passage.
    let leading = if is_report { Vec::new() } else { draft.best_files(draft.text)? };
    let files = Files::of(hits, &leading);
    let widening = 1 + 2 * draft.depth as usize;
    let min_share = if is_report { MIN_SHARE_FOR_REPORT } else { MIN_SHARE_FOR_QUESTION };
    let min_score = best * min_share / (widening * widening) as f64;
    let enough = match draft.depth {
        0 if is_report => ENOUGH_FOR_REPORT,
        0 => ENOUGH_FOR_QUESTION,
        _ => f64::INFINITY,
    };
    let usual_bytes = passage_bytes(draft, hits);
    let for_names = NAMES_BYTES.min(draft.budget.left() / 14);
    let limit = draft.budget.used() + usual_bytes.min(draft.budget.left() - for_names);
    let is_limited_by_budget = usual_bytes > draft.budget.left();

    let best_of = |path: &String| {
        hits.iter().filter(|hit| hit.path == *path).max_by(|a, b| a.score.total_cmp(&b.score))
    };
    let openers = leading.iter().take(LEADING_FILES).filter_map(best_of);
    let openers = openers.filter(|hit| hit.score >= min_score / 10.0);
    let mut share = 0.0;
    for hit in openers.chain(hits.iter().filter(|hit| hit.score >= min_score)) {
        if share >= enough {
            break;
        }
        let was_shown = draft.has_line(&hit.path, hit.focus);
        let room = limit.saturating_sub(draft.budget.used());
        if room < MIN_PASSAGE_BYTES && !draft.is_empty() {
            draft.budget.truncated |= is_limited_by_budget;
            break;
        }
        let pick = Pick { lines: widened(&hit.lines, 3 * draft.depth), ..files.pick(hit) };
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
        if !was_shown && draft.has_line(&hit.path, hit.focus) {
            share += hit.score;
        }
    }

    if !is_report {
        complete_best_function(draft, hits, limit)?;
    }
    Ok(())
}

/// Someone who asks a question reads the best function to its end, so a short one comes whole.
fn complete_best_function(draft: &mut Draft, hits: &[Hit], limit: usize) -> Result<()> {
    const MAX_LINES: u32 = 40;
    const MAX_EXTRA_BYTES: usize = 800;
    let Some(best) = hits.iter().max_by(|a, b| a.score.total_cmp(&b.score)) else { return Ok(()) };
    if !draft.has_line(&best.path, best.focus) {
        return Ok(());
    }
    let definitions = draft.project.definitions_at(&[(best.path.clone(), best.focus)])?;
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

    fn pick(&self, hit: &Hit) -> Pick {
        // It is relative to the best file's, until the answer's own is known.
        let confidence = (self.share(hit) / self.best).powf(0.25);
        let (reason, fact) = explain(hit);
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

fn explain(hit: &Hit) -> (String, Fact) {
    let terms = hit.terms[..hit.terms.len().min(MAX_NAMED_TERMS)].join(", ");
    match &hit.defines {
        Some(name) if *name == terms => (format!("defines {name}"), Fact::Definition),
        _ if terms.is_empty() => ("is near what matches".into(), Fact::Passage),
        _ => (format!("matched: {terms}"), Fact::Passage),
    }
}
