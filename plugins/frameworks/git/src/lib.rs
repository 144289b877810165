//! The commits that fit a task, and the files that change together.

mod commits;
mod log;
mod partners;

use log::nothing;
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval};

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

proagent_sdk::export!(Git);

#[cfg(test)]
mod tests;
