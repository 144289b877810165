//! `read`: each target's text, whole, or with the lines that remain.

use proagent_sdk::{Command, Fact, FollowUp, Project, Query, Result, Retrieval, Snippet};

use crate::answer::{budget, nothing, stated};
use crate::target::{self, Target};
use crate::words::{list, range, shortened};

/// How many lines each level of depth adds on each side.
const LINES_PER_DEPTH: u32 = 10;

const MAX_TARGETS: usize = 50;

/// The host keeps no more follow-ups than this.
const MAX_FOLLOW_UPS: usize = 3;

/// The task has one target on each line.
pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let targets = Vec::from_iter(query.task.lines().map(str::trim).filter(|it| !it.is_empty()));
    if targets.len() <= 1 {
        return read_one(project, query);
    } else if targets.len() > MAX_TARGETS {
        return Ok(nothing(format!("`read` takes up to {MAX_TARGETS} targets at a time")));
    }
    let mut all = Retrieval::default();
    for (target, part) in targets.iter().zip(read_each(project, query, &targets)?) {
        let about = |note: &str| match note.contains(target) {
            true => note.into(),
            false => format!("`{}`: {note}", shortened(target, 100)),
        };
        all.truncated |= part.truncated;
        all.warnings.extend(part.warnings.iter().map(|note| about(note)));
        for mut follow_up in part.follow_ups {
            follow_up.missing = about(&follow_up.missing);
            if all.follow_ups.len() < MAX_FOLLOW_UPS {
                all.follow_ups.push(follow_up);
            } else {
                all.warnings.push(follow_up.missing);
            }
        }
        for snippet in part.snippets {
            if !all
                .snippets
                .iter()
                .any(|it| (&it.path, &it.lines) == (&snippet.path, &snippet.lines))
            {
                all.snippets.push(snippet);
            }
        }
    }
    Ok(all)
}

/// The short ones are whole, and the long ones get equal shares of the rest of the budget.
fn read_each(project: &Project, query: &Query, targets: &[&str]) -> Result<Vec<Retrieval>> {
    let read = |target: &str, max_bytes| {
        let mut own = query.clone();
        (own.task, own.max_bytes) = (target.into(), max_bytes);
        read_one(project, &own)
    };
    let size = |part: &Retrieval| part.snippets.iter().map(|it| it.text.len()).sum::<usize>();
    let mut parts =
        targets.iter().map(|it| read(it, query.max_bytes)).collect::<Result<Vec<_>>>()?;
    let mut shortest_first = Vec::from_iter(0..parts.len());
    shortest_first.sort_by_key(|it| size(&parts[*it]));
    let mut left = query.max_bytes;
    for (done, position) in shortest_first.into_iter().enumerate() {
        let share = left / (parts.len() - done);
        if size(&parts[position]) > share {
            parts[position] = read(targets[position], share)?;
        }
        left = left.saturating_sub(size(&parts[position]));
    }
    Ok(parts)
}

fn read_one(project: &Project, query: &Query) -> Result<Retrieval> {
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
