//! The default framework. It works out what kind of task it has, and shows only the lines that
//! answer that kind.

mod absent;
mod definition;
mod draft;
mod message;
mod name;
mod place;
mod ranked;
mod slips;
mod source;
mod text;
mod uses;
mod window;

use draft::Draft;
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval};

struct Filesystem;

impl Framework for Filesystem {
    fn describe() -> Info {
        Info::new("filesystem", "1.0.0", "ranked search over the project's files")
            .with_capabilities(["search", "lookup", "context"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    /// Each reading of the task says whether it has answered it. The surest are tried first.
    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        let mut draft = Draft::new(project, query);
        let is_answered = place::file(&mut draft)?
            || name::answer(&mut draft)?
            || place::traceback(&mut draft)?
            || text::answer(&mut draft)?;
        if !is_answered || draft.depth > 0 && !draft.is_empty() {
            ranked::answer(&mut draft)?;
        }
        Ok(draft.finish())
    }
}

proagent_sdk::export!(Filesystem);

#[cfg(test)]
mod tests;
