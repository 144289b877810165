//! Keeps a framework that has the network apart from the project.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::grant::Grant;
use proagent_base::remedy::Remedy;
use proagent_base::storage;
use proagent_code::{Engine, Snapshot};
use proagent_view::{Scopes, View};

use super::permit::{Permit, Stored};
use super::{Host, Query, SelectedPlugin, globs};
use crate::plugin::{Plugin, Request};
use crate::project::{Binding, Configured, Project, Section};

impl Host {
    pub(super) fn permit_of(&self, project: &Project, selected: &SelectedPlugin) -> Option<Permit> {
        let grants = &project.approvals.granted.network;
        if grants.is_empty() || selected.section != Section::Framework {
            return None;
        }
        let found =
            grants.find(&self.name_of(selected, None), &self.spec_of(selected), &selected.entry)?;
        let stored = Stored { framework: found.framework.clone(), binding: found.binding.clone() };
        Some(Permit { grant: found.grant.clone().into(), stored: Some(stored) })
    }

    pub(crate) fn spec_of(&self, selected: &SelectedPlugin) -> String {
        match &selected.location {
            Ok(location) => location.spec(&self.root),
            Err(_) => crate::plugin::source::display(&selected.entry.spec),
        }
    }

    /// Whether any of the project's frameworks that answer tasks has a grant.
    pub(crate) fn has_remote_frameworks(&self) -> bool {
        let is_remote = |it: &SelectedPlugin| it.permit.is_some() && it.answers_tasks();
        let has_one = |it: Project| self.configured(&it).iter().any(is_remote);
        Project::load(&self.root).is_ok_and(has_one)
    }

    /// Fails if the plugin is no longer what its grant was given for.
    pub(super) fn check_binding(
        &self,
        selected: &SelectedPlugin,
        plugin: &Plugin,
    ) -> Result<(), Diagnostic> {
        let Some(Permit { grant, stored: Some(stored) }) = &selected.permit else { return Ok(()) };
        let now = Binding::new(self.spec_of(selected), plugin.code_sha256(), &selected.entry);
        let Some(change) = stored.binding.change(&now) else { return Ok(()) };
        let message = format!("its grant for the network is suspended, since {change} changed");
        Err(Diagnostic::new(Code::NotApproved, message).with_remedy(self.granting(selected, grant)))
    }

    /// The remedy that gives `grant` to this framework.
    pub(super) fn granting(&self, selected: &SelectedPlugin, grant: &Grant) -> Remedy {
        Remedy::GrantNetwork(self.argument_for(selected), grant.clone().into())
    }

    /// What stands for this framework after `init --context-framework`.
    pub(crate) fn argument_for(&self, selected: &SelectedPlugin) -> String {
        // A spec stands for the first entry that has it, so only its name picks a later one.
        let configured =
            Project::load(&self.root).map(|it| self.configured(&it)).unwrap_or_default();
        let first = configured.iter().find(|it| self.spec_of(it) == self.spec_of(selected));
        let is_later = |entry: &&Configured| first.is_some_and(|first| first.entry != **entry);
        let name = Some(&selected.entry).filter(is_later).and_then(|entry| entry.name.clone());
        name.unwrap_or_else(|| self.spec_of(selected))
    }

    /// What a framework sees whose grant shares these paths. It has an index of its own, so that
    /// not even a word's frequency comes from any other file.
    pub(crate) fn shared_snapshot(&self, whole: &View, shared: &[String]) -> Arc<Snapshot> {
        let key = storage::key(&Vec::from_iter(shared.iter().map(String::as_bytes)));
        let keeps_warm = false;
        let engine = Engine::new(&self.root, &self.cache.apart(&key), &self.progress, keeps_warm);
        let policy = whole.policy_sharing(shared);
        Arc::new(engine.snapshot(&[], policy, self.bundled_languages()))
    }

    /// The request as a framework with `grant` may have it. Resolving a path follows the project's
    /// links, so one that is not shared stays as it was typed, and a glob matches only what is.
    pub(super) fn request_for(
        &self,
        grant: &Grant,
        whole: &View,
        request: &Request,
        query: &Query,
    ) -> Request {
        let view = View::new(&self.root, &[], whole.policy_sharing(&grant.shared));
        let shared = Scopes::new(&grant.shared).ok().filter(|_| !grant.shared.is_empty());
        let is_shared = |path: &String| {
            shared.as_ref().is_some_and(|it| it.contains(path)) && view.hides(path).is_none()
        };
        let mut scopes = Vec::new();
        for typed in &query.scopes {
            match globs::expand(self, &view, typed) {
                Ok(Some(paths)) if !paths.is_empty() => scopes.extend(paths),
                _ => {
                    let resolved = self.literal_scope(whole, typed).filter(is_shared);
                    scopes.push(resolved.unwrap_or_else(|| typed.clone()));
                }
            }
        }
        let task = if whole.shows_dependencies() { &query.task } else { &request.task };
        Request { task: task.clone(), scopes, ..request.clone() }
    }
}
