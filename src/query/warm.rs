//! Does ahead of time what a first query would wait for.

use serde::Serialize;

use super::{Host, Query};
use crate::answer::{Answer, Diagnostic};
use crate::error::Result;
use crate::project::Project;

/// The JSON of warming the cache.
#[derive(Serialize)]
pub struct Warmed {
    /// How many visible files the index covers.
    pub files: usize,
    pub frameworks: Vec<WarmedFramework>,
}

#[derive(Serialize)]
pub struct WarmedFramework {
    pub name: String,
    pub ready: bool,
    /// Why it is not.
    pub diagnostics: Vec<Diagnostic>,
}

impl Host {
    /// Indexes the project, and puts one query to its frameworks. That fetches and compiles each, runs
    /// its `discover`, and has the host read whatever else it asks for, such as the history.
    pub(crate) fn warm(&self) -> Result<Warmed> {
        let snapshot = self.snapshot(&Project::load(&self.root)?)?;
        snapshot.search.prepare();
        let files = snapshot.view.listing().files.len();
        drop(snapshot);

        let summarise = |answer: Answer| {
            let (ready, name, mut diagnostics) =
                (!answer.failed(), answer.framework, answer.diagnostics);
            diagnostics.retain(|diagnostic| diagnostic.code.is_failure());
            WarmedFramework { name, ready, diagnostics }
        };
        let answers = self.retrieve(&Query::new("project overview"))?;
        Ok(Warmed { files, frameworks: answers.into_iter().map(summarise).collect() })
    }
}
