//! Navigation: the references, callees, outline, text and history of the code's definitions.

mod answer;
mod callees;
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
        let description =
            "the references, callees, outline, text and history of the code's definitions";
        Info::new(NAME, "1.0.0", description).with_capabilities([
            "references",
            "callees",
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
        let capability = query.capability.as_deref();
        // `read` takes several targets, one to a line.
        let most_lines = if capability == Some("read") { usize::MAX } else { 1 };
        let lines = query.task.trim().lines();
        if lines.clone().count() > most_lines || lines.clone().any(|it| it.len() > MAX_TARGET_BYTES)
        {
            return Ok(nothing("that is no name or path; `context` searches for text"));
        }
        match capability {
            Some("references") => references::answer(project, query),
            Some("callees") => callees::answer(project, query),
            Some("outline") => outline::answer(project, query),
            Some("history") => history::answer(project, query),
            _ => read::answer(project, query),
        }
    }
}

proagent_sdk::export!(Symbols);

#[cfg(test)]
mod tests;
