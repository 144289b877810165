//! The frameworks that may speak without being asked for: the registry's, and those whose code this
//! user has accepted. Otherwise a clone or a pull could put words into every prompt. One that has the
//! network is never among them.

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
    choice: SelectedPlugin,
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
        let (choices, changed) = self.choose_accepted(&project)?;
        let mut readiness = Readiness { changed, ..Readiness::default() };
        if choices.is_empty() || !self.engine.has_stored_index() {
            return Ok(Readiness { is_cold: !choices.is_empty(), ..readiness });
        }
        let snapshot = self.snapshot(&project)?;
        for choice in choices {
            let Ok(loaded) = self.load_without_fetching(&choice, &snapshot.view) else { continue };
            if loaded.is_some_and(|loaded| self.sandbox.is_compiled(&loaded.plugin)) {
                let host = self.clone();
                let project = project.clone();
                let snapshot = snapshot.clone();
                readiness.ready.push(Accepted { host, project, snapshot, choice });
            } else {
                readiness.is_cold = true;
            }
        }
        Ok(readiness)
    }

    /// The names of the project's other frameworks.
    pub(crate) fn unaccepted_frameworks(&self) -> Result<Vec<String>> {
        let project = Project::load(&self.root)?;
        let mut choices = self.configured(&project);
        choices.retain(|it| it.location.is_ok() && it.permit.is_none());
        choices.retain(|it| !matches!(self.standing(&project, it), Standing::Accepted));
        Ok(choices.iter().map(|choice| self.name_of(choice, None)).collect())
    }

    pub(super) fn choose_accepted(
        &self,
        project: &Project,
    ) -> Result<(Vec<SelectedPlugin>, Vec<Changed>)> {
        let mut accepted = Vec::new();
        let mut changed = Vec::new();
        for mut choice in self.choose(project, &[])?.into_iter().filter(|it| it.permit.is_none()) {
            // The name that a clone gives a bundled framework is the clone's text.
            if matches!(choice.location, Ok(Location::Listed(_))) {
                choice.entry.name = None;
            }
            match self.standing(project, &choice) {
                Standing::Accepted => accepted.push(choice),
                Standing::Changed(plugin) => changed.push(plugin),
                Standing::NeverAccepted => {}
            }
        }
        Ok((accepted, changed))
    }

    fn standing(&self, project: &Project, choice: &SelectedPlugin) -> Standing {
        let location = match choice.location() {
            Ok(Location::Listed(_)) => return Standing::Accepted,
            Ok(location) => location,
            Err(_) => return Standing::NeverAccepted,
        };
        let spec = location.spec(&self.root);
        // One that needs an approval to load has it, or it would have no location.
        if location.approval(&self.root).is_none() && !project.approvals.has_accepted(&spec) {
            return Standing::NeverAccepted;
        }
        match location.code_sha256(choice.entry.pin.as_ref(), &self.root) {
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
        matches!(&self.choice.location, Ok(Location::Listed(it)) if it.name == DEFAULT_FRAMEWORK)
    }

    /// Whether it comes from the registry, so that a project can name it without anybody's consent.
    pub fn is_listed(&self) -> bool {
        matches!(&self.choice.location, Ok(Location::Listed(_)))
    }

    pub fn ask(&self, query: &Query) -> Result<Answer> {
        let choose = || Ok((vec![self.choice.clone()], Vec::new()));
        Ok(self
            .host
            .retrieve_from(&self.project, self.snapshot.clone(), query, choose)?
            .remove(0)
            .0)
    }
}
