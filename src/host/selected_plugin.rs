//! One plugin that a command is to run, with the project's entry for it.

use std::sync::Arc;

use proagent_base::answer::Diagnostic;
use proagent_base::grant::Grant;
use proagent_view::IgnoreOverride;

use super::{Permit, Settings};
use crate::plugin::source::{Listed, Location};
use crate::project::{Configured, Section};

/// A framework or a language to run, or the reason that it will not be.
#[derive(Clone, PartialEq)]
pub struct SelectedPlugin {
    pub section: Section,
    pub entry: Configured,
    /// An error if the spec names nothing.
    pub location: Result<Location, Diagnostic>,
    /// Why it may not be loaded until the user acts.
    pub blocked_by: Option<Diagnostic>,
    /// Set if it has the network, and so not the project.
    pub permit: Option<Permit>,
}

impl SelectedPlugin {
    pub fn of_listed(listed: &Arc<Listed>) -> Self {
        let entry = Configured::from_spec(&listed.name);
        let location = Location::Listed(listed.clone());
        let section = Section::Framework;
        let location = Ok(location);
        Self { section, entry, location, blocked_by: None, permit: None }
    }

    /// Each replaces any setting of the same name.
    pub fn add_settings(&mut self, typed: &Settings) {
        if !typed.is_empty() {
            let mut all: Settings = serde_json::from_str(&self.entry.settings).unwrap_or_default();
            all.extend(typed.clone());
            self.entry.settings = serde_json::Value::from(all).to_string();
        }
    }

    /// Where to load it from, if that may be done.
    pub fn location(&self) -> Result<&Location, Diagnostic> {
        match (&self.location, &self.blocked_by) {
            (Err(failure), _) | (_, Some(failure)) => Err(failure.clone()),
            (Ok(location), None) => Ok(location),
        }
    }

    /// The same plugin with nothing of the project, and a grant that allows no request.
    pub fn apart(&self) -> Self {
        Self { permit: Some(Permit::typed(Grant::default())), ..self.clone() }
    }

    /// Whether it can read any of the project's files.
    pub fn sees_project(&self) -> bool {
        self.permit.as_ref().is_none_or(|permit| !permit.grant.shared.is_empty())
    }

    /// False for a server that has no recipe for that.
    pub fn answers_tasks(&self) -> bool {
        !self.entry.is_server || !self.entry.flags.search.0.is_empty()
    }

    /// Whether the prompt hook would ask it, once it is accepted.
    pub fn may_answer_prompts(&self) -> bool {
        let uses_tools = self.entry.is_server || !self.entry.flags.search.0.is_empty();
        self.section == Section::Framework && self.permit.is_none() && !uses_tools
    }

    pub fn ignore_override(&self) -> IgnoreOverride {
        match &self.location {
            Ok(Location::Listed(listed)) if self.permit.is_none() => listed.ignore_override,
            _ => IgnoreOverride::None,
        }
    }

    pub fn is_at(&self, location: &Location) -> bool {
        self.location.as_ref().is_ok_and(|own| own.is_same(location))
    }
}
