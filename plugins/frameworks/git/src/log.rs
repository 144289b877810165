//! What both answers do with commits: read them, and put them into words.

use proagent_sdk::{Commit, Project, Query, Result, Retrieval};

/// The most of a commit's subject that is shown, so that one commit cannot fill the answer.
pub const MAX_SUBJECT_BYTES: usize = 1000;

/// The newest `limit` commits in `scopes`, each with at most `message_bytes` of its message.
pub fn recent_commits(
    project: &Project,
    scopes: &[String],
    limit: u32,
    message_bytes: usize,
) -> Result<Vec<Commit>> {
    let mut commits = Vec::new();
    // A page may be short, and only an empty one ends the history.
    while commits.len() < limit as usize {
        let skip = commits.len() as u32;
        let page = project.log(scopes, skip, limit - skip)?;
        if page.is_empty() {
            break;
        }
        for mut commit in page {
            commit.message.truncate(commit.message.ceil_char_boundary(message_bytes));
            commit.message.shrink_to_fit();
            commits.push(commit);
        }
    }
    Ok(commits)
}

/// An empty answer that says why.
pub fn nothing(reason: impl Into<String>) -> Retrieval {
    Retrieval::default().with_warnings([reason])
}

/// How many results a depth asks for.
pub fn wanted(query: &Query) -> u32 {
    10 + 10 * query.depth.unwrap_or(0).min(9)
}

pub fn short_id(commit: &Commit) -> &str {
    commit.id.get(..10).unwrap_or(&commit.id)
}

/// The id, the day in UTC and the subject.
pub fn headline(commit: &Commit) -> String {
    let time = jiff::Timestamp::from_second(commit.time).unwrap_or_default();
    let day = jiff::tz::Offset::UTC.to_datetime(time).date();
    let subject = commit.message.lines().next().unwrap_or_default();
    let shown = &subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)];
    let ellipsis = if shown.len() < subject.len() { "…" } else { "" };
    format!("{} {day} {shown}{ellipsis}", short_id(commit))
}

pub fn rounded(confidence: f64) -> f64 {
    (confidence * 100.0).round() / 100.0
}
