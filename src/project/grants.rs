//! The grants among one person's approvals. Each is bound to what the user saw when they gave it.

use proagent_base::grant::{Endpoint, Grant, HTTPS_PORT};
use proagent_base::storage;
use serde::{Deserialize, Serialize};

use super::entry::Configured;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grants(Vec<StoredGrant>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredGrant {
    /// What the framework was called, by which the grant is found after its source has changed.
    pub framework: String,
    #[serde(flatten)]
    pub grant: Grant,
    #[serde(flatten)]
    pub binding: Binding,
}

/// What a grant was given for. A change to any of it suspends the grant.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub spec: String,
    pub code_sha256: String,
    pub settings_sha256: String,
}

impl Binding {
    pub fn new(spec: String, code_sha256: &str, entry: &Configured) -> Self {
        Self { spec, code_sha256: code_sha256.into(), settings_sha256: settings_hash(entry) }
    }

    /// The first thing that differs `now`.
    pub fn change(&self, now: &Self) -> Option<&'static str> {
        let changes = [
            (self.spec != now.spec, "its source has"),
            (self.code_sha256 != now.code_sha256, "its code has"),
            (self.settings_sha256 != now.settings_sha256, "its flags or its settings have"),
        ];
        changes.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
    }
}

fn settings_hash(entry: &Configured) -> String {
    storage::sha256(entry.configuration().as_bytes())
}

impl Grants {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &StoredGrant> {
        self.0.iter()
    }

    /// The grant of the project's `entry`, which is called `name` and comes from `spec`.
    pub fn find(&self, name: &str, spec: &str, entry: &Configured) -> Option<&StoredGrant> {
        let is_renamed = |it: &&StoredGrant| {
            it.binding.spec == spec && it.binding.settings_sha256 == settings_hash(entry)
        };
        self.iter().find(|it| it.framework == name).or_else(|| self.iter().find(is_renamed))
    }

    pub fn add(&mut self, grant: StoredGrant) {
        self.0.push(grant);
    }

    /// Removes the grant that is stored under this framework's name.
    pub fn remove(&mut self, framework: &str) {
        self.0.retain(|it| it.framework != framework);
    }

    /// Takes a host out of every grant, on any port unless it has one. A grant ends with its last host.
    pub fn remove_host(&mut self, revoked: &Endpoint) {
        let is_revoked = |it: &Endpoint| {
            it.host == revoked.host
                && revoked.port.is_none_or(|port| port == it.port.unwrap_or(HTTPS_PORT))
        };
        for stored in &mut self.0 {
            stored.grant.hosts.retain(|host| !is_revoked(&host.endpoint));
        }
        self.0.retain(|stored| !stored.grant.hosts.is_empty());
    }
}
