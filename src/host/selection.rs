//! Decides which frameworks a query uses, and whether the user has allowed each.

use indexmap::IndexSet;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;

use super::{Host, Permit, Query, Remote, SelectedPlugin};
use crate::plugin::source::{self, Approval, Location};
use crate::project::{Configured, Project, Section};

/// What a query uses when nothing names a framework.
pub const DEFAULT_FRAMEWORK: &str = "filesystem";

impl Host {
    /// The frameworks that a query is put to, and any notices of those that it is not.
    pub(super) fn select_for(
        &self,
        project: &Project,
        query: &Query,
    ) -> Result<(Vec<SelectedPlugin>, Vec<Diagnostic>)> {
        let mut selection = self.select_known(project, &query.frameworks)?;
        let is_open = selection.is_empty() && query.specs.is_empty();
        if let Some(navigation) = query.navigation.filter(|_| is_open) {
            return self.select_navigators(project, navigation);
        } else if is_open || !query.specs.is_empty() {
            selection.extend(self.select(project, &query.specs)?);
        }
        if is_open {
            selection.retain(SelectedPlugin::answers_tasks);
        }
        if let Some(grant) = &query.grant
            && let [only] = &mut selection[..]
        {
            only.permit = Some(Permit::typed(grant.clone()));
        }
        selection.iter_mut().for_each(|selected| selected.add_settings(&query.settings));
        self.keep_for_remote(selection, query)
    }

    /// Keeps those that `query` is for, with a notice of each remote one that is left out.
    fn keep_for_remote(
        &self,
        mut selection: Vec<SelectedPlugin>,
        query: &Query,
    ) -> Result<(Vec<SelectedPlugin>, Vec<Diagnostic>)> {
        let is_named = !query.frameworks.is_empty() || !query.specs.is_empty();
        let is_unwanted = |selected: &mut SelectedPlugin| match query.remote {
            Remote::Never => selected.permit.is_some(),
            Remote::Also => false,
            Remote::Only => selected.permit.is_none(),
        };
        let left_out = Vec::from_iter(selection.extract_if(.., is_unwanted));
        let mut notices = Vec::new();
        for name in left_out.iter().map(|selected| self.name_of(selected, None)) {
            let message = format!("`{name}` has the network, and was not asked");
            match (query.remote, is_named) {
                (Remote::Only, false) => {}
                (Remote::Only, true) => {
                    return Err(Error::invalid_input(format!(
                        "`{name}` has no grant for the network"
                    )));
                }
                (_, true) => {
                    return Err(Error::invalid_input(message).with_remedy(Remedy::AskRemote));
                }
                (_, false) => {
                    notices.push(
                        Diagnostic::new(Code::Skipped, message).with_remedy(Remedy::AskRemote),
                    );
                }
            }
        }
        if selection.is_empty() && query.remote == Remote::Only {
            return Err(Error::invalid_input("no framework here has a grant for the network")
                .with_remedy(Remedy::ShowNeeds));
        } else if selection.is_empty() {
            selection.push(SelectedPlugin::of_listed(self.registry.built_in(DEFAULT_FRAMEWORK)));
        }
        Ok((selection, notices))
    }

    /// The frameworks of `typed`, or else the project's.
    pub(crate) fn select(
        &self,
        project: &Project,
        typed: &[String],
    ) -> Result<Vec<SelectedPlugin>> {
        let mut configured = self.configured(project);
        if typed.is_empty() && configured.is_empty() {
            configured.push(self.resolve_user_spec(&[], DEFAULT_FRAMEWORK)?);
        }
        if typed.is_empty() {
            return Ok(configured);
        }
        let mut selection: Vec<SelectedPlugin> = Vec::new();
        for spec in typed {
            let selected = self.resolve_user_spec(&configured, spec)?;
            if !selection.iter().any(|earlier| earlier.entry == selected.entry) {
                selection.push(selected);
            }
        }
        Ok(selection)
    }

    /// Picks among what the project uses and what is bundled. No name is ever taken for a spec.
    fn select_known(&self, project: &Project, names: &[String]) -> Result<Vec<SelectedPlugin>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = self.configured(project);
        for listed in self.registry.entries().iter().filter(|listed| listed.remote.is_none()) {
            known.push(SelectedPlugin::of_listed(listed));
        }
        let mut known_names: Vec<String> = known.iter().map(|it| self.name_of(it, None)).collect();
        if !names.iter().all(|name| known_names.contains(name)) {
            // An entry without a name is called what its plugin calls itself.
            let in_use =
                self.frameworks_in_use(project)?.into_iter().take(project.frameworks().len());
            known_names.iter_mut().zip(in_use).for_each(|(name, framework)| *name = framework.name);
        }
        let mut selection: Vec<SelectedPlugin> = Vec::new();
        for name in names {
            let position = known_names.iter().position(|known| known == name).ok_or_else(|| {
                let listed: Vec<&str> =
                    IndexSet::<&str>::from_iter(known_names.iter().map(String::as_str))
                        .into_iter()
                        .collect();
                Error::invalid_input(format!(
                    "there is no framework `{}` here",
                    source::display(name)
                ))
                .with_hint(format!("give one of: {}", listed.join(", ")))
            })?;
            if !selection.iter().any(|earlier| earlier.entry == known[position].entry) {
                selection.push(known[position].clone());
            }
        }
        Ok(selection)
    }

    /// The frameworks that the project's files name.
    pub(crate) fn configured(&self, project: &Project) -> Vec<SelectedPlugin> {
        self.configured_in(project, Section::Framework)
    }

    /// What the project's files name. They cannot allow anything themselves.
    pub(crate) fn configured_in(&self, project: &Project, section: Section) -> Vec<SelectedPlugin> {
        let select = |entry: Configured| {
            let location = source::locate(&entry.spec, &self.root, &self.root, &self.registry)
                .map_err(|error| error.to_load_failure());
            let blocked_by = location
                .as_ref()
                .ok()
                .and_then(|location| self.blocked_by(project, section, &entry, location));
            let selected = SelectedPlugin { section, entry, location, blocked_by, permit: None };
            SelectedPlugin { permit: self.permit_of(project, &selected), ..selected }
        };
        let entries = match section {
            Section::Framework => project.frameworks(),
            Section::Language => project.config.entries(section).to_vec(),
        };
        entries.into_iter().map(select).collect()
    }

    fn blocked_by(
        &self,
        project: &Project,
        section: Section,
        entry: &Configured,
        location: &Location,
    ) -> Option<Diagnostic> {
        let spec = location.spec(&self.root);
        let is_unpinned = matches!(location, Location::Remote(_)) && entry.pin.is_none();
        let by_typing = match section {
            Section::Framework => Remedy::ApproveFramework(spec.clone()),
            Section::Language => Remedy::ApproveLanguage(spec.clone()),
        };
        let missing = location.approval(&self.root).filter(|it| !it.is_in(&project.approvals));
        let (code, mut message, remedy) = match missing {
            Some(Approval::Fetching(url)) => {
                let remedy = if is_unpinned { by_typing } else { Remedy::ApprovePinnedFrameworks };
                (Code::NotApproved, format!("you have not approved fetching `{url}`"), remedy)
            }
            Some(Approval::Outside(path)) => (
                Code::NotApproved,
                format!("`{}` is outside the project", path.display()),
                by_typing,
            ),
            None if is_unpinned => (
                Code::LoadFailed,
                format!("`{spec}` is not pinned to a commit or a hash"),
                by_typing,
            ),
            None => return None,
        };
        if let Some(distrust) = project.approvals.distrust() {
            message += &format!(" ({distrust})");
        }
        Some(Diagnostic::new(code, message).with_remedy(remedy))
    }

    /// A spec that the user typed, with the project's name, pin, settings and grant for it if it has any.
    ///
    /// Typing only the name of a project's entry approves nothing: the user has not seen its spec.
    pub(crate) fn resolve_user_spec(
        &self,
        configured: &[SelectedPlugin],
        spec: &str,
    ) -> Result<SelectedPlugin> {
        let is_named = |selected: &&SelectedPlugin| {
            selected.entry.name.as_deref() == Some(spec) && source::is_bare_name(spec)
        };
        let named = configured.iter().find(is_named).filter(|_| self.registry.get(spec).is_none());
        let server = source::is_bare_name(spec).then(|| self.registry.server(spec)).flatten();
        // Under a listed server's name, a clone could offer code of its own, which needs no approval.
        let has_own_claim = |it: &&SelectedPlugin| match (server, &it.location) {
            (None, _) => true,
            (Some(server), Ok(Location::Remote(own))) => *own != server.spec,
            (Some(_), _) => false,
        };
        if let Some(named) = named.filter(has_own_claim) {
            return Ok(named.clone());
        }
        let own_names = Vec::from_iter(configured.iter().filter_map(|it| it.entry.name.as_deref()));
        let suggest = |error: Error| match proagent_base::text::closest(spec, &own_names) {
            Some(name) if source::is_bare_name(spec) => {
                error.with_hint(format!("did you mean `{name}`?"))
            }
            _ => error,
        };
        let mut location =
            source::locate(spec, &self.current, &self.root, &self.registry).map_err(suggest)?;
        location.set_typed(true);
        let same = named.into_iter().chain(configured).find(|selected| selected.is_at(&location));
        let server = server.filter(|it| location.is_same(&Location::Remote(it.spec.clone())));
        let (entry, permit) = match (same, server) {
            (Some(same), _) => (same.entry.clone(), same.permit.clone()),
            (None, Some(server)) => (server.to_entry(), None),
            (None, None) => (Configured::from_spec(location.spec(&self.root)), None),
        };
        let section = Section::Framework;
        let location = Ok(location);
        Ok(SelectedPlugin { section, entry, location, blocked_by: None, permit })
    }

    /// Finds one of the project's frameworks by its name, or else by its spec.
    pub(crate) fn find_configured(
        &self,
        selection: &[SelectedPlugin],
        typed: &str,
    ) -> Result<usize> {
        let names = Vec::from_iter(selection.iter().map(|selected| self.name_of(selected, None)));
        let by_spec = || {
            let location = source::locate(typed, &self.current, &self.root, &self.registry);
            selection.iter().position(|selected| {
                selected.entry.spec == typed || location.as_ref().is_ok_and(|it| selected.is_at(it))
            })
        };
        names.iter().position(|name| name == typed).or_else(by_spec).ok_or_else(|| {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let hint = match proagent_base::text::closest(typed, &names) {
                Some(name) => format!("did you mean `{name}`?"),
                None if names.is_empty() => "it has none of its own".into(),
                None => format!("it has: {}", names.join(", ")),
            };
            let typed = source::display(typed);
            Error::invalid_input(format!("the project has no framework `{typed}`")).with_hint(hint)
        })
    }

    /// What to call a framework that describes itself as `described`. Only a registry entry may
    /// have a registry entry's name.
    pub(crate) fn name_of(&self, selected: &SelectedPlugin, described: Option<&str>) -> String {
        let given =
            selected.entry.name.as_deref().map(|name| proagent_base::text::one_line(name, 100));
        let listed = match &selected.location {
            Ok(Location::Listed(listed)) => Some(listed.name.clone()),
            _ => None,
        };
        let name = given
            .or(listed.clone())
            .or(described.map(String::from))
            .filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| source::name_from_spec(&selected.entry.spec));
        match self.registry.get(&name) {
            Some(owner) if listed.as_ref() != Some(&owner.name) => format!("external-{name}"),
            _ => name,
        }
    }
}
