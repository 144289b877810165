//! The commits that fit a task, and the files that change together.

mod commits;
mod partners;

use proagent_sdk::{Commit, Framework, Info, Project, Query, Result, Retrieval};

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
    format!("{} {day} {}", short_id(commit), commit.message.lines().next().unwrap_or_default())
}

fn rounded(confidence: f64) -> f64 {
    (confidence * 100.0).round() / 100.0
}

proagent_sdk::export!(Git);

#[cfg(test)]
mod tests;
