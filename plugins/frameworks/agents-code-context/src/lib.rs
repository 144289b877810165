//! Finds the part of the project that a task is about, and answers with the `AGENTS.md` contracts
//! that govern it and its neighbours. It reads the annotations of Agent Code Context (ACC).
//!
//! `discover` builds a [`ProjectModel`]. `retrieve` turns the query into targets
//! ([`focus`]) and writes one of the [`answers`] about them.

mod answers;
mod auxiliary;
mod boundaries;
mod cache;
mod config;
mod declared;
mod document;
mod file_walk;
mod focus;
mod graph;
mod ignore;
mod language;
mod links;
mod lists;
mod mentions;
mod model;
mod packages;
mod paths;
mod rank;
mod reading;
mod tree;
mod users;
mod vocabulary;

use answers::CAPABILITIES;
use model::ProjectModel;
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval};

struct AgentsCodeContext(ProjectModel);

impl Framework for AgentsCodeContext {
    fn describe() -> Info {
        let description = "the AGENTS.md contracts, dependencies and impact that bear on a task";
        Info::new("agents-code-context", "1.0.0", description)
            .with_capabilities(CAPABILITIES.map(|capability| capability.name))
    }

    fn discover(project: &Project) -> Result<Self> {
        ProjectModel::build(project).map(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        answers::answer(project, &self.0, query)
    }
}

proagent_sdk::export!(AgentsCodeContext);

#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
