//! The commits that fit a task, and the files that change together.

mod commits;
mod partners;

use proagent_sdk::{Commit, Framework, Info, Project, Query, Result, Retrieval};

/// The most of a commit's subject that is shown, so that one commit cannot fill the answer.
const MAX_SUBJECT_BYTES: usize = 1000;

struct Git;

impl Framework for Git {
    fn describe() -> Info {
        Info::new("git", "1.0.0", "the commits that fit a task, and the files that change together")
            .with_capabilities(["search", "context", "relationships"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        match project.head() {
            // Having no history is not a failure.
            Err(error) => Ok(nothing(error.to_string())),
            Ok(None) => Ok(nothing("the repository has no commits yet")),
            Ok(Some(_)) if query.capability.as_deref() == Some("relationships") => {
                partners::find(project, query)
            }
            Ok(Some(_)) => commits::find(project, query),
        }
    }
}

/// The newest `limit` commits in `scopes`, each with at most `message_bytes` of its message.
fn recent_commits(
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
fn nothing(reason: impl Into<String>) -> Retrieval {
    Retrieval::default().with_warnings([reason])
}

/// How many results a depth asks for.
fn wanted(query: &Query) -> u32 {
    10 + 10 * query.depth.unwrap_or(0).min(9)
}

fn short_id(commit: &Commit) -> &str {
    commit.id.get(..10).unwrap_or(&commit.id)
}

/// The id, the day in UTC and the subject.
fn headline(commit: &Commit) -> String {
    let time = jiff::Timestamp::from_second(commit.time).unwrap_or_default();
    let day = jiff::tz::Offset::UTC.to_datetime(time).date();
    let subject = commit.message.lines().next().unwrap_or_default();
    let shown = &subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)];
    let ellipsis = if shown.len() < subject.len() { "…" } else { "" };
    format!("{} {day} {shown}{ellipsis}", short_id(commit))
}

fn rounded(confidence: f64) -> f64 {
    (confidence * 100.0).round() / 100.0
}

proagent_sdk::export!(Git);

#[cfg(test)]
mod tests;
