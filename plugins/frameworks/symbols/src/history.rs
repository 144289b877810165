//! `history`: the commits that made a target's lines what they are.

use std::ops::RangeInclusive;

use proagent_sdk::{
    Change, Command, Fact, FollowUp, Lineage, Project, Query, Result, Retrieval, Snippet,
};

use crate::answer::{budget, nothing, stated, widening};
use crate::target;
use crate::words::{count, list, range, ranges, shortened};

/// How many commits are listed at depth 0, unless more than that wrote lines that still stand.
const USUAL_COMMITS: usize = 25;

/// At depth 0, how many of the commits that wrote most have their bodies shown, and how much of each.
const USUAL_BODIES: usize = 3;
const USUAL_BODY_BYTES: usize = 400;
const MAX_SUBJECT_BYTES: usize = 200;

/// Each takes a walk through the history.
const MAX_OVERLOADS: usize = 12;

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let target = match target::resolve(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(answer),
    };
    let pieces: Vec<_> = target.pieces.iter().map(|piece| piece.lines.clone()).collect();
    let lineage = match trace_all(project, &target.path, &pieces) {
        Ok(lineage) => lineage,
        // Having no history is not a failure.
        Err(error) => return Ok(nothing(error.to_string())),
    };
    let mut answer = fill(query, &lineage, &target.path);
    let all = lineage.changes.len();
    let listed = answer.snippets.len();
    let place = format!("{}:{}", target.path, list(pieces.iter().map(range), 100));
    let sure = lineage.changes.iter().filter(|change| !is_of_file_only(change)).count();
    answer.warnings.push(match (&lineage.cut_short, sure) {
        (None, _) => format!("{} changed {place}", count(all, "commit")),
        (Some(_), 0) => format!("the commits that changed {place} are not known"),
        (Some(_), _) => format!("at least {} changed {place}", count(sure, "commit")),
    });
    if listed < all {
        answer.truncated = true;
        answer.warnings.push(format!(
            "the {} that matter least are not listed; depth 1 or a larger budget lists more",
            all - listed
        ));
    }
    if let Some(line) = target.line.filter(|_| all > 1) {
        let missing = format!("line {line} alone may have fewer commits");
        answer.follow_ups.push(FollowUp::new(
            missing,
            Command::History,
            format!("{}:{line}-{line}", target.path),
        ));
    }
    if !lineage.uncommitted.is_empty() {
        answer.warnings.push(format!("not committed yet: lines {}", ranges(&lineage.uncommitted)));
    }
    Ok(answer.with_warnings(lineage.cut_short).with_warnings(target.notes))
}

/// One history for several overloads, without that of the lines between them.
fn trace_all(project: &Project, path: &str, pieces: &[RangeInclusive<u32>]) -> Result<Lineage> {
    let mut all = project.trace(path, pieces[0].clone())?;
    for lines in pieces.iter().take(MAX_OVERLOADS).skip(1) {
        let lineage = project.trace(path, lines.clone())?;
        all.uncommitted.extend(lineage.uncommitted);
        all.cut_short = all.cut_short.or(lineage.cut_short);
        for change in lineage.changes {
            match all.changes.iter_mut().find(|known| known.commit.id == change.commit.id) {
                Some(known) => {
                    known.added += change.added;
                    known.removed += change.removed;
                    known.surviving.extend(change.surviving);
                }
                None => all.changes.push(change),
            }
        }
        all.changes.sort_by_key(|change| std::cmp::Reverse(change.commit.time));
    }
    if pieces.len() > MAX_OVERLOADS {
        all.cut_short = Some(format!("only the first {MAX_OVERLOADS} overloads were followed"));
    }
    Ok(all)
}

/// Lists the commits that matter most, newest first. The oldest does, and those that wrote most.
fn fill(query: &Query, lineage: &Lineage, path: &str) -> Retrieval {
    let changes = &lineage.changes;
    let depth = query.depth.unwrap_or(0);
    let oldest = changes.len().saturating_sub(1);
    let mut by_worth: Vec<usize> = (0..changes.len()).collect();
    by_worth.sort_by_key(|&at| (at != oldest, std::cmp::Reverse(changes[at].surviving.len())));
    let standing = changes.iter().filter(|it| !it.surviving.is_empty()).count();
    by_worth.truncate(if depth == 0 { USUAL_COMMITS.max(standing + 1) } else { usize::MAX });
    let snippet = |at: usize, body_bytes| {
        to_snippet(&changes[at], path, at == oldest && lineage.cut_short.is_none(), body_bytes)
    };

    let mut trial = budget(query);
    let subjects = trial.fill_whole(by_worth.iter().map(|&at| snippet(at, 0)));
    by_worth.truncate(subjects.snippets.len());
    let with_body =
        by_worth.iter().copied().take(if depth == 0 { USUAL_BODIES } else { usize::MAX });
    let with_body: Vec<usize> = with_body.collect();
    // A line feed and an ellipsis go with each body.
    let share = (trial.left() / with_body.len().max(1)).saturating_sub(4);
    let body_bytes = share.min(USUAL_BODY_BYTES * widening(query));

    by_worth.sort_unstable();
    budget(query).fill_whole(
        by_worth.iter().map(|at| snippet(*at, if with_body.contains(at) { body_bytes } else { 0 })),
    )
}

fn to_snippet(change: &Change, path: &str, is_origin: bool, body_bytes: usize) -> Snippet {
    let Change { commit, added, removed, surviving, .. } = change;
    let time = jiff::Timestamp::from_second(commit.time).unwrap_or_default();
    let day = jiff::tz::Offset::UTC.to_datetime(time).date();
    let (subject, body) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
    let mut text = format!("{day} {}", shortened(subject, MAX_SUBJECT_BYTES));
    let body: Vec<&str> =
        body.lines().filter(|line| !line.trim().is_empty() && !is_trailer(line)).collect();
    if body_bytes > 0 && !body.is_empty() {
        text += &format!("\n{}", shortened(&body.join("\n"), body_bytes));
    }

    let mut reason = if is_of_file_only(change) {
        "changed the file".into()
    } else if is_origin && *removed == 0 {
        "the earliest that these lines were traced to".into()
    } else {
        format!("+{added} -{removed}")
    };
    if !surviving.is_empty() {
        reason += &format!("; wrote {}", ranges(surviving));
    }
    if let Some(then) = commit.paths.first().filter(|then| *then != path) {
        reason += &format!("; then in {}", shortened(then, 200));
    }
    let label = format!("git:commit:{}", commit.id.get(..10).unwrap_or(&commit.id));
    let confidence = if surviving.is_empty() && !is_origin { 0.5 } else { 1.0 };
    let mut snippet = Snippet::new(label, text).because(reason);
    snippet.provenance = vec![commit.id.clone()];
    stated(snippet, Fact::Passage).with_confidence(confidence)
}

/// Whether a partial clone knows only that the commit changed the file, and not which lines.
fn is_of_file_only(change: &Change) -> bool {
    change.added == 0 && change.removed == 0
}

/// Such as `Signed-off-by: …`, which says nothing of why.
fn is_trailer(line: &str) -> bool {
    let key = line.split_once(": ").map_or("", |(key, _)| key).to_ascii_lowercase();
    !key.contains(' ') && (key.ends_with("-by") || key.ends_with("-id"))
        || line.starts_with("-----")
}
