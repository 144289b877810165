//! The frameworks that may speak without being asked for: the registry's, and those whose code this
//! user has accepted. Otherwise a clone or a pull could put words into every prompt. One that has the
//! network is never among them, nor is a server.

use std::sync::Arc;

use proagent_base::answer::Answer;
use proagent_base::error::Result;
use proagent_code::Snapshot;

use super::{DEFAULT_FRAMEWORK, Host, Query, SelectedPlugin};
use crate::plugin::source::Location;
use crate::project::Project;

/// One of those frameworks, ready to be asked several things about the same files.
#[derive(Clone)]
pub struct Accepted {
    host: Host,
    project: Arc<Project>,
    snapshot: Arc<Snapshot>,
    selected: SelectedPlugin,
}

#[derive(Default)]
pub struct Readiness {
    /// Those that can answer at once.
    pub ready: Vec<Accepted>,
    /// Whether others are missing because they are not fetched or compiled, or the project is not indexed.
    pub is_cold: bool,
    /// Those that the user once allowed, and whose code is now another.
    pub changed: Vec<Changed>,
}

pub struct Changed {
    pub spec: String,
    /// Of the code that it has now. Empty if that cannot be told.
    pub sha256: String,
}

enum Standing {
    Accepted,
    Changed(Changed),
    NeverAccepted,
}

impl Host {
    pub(crate) fn accepted(&self) -> Result<Readiness> {
        let project = Arc::new(Project::load(&self.root)?);
        let (selection, changed) = self.select_accepted(&project)?;
        let mut readiness = Readiness { changed, ..Readiness::default() };
        if selection.is_empty() || !self.engine.has_stored_index() {
            return Ok(Readiness { is_cold: !selection.is_empty(), ..readiness });
        }
        let snapshot = self.snapshot(&project)?;
        for selected in selection {
            let Ok(loaded) = self.load_without_fetching(&selected, &snapshot.view) else {
                continue;
            };
            if loaded.is_some_and(|loaded| self.sandbox.is_compiled(&loaded.plugin)) {
                let host = self.clone();
                let project = project.clone();
                let snapshot = snapshot.clone();
                readiness.ready.push(Accepted { host, project, snapshot, selected });
            } else {
                readiness.is_cold = true;
            }
        }
        Ok(readiness)
    }

    /// The names of the project's other frameworks.
    pub(crate) fn unaccepted_frameworks(&self) -> Result<Vec<String>> {
        let project = Project::load(&self.root)?;
        let mut selection = self.configured(&project);
        selection.retain(|it| it.location.is_ok() && it.may_answer_prompts());
        selection.retain(|it| !matches!(self.standing(&project, it), Standing::Accepted));
        Ok(selection.iter().map(|selected| self.name_of(selected, None)).collect())
    }

    pub(super) fn select_accepted(
        &self,
        project: &Project,
    ) -> Result<(Vec<SelectedPlugin>, Vec<Changed>)> {
        let mut accepted = Vec::new();
        let mut changed = Vec::new();
        for mut selected in
            self.select(project, &[])?.into_iter().filter(|it| it.may_answer_prompts())
        {
            // The name that a clone gives a bundled framework is the clone's text.
            if matches!(selected.location, Ok(Location::Listed(_))) {
                selected.entry.name = None;
            }
            match self.standing(project, &selected) {
                Standing::Accepted => accepted.push(selected),
                Standing::Changed(plugin) => changed.push(plugin),
                Standing::NeverAccepted => {}
            }
        }
        Ok((accepted, changed))
    }

    fn standing(&self, project: &Project, selected: &SelectedPlugin) -> Standing {
        let location = match selected.location() {
            Ok(Location::Listed(_)) => return Standing::Accepted,
            Ok(location) => location,
            Err(_) => return Standing::NeverAccepted,
        };
        let spec = location.spec(&self.root);
        // One that needs an approval to load has it, or it would have no location.
        if location.approval(&self.root).is_none() && !project.approvals.has_accepted(&spec) {
            return Standing::NeverAccepted;
        }
        match location.code_sha256(selected.entry.pin.as_ref(), &self.root) {
            Some(sha256) if project.approvals.has_accepted_code(&spec, &sha256) => {
                Standing::Accepted
            }
            sha256 => Standing::Changed(Changed { spec, sha256: sha256.unwrap_or_default() }),
        }
    }
}

impl Accepted {
    /// Whether it is the built-in search.
    pub fn is_default(&self) -> bool {
        matches!(&self.selected.location, Ok(Location::Listed(it)) if it.name == DEFAULT_FRAMEWORK)
    }

    /// Whether it comes from the registry, so that a project can name it without anybody's consent.
    pub fn is_listed(&self) -> bool {
        matches!(&self.selected.location, Ok(Location::Listed(_)))
    }

    pub fn ask(&self, query: &Query) -> Result<Answer> {
        let select = || Ok((vec![self.selected.clone()], Vec::new()));
        Ok(self
            .host
            .retrieve_from(&self.project, self.snapshot.clone(), query, select)?
            .remove(0)
            .0)
    }
}
