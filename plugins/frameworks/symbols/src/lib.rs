//! Navigation: the references, outline, text and history of the code's definitions.

mod answer;
mod history;
mod impact;
mod map;
mod outline;
mod read;
mod references;

mod target;
mod words;

use answer::{NAME, nothing};
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval};

/// No name is longer than this, and a path with its lines is hardly so.
const MAX_TARGET_BYTES: usize = 1000;

struct Symbols;

impl Framework for Symbols {
    fn describe() -> Info {
        let description = "the references, outline, text and history of the code's definitions";
        Info::new(NAME, "1.0.0", description).with_capabilities([
            "references",
            "outline",
            "read",
            "history",
            "change-impact",
        ])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        if query.capability.as_deref() == Some("change-impact") {
            return impact::answer(project, query);
        }
        let task = query.task.trim();
        if task.len() > MAX_TARGET_BYTES || task.contains('\n') {
            return Ok(nothing("that is no name or path; `context` searches for text"));
        }
        match query.capability.as_deref() {
            Some("references") => references::answer(project, query),
            Some("outline") => outline::answer(project, query),
            Some("history") => history::answer(project, query),
            _ => read::answer(project, query),
        }
    }
}

proagent_sdk::export!(Symbols);

#[cfg(test)]
mod tests;
