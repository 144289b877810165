//! A server that the registry knows how to set up. `init` copies it into the project as an ordinary entry.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::RemoteSpec;
use crate::plugin::{Info, Needs, TOOLS_CAPABILITY};
use crate::project::{Configured, Recipe, ServerFlags};

#[derive(Deserialize)]
#[serde(try_from = "Entry")]
pub struct ListedServer {
    pub name: String,
    pub spec: RemoteSpec,
    pub flags: ServerFlags,
    /// The variables that only the user can give, each with what it is.
    pub asks: BTreeMap<String, String>,
    version: String,
    description: String,
    needs: Needs,
    markers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    name: String,
    package: String,
    version: String,
    description: String,
    #[serde(default)]
    applies_with: Vec<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    asks: BTreeMap<String, String>,
    tools: Vec<String>,
    #[serde(default)]
    search: Recipe,
    #[serde(default)]
    needs: Needs,
}

impl TryFrom<Entry> for ListedServer {
    type Error = String;

    fn try_from(entry: Entry) -> Result<Self, String> {
        let Entry { name, package, version, description, args, env, asks, tools, search, .. } =
            entry;
        super::registry::check_name(&name)?;
        let numbers = version.split(['-', '+']).next().unwrap_or_default().split('.');
        if numbers.map(|number| number.parse::<u64>().is_ok()).ne([true; 3]) {
            return Err("`version` must be exact, such as 1.2.3".into());
        }
        let spec = RemoteSpec::parse(&format!("npm:{package}@{version}")).ok_or("bad `package`")?;
        Ok(Self {
            name,
            spec: spec.map_err(|error| error.to_string())?,
            flags: ServerFlags { args, env, tools, search },
            asks,
            version,
            description,
            needs: entry.needs,
            markers: entry.applies_with,
        })
    }
}

impl ListedServer {
    pub fn info(&self) -> Info {
        let search = self.flags.search.0.first().map(|_| "search");
        Info {
            name: self.name.clone(),
            version: self.version.clone(),
            description: self.description.clone(),
            capabilities: [TOOLS_CAPABILITY].into_iter().chain(search).map(String::from).collect(),
        }
    }

    pub fn to_entry(&self) -> Configured {
        Configured {
            name: Some(self.name.clone()),
            is_server: true,
            flags: self.flags.clone(),
            ..Configured::from_spec(self.spec.to_string())
        }
    }

    /// Whether `spec` names its package, in any version.
    pub fn is_at(&self, spec: &RemoteSpec) -> bool {
        self.spec.url() == spec.url()
    }

    /// `{NAME}` in a host stands for that variable of `flags`, as in a service that has a host for each
    /// customer. Without the variable it is just `NAME`, for the user to replace.
    pub fn needs_with(&self, flags: &ServerFlags) -> Needs {
        let mut needs = self.needs.clone();
        for needed in &mut needs.hosts {
            for name in self.asks.keys().chain(self.flags.env.keys()) {
                let value = flags.env.get(name).unwrap_or(name);
                needed.host = needed.host.replace(&format!("{{{name}}}"), value);
            }
        }
        needs
    }

    /// Whether the project has any of the files that show a use of its service.
    pub fn applies_to(&self, root: &Path) -> bool {
        self.markers.iter().any(|marker| root.join(marker).exists())
    }
}
