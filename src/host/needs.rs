//! Sets what a plugin says that it needs against what the user has given it.

use proagent_base::grant::{Grant, GrantedHost};
use proagent_base::remedy::Remedy;
use proagent_base::storage::canonical_or_planned;
use proagent_base::text::one_line;
use serde::Serialize;

use super::{Host, SelectedPlugin};
use crate::plugin::source::{ListedServer, Location};
use crate::plugin::{Needs, Setting};
use crate::project::Project;

/// Something that a framework says that it needs. Saying so grants nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Need {
    /// What sort of thing it is.
    pub kind: NeedKind,
    /// For people. Its wording may change.
    pub description: String,
    /// Whether the framework has it, or can do without.
    pub met: bool,
    /// What would meet it, which only a front end can put in words.
    #[serde(skip)]
    pub(crate) fix: Option<NeedFix>,
    /// Those words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
}

/// The kind of a [`Need`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NeedKind {
    /// Some hosts, perhaps with headers.
    Network,
    /// A path that projects usually ignore.
    IgnoredPath,
    /// More fuel, time or memory than usual.
    Limits,
    /// A key of its `settings` table.
    Setting,
}

/// What would meet a [`Need`].
#[derive(Clone, Debug, PartialEq)]
pub enum NeedFix {
    Remedy(Remedy),
    /// A query with these limits.
    Limits {
        fuel: Option<u64>,
        timeout_seconds: Option<u32>,
        memory_mib: Option<u32>,
    },
}

impl Need {
    fn new(kind: NeedKind, description: String, met: bool, fix: Option<NeedFix>) -> Self {
        Self { kind, description, met, fix: fix.filter(|_| !met), command: None }
    }
}

impl Host {
    /// The registry's entry for a server's package, in whichever version the project has it.
    pub(super) fn listed_server(&self, selected: &SelectedPlugin) -> Option<&ListedServer> {
        let Ok(Location::Remote(spec)) = &selected.location else { return None };
        self.registry.server_at(spec)
    }

    pub(super) fn listed_needs(&self, selected: &SelectedPlugin) -> Option<Needs> {
        Some(self.listed_server(selected)?.needs_with(&selected.entry.flags))
    }

    /// An error says why the declaration cannot be shown.
    pub(super) fn list_needs(
        &self,
        project: &Project,
        selected: &SelectedPlugin,
        needs: &Needs,
    ) -> Result<Vec<Need>, String> {
        needs.check()?;
        let mut listed = Vec::from_iter(self.network_need(selected, needs.to_grant()?));
        for path in &needs.ignored_paths {
            let real = canonical_or_planned(&self.root.join(path));
            let is_met = project.approvals.granted.allow_read.iter().any(|it| real.starts_with(it));
            let description = format!("the ignored path `{}`", one_line(path, 200));
            let fix = NeedFix::Remedy(Remedy::AllowRead(path.clone()));
            listed.push(Need::new(NeedKind::IgnoredPath, description, is_met, Some(fix)));
        }
        listed.extend(self.limits_need(needs));
        let settings: serde_json::Value =
            serde_json::from_str(&selected.entry.settings).unwrap_or_default();
        for Setting { name, description, required } in &needs.settings {
            let is_met = !required || settings.get(name).is_some();
            let kind = if *required { "the setting" } else { "the optional setting" };
            let description =
                format!("{kind} `{}`: {}", one_line(name, 64), one_line(description, 300));
            listed.push(Need::new(NeedKind::Setting, description, is_met, None));
        }
        Ok(listed)
    }

    /// The hosts count as granted whatever their headers, since a user may keep a token elsewhere.
    fn network_need(&self, selected: &SelectedPlugin, mut wanted: Grant) -> Option<Need> {
        if wanted.hosts.is_empty() {
            return None;
        }
        let granted = selected.permit.as_ref().map(|permit| &permit.grant);
        let is_met = granted.is_some_and(|granted| {
            let has =
                |it: &GrantedHost| granted.hosts.iter().any(|own| own.endpoint == it.endpoint);
            wanted.hosts.iter().all(has) && (granted.allows_post || !wanted.allows_post)
        });
        wanted.shared = granted.map(|granted| granted.shared.clone()).unwrap_or_default();
        let description =
            format!("the network, in place of the project: {}", wanted.destinations());
        let fix = NeedFix::Remedy(self.allowing(selected, wanted, None));
        Some(Need::new(NeedKind::Network, description, is_met, Some(fix)))
    }

    fn limits_need(&self, needs: &Needs) -> Option<Need> {
        let (&Needs { fuel, timeout_seconds, memory_mib, .. }, has) = (needs, &self.limits);
        let parts = [
            fuel.map(|it| (format!("{it} fuel"), it <= has.fuel)),
            timeout_seconds.map(|it| (format!("{it} s"), u64::from(it) <= has.timeout.as_secs())),
            memory_mib.map(|it| (format!("{it} MiB"), u64::from(it) <= has.max_memory_mib)),
        ];
        let (words, met): (Vec<String>, Vec<bool>) = parts.into_iter().flatten().unzip();
        let description = format!("limits of {}", words.join(", "));
        let fix = Some(NeedFix::Limits { fuel, timeout_seconds, memory_mib });
        (!words.is_empty())
            .then(|| Need::new(NeedKind::Limits, description, !met.contains(&false), fix))
    }
}
