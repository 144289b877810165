//! Lists the frameworks that a project uses or could use.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::Result;
use proagent_base::remedy::Remedy;
use serde::Serialize;

use super::{Described, Host, Need, NeedFix, SelectedPlugin};
use crate::plugin::Info;
use crate::plugin::source::{self, Listed, ListedServer, Location};
use crate::project::{Project, Section};

/// A framework that is in the registry or in use. This is also the JSON of
/// `proagent context frameworks`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Framework {
    /// The name that its answers carry.
    pub name: String,
    /// Its own version. Empty if it does not load.
    pub version: String,
    /// The kinds of question that it says it answers.
    pub capabilities: Vec<String>,
    /// One line on what it finds.
    pub description: String,
    /// Where it comes from.
    pub origin: Origin,
    /// The spec of an external framework.
    #[serde(rename = "module", skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The commit that a framework from git is pinned to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The hash that a framework from an OCI registry or a web server is pinned to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Whether a query that names no framework uses it.
    pub in_use: bool,
    /// Whether the project has the files that it is for.
    pub applies: bool,
    /// Whether the user has granted it the network, so that it does not see the project.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub remote: bool,
    /// What it says that it needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Need>,
    /// Why it cannot be used, if it cannot.
    pub diagnostics: Vec<Diagnostic>,
}

/// Where a [`Framework`] comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// It is bundled, and suits any project.
    Builtin,
    /// It is in the registry, and suits projects that have its files.
    Optional,
    /// It is a file, a package or a URL that the user named.
    #[default]
    External,
}

impl Host {
    /// The frameworks in use, then the rest of the registry. Of those in use, any that is external or
    /// has needs is loaded.
    pub fn frameworks(&self) -> Result<Vec<Framework>> {
        let project = Project::load(&self.root)?;
        let in_use = self.frameworks_in_use(&project)?;
        Ok(in_use.into_iter().chain(self.frameworks_not_in_use(&project)?).collect())
    }

    pub(crate) fn frameworks_in_use(&self, project: &Project) -> Result<Vec<Framework>> {
        self.frameworks_named(project, &[])
    }

    /// The frameworks that a query with these specs would use.
    pub(crate) fn frameworks_named(
        &self,
        project: &Project,
        specs: &[String],
    ) -> Result<Vec<Framework>> {
        self.summarise_all(project, &self.select(project, specs)?)
    }

    /// Loads those in `selection` that the registry cannot speak for.
    pub(super) fn summarise_all(
        &self,
        project: &Project,
        selection: &[SelectedPlugin],
    ) -> Result<Vec<Framework>> {
        let listed = |selected: &SelectedPlugin| match &selected.location {
            Ok(Location::Listed(it)) if it.needs.is_none() && selected.permit.is_none() => {
                Some(it.clone())
            }
            _ => None,
        };
        let to_load = Vec::from_iter(selection.iter().filter(|it| listed(it).is_none()).cloned());
        let described = match (!to_load.is_empty()).then(|| self.snapshot(project)) {
            None => Vec::new(),
            Some(Ok(snapshot)) => self.describe(&to_load, &snapshot),
            Some(Err(error)) => vec![Err(error.to_load_failure()); to_load.len()],
        };
        let mut described = described.into_iter();
        let summarise = |selected: &SelectedPlugin| {
            let described = match listed(selected) {
                Some(listed) => Ok(as_described(&listed)),
                None => described.next().expect("each of the others was described"),
            };
            self.summarise(project, selected, described)
        };
        Ok(selection.iter().map(summarise).collect())
    }

    /// The languages that the project has added, in the form of frameworks.
    pub(crate) fn languages_in_use(&self, project: &Project) -> Result<Vec<Framework>> {
        self.summarise_all(project, &self.configured_in(project, Section::Language))
    }

    pub(crate) fn frameworks_not_in_use(&self, project: &Project) -> Result<Vec<Framework>> {
        let in_use = self.select(project, &[])?;
        let mut unused = Vec::new();
        for listed in self.registry.entries() {
            if !in_use.iter().any(|selected| selected.is_at(&Location::Listed(listed.clone()))) {
                let framework = self.summarise(
                    project,
                    &SelectedPlugin::of_listed(listed),
                    Ok(as_described(listed)),
                );
                unused.push(Framework { in_use: false, ..framework });
            }
        }
        let is_in_use = |server: &ListedServer| {
            in_use
                .iter()
                .any(|it| matches!(&it.location, Ok(Location::Remote(own)) if server.is_at(own)))
        };
        let servers = self.registry.servers().filter(|server| !is_in_use(server));
        unused.extend(servers.map(|server| self.summarise_listed_server(project, server)));
        Ok(unused)
    }

    fn summarise_listed_server(&self, project: &Project, server: &ListedServer) -> Framework {
        let location = Location::Remote(server.spec.clone());
        let described = Described::new(server.info(), location.clone(), None);
        let described = Described { needs: server.needs_with(&server.flags), ..described };
        let selected = SelectedPlugin {
            section: Section::Framework,
            entry: server.to_entry(),
            location: Ok(location),
            blocked_by: None,
            permit: None,
        };
        let mut framework = self.summarise(project, &selected, Ok(described));
        // Its spec alone would lack its flags.
        for need in &mut framework.needs {
            if let Some(NeedFix::Remedy(Remedy::AllowRequests(spec, ..))) = &mut need.fix {
                spec.clone_from(&server.name);
            }
        }
        let applies = server.applies_to(&self.root);
        Framework { origin: Origin::Optional, in_use: false, applies, ..framework }
    }

    /// A framework that is in use, with what it said of itself.
    pub(crate) fn summarise(
        &self,
        project: &Project,
        selected: &SelectedPlugin,
        described: Result<Described, Diagnostic>,
    ) -> Framework {
        let name = self.name_of(selected, described.as_ref().ok().map(|it| it.info.name.as_str()));
        let remote = selected.permit.is_some();
        let mut framework = Framework { name, in_use: true, remote, ..Framework::default() };
        match described {
            Ok(Described { info, needs, problems, .. }) => {
                let Info { version, description, capabilities, .. } = info;
                let mut diagnostics =
                    Vec::from_iter(selected.blocked_by.iter().cloned().chain(problems));
                let needs = self.list_needs(project, selected, &needs).unwrap_or_else(|problem| {
                    let message = format!("its needs cannot be shown: {problem}");
                    diagnostics.push(Diagnostic::new(Code::InvalidOutput, message));
                    Vec::new()
                });
                framework = Framework {
                    version,
                    description,
                    capabilities,
                    needs,
                    diagnostics,
                    ..framework
                };
            }
            Err(failure) => framework.diagnostics.push(failure),
        }
        let pin = match &selected.location {
            Ok(Location::Listed(listed)) => listed.remote.as_ref().map(|(_, pin)| pin),
            _ => selected.entry.pin.as_ref(),
        };
        framework.commit = pin.and_then(|pin| pin.commit.clone());
        framework.sha256 = pin.filter(|pin| pin.commit.is_none()).map(|pin| pin.sha256.clone());
        match &selected.location {
            Ok(Location::Listed(listed)) => Framework {
                origin: if listed.is_optional { Origin::Optional } else { Origin::Builtin },
                applies: listed.applies_to(&self.root),
                ..framework
            },
            _ => Framework {
                origin: Origin::External,
                spec: Some(source::display(&selected.entry.spec)),
                applies: true,
                ..framework
            },
        }
    }
}

/// What the registry says of a plugin, as if the plugin had said it.
fn as_described(listed: &Arc<Listed>) -> Described {
    let described = Described::new(listed.info.clone(), Location::Listed(listed.clone()), None);
    Described { needs: listed.needs.clone().unwrap_or_default(), ..described }
}
