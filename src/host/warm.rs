//! Does ahead of time what a first query would wait for.

use std::sync::Arc;

use proagent_base::answer::{Answer, Diagnostic};
use proagent_base::error::Result;
use proagent_code::Snapshot;
use serde::Serialize;

use super::{DEFAULT_NAVIGATOR, Host, Query, SelectedPlugin};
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
    pub(crate) fn warm(&self, only_accepted: bool) -> Result<Warmed> {
        let project = Project::load(&self.root)?;
        let snapshot = self.snapshot(&project)?;
        snapshot.search.prepare();
        let files = snapshot.view.listing().files.len();
        let mut selection = if only_accepted {
            self.select_accepted(&project)?.0
        } else {
            self.select(&project, &[])?
        };
        // One with the network is only compiled, since a made-up query would leave the machine.
        let is_unasked = |it: &mut SelectedPlugin| it.permit.is_some() || !it.answers_tasks();
        let remote = Vec::from_iter(selection.extract_if(.., is_unasked));
        let remote = self.summarise_all(&project, &remote)?.into_iter().map(|framework| {
            let name = framework.name;
            let mut diagnostics = framework.diagnostics;
            diagnostics.retain(|diagnostic| diagnostic.code.is_failure());
            WarmedFramework { name, ready: diagnostics.is_empty(), diagnostics }
        });
        let query = Query::new("project overview");
        let answers =
            self.retrieve_from(&project, snapshot.clone(), &query, || Ok((selection, Vec::new())))?;
        self.compile_for_navigation(&snapshot);

        let summarise = |(answer, _): (Answer, _)| {
            let ready = !answer.failed();
            let name = answer.framework;
            let mut diagnostics = answer.diagnostics;
            diagnostics.retain(|diagnostic| diagnostic.code.is_failure());
            WarmedFramework { name, ready, diagnostics }
        };
        Ok(Warmed { files, frameworks: answers.into_iter().map(summarise).chain(remote).collect() })
    }

    /// Indexes and compiles, but asks no framework anything: in a host that keeps its instances, a
    /// made-up query would leave its mark on them.
    pub(crate) fn warm_without_asking(&self) -> Result<()> {
        let project = Project::load(&self.root)?;
        let snapshot = self.snapshot(&project)?;
        let mut selection = self.select(&project, &[])?;
        selection.retain(SelectedPlugin::answers_tasks);
        std::thread::scope(|scope| {
            scope.spawn(|| self.describe(&selection, &snapshot));
            snapshot.search.prepare();
        });
        self.compile_for_navigation(&snapshot);
        Ok(())
    }

    fn compile_for_navigation(&self, snapshot: &Arc<Snapshot>) {
        self.describe(
            &[SelectedPlugin::of_listed(self.registry.built_in(DEFAULT_NAVIGATOR))],
            snapshot,
        );
        snapshot.syntax.prepare_languages_in_use();
        self.cache.evict();
    }
}
