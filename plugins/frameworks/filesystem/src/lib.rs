//! The default framework. It works out what kind of task it has, and shows only the lines that
//! answer that kind.

mod absent;
mod candidates;
mod definition;
mod draft;
mod message;
mod name;
mod outcome;
mod place;
mod quoted;
mod ranked;
mod roles;
mod route;
mod setting;
mod text;
mod traceback;
mod uses;
mod window;

use draft::{Draft, NAME};
use outcome::Outcome;
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval};

/// The ways to read a task, the surest first.
const READINGS: [fn(&mut Draft) -> Result<Outcome>; 5] =
    [route::answer, place::file, name::answer, traceback::answer, text::answer];

struct Filesystem;

impl Framework for Filesystem {
    fn describe() -> Info {
        Info::new(NAME, "1.0.0", "ranked search over the project's files")
            .with_capabilities(["search", "lookup", "context"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        let mut draft = Draft::new(project, query)?;
        for reading in READINGS {
            if reading(&mut draft)? == Outcome::Answered {
                if draft.depth > 0 && !draft.is_empty() {
                    ranked::answer(&mut draft)?;
                }
                return Ok(draft.finish());
            }
        }
        ranked::answer(&mut draft)?;
        Ok(draft.finish())
    }
}

proagent_sdk::export!(Filesystem);

#[cfg(test)]
mod tests;
