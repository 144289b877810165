//! `read`: a target's text, whole, or with the lines that remain.

use std::ops::RangeInclusive;

use proagent_sdk::{Project, Query, Result, Retrieval, Snippet};

use crate::budget::Budget;
use crate::target::{self, Target};
use crate::words::{list, range};

/// How many lines each level of depth adds on each side.
const LINES_PER_DEPTH: u32 = 10;

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let Target { path, text, pieces, notes, .. } = match target::resolve(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(answer),
    };
    let around = LINES_PER_DEPTH.saturating_mul(query.depth.unwrap_or(0));
    let (mut budget, mut remaining, mut shown_until) = (Budget::of(query), Vec::new(), 0);
    for piece in pieces {
        if !remaining.is_empty() {
            remaining.push(piece.lines);
            continue;
        }
        let first = piece.lines.start().saturating_sub(around).max(shown_until + 1);
        shown_until = piece.lines.end().saturating_add(around).min(u32::MAX - 1);
        let reason = piece.definition.map_or("as asked", |it| it.kind.as_str());
        let snippet = Snippet::excerpt(&path, &text, first..=shown_until).because(reason);
        remaining.extend(add(&mut budget, snippet.with_confidence(1.0)));
    }
    if !remaining.is_empty() {
        let lines = list(remaining.iter().map(range), 100);
        let (first, last) = (remaining[0].start(), remaining[0].end());
        budget.warn(format!("lines {lines} remain; go on with `read {path}:{first}-{last}`"));
    } else if budget.answer.snippets.is_empty() && !budget.answer.truncated {
        budget.warn("those lines are blank");
    }
    Ok(budget.answer.with_warnings(notes))
}

/// Adds as much of `snippet` as fits, and returns the lines that do not.
fn add(budget: &mut Budget, mut snippet: Snippet) -> Option<RangeInclusive<u32>> {
    let wanted = snippet.lines.clone()?;
    let first_line_bytes = snippet.text.lines().next().map_or(0, str::len);
    let cuts_a_line = first_line_bytes > budget.text_left;
    if cuts_a_line && !budget.answer.snippets.is_empty() {
        budget.answer.truncated = true;
        return Some(wanted);
    }
    budget.answer.truncated |= snippet.text.len() > budget.text_left;
    snippet.truncate(budget.text_left);
    let last_shown = *snippet.lines.as_ref()?.end();
    if snippet.text.is_empty() || !budget.add(snippet) {
        return Some(wanted);
    } else if cuts_a_line {
        budget.warn(format!("line {last_shown} has {first_line_bytes} bytes, and is cut; a larger budget shows it all"));
    }
    (last_shown < *wanted.end()).then(|| last_shown + 1..=*wanted.end())
}
