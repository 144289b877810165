//! `read`: a target's text, whole, or with the lines that remain.

use proagent_sdk::{Command, Fact, FollowUp, Project, Query, Result, Retrieval, Snippet};

use crate::answer::{budget, stated};
use crate::target::{self, Target};
use crate::words::{list, range};

/// How many lines each level of depth adds on each side.
const LINES_PER_DEPTH: u32 = 10;

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let Target { path, text, pieces, mut notes, .. } = match target::resolve(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(answer),
    };
    let around = LINES_PER_DEPTH.saturating_mul(query.depth.unwrap_or(0));
    let mut budget = budget(query);
    let mut snippets = Vec::new();
    let mut remaining = Vec::new();
    let mut shown_until = 0;
    for piece in pieces {
        if !remaining.is_empty() {
            remaining.push(piece.lines);
            continue;
        }
        let first = piece.lines.start().saturating_sub(around).max(shown_until + 1);
        shown_until = piece.lines.end().saturating_add(around).min(u32::MAX - 1);
        let reason = piece.definition.map_or("as asked", |it| it.kind.as_str());
        let whole = Snippet::of_lines(&path, &text, first..=shown_until).because(reason);
        let Some(wanted) = whole.lines.clone() else { continue };
        let Some(shown) = budget.take_lines(stated(whole, Fact::Definition)) else {
            remaining.push(wanted);
            continue;
        };
        let last = wanted.start() + shown.text.matches('\n').count() as u32;
        let line_bytes = text.line(*wanted.start()).len();
        if shown.text.len() < line_bytes {
            notes.insert(
                0,
                format!(
                    "line {last} has {line_bytes} bytes, and is cut; a larger budget shows it all"
                ),
            );
        }
        if last < *wanted.end() {
            remaining.push(last + 1..=*wanted.end());
        }
        snippets.push(shown);
    }
    let mut answer = budget.answer(snippets);
    if let Some(next) = remaining.first() {
        let missing = format!("lines {} remain", list(remaining.iter().map(range), 100));
        let target = format!("{path}:{}-{}", next.start(), next.end());
        answer.follow_ups.push(FollowUp::new(missing, Command::Read, target));
    } else if answer.snippets.is_empty() {
        answer.warnings.push("those lines are blank".into());
    }
    Ok(answer.with_warnings(notes))
}
