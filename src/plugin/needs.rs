//! What a plugin says that it needs. Saying so grants nothing.

use proagent_base::grant::{Endpoint, Grant, GrantedHost, Header};
use proagent_base::text::{is_unsafe_control, one_line};
use proagent_view::{MAX_PATH_BYTES, normalise};
use serde::Deserialize;

/// The most hosts, headers for a host, paths and settings.
const MAX_ITEMS: usize = 16;

/// As the plugin or its registry entry gave them, so nothing here is safe to show yet.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Needs {
    pub hosts: Vec<NeededHost>,
    pub post: bool,
    pub ignored_paths: Vec<String>,
    pub fuel: Option<u64>,
    pub timeout_seconds: Option<u32>,
    pub memory_mib: Option<u32>,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NeededHost {
    pub host: String,
    pub headers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    pub name: String,
    pub description: String,
    pub required: bool,
}

impl Needs {
    /// Why none of them can be shown, if that is so.
    pub fn check(&self) -> Result<(), String> {
        let headers = self.hosts.iter().map(|host| host.headers.len());
        let mut lengths =
            headers.chain([self.hosts.len(), self.ignored_paths.len(), self.settings.len()]);
        if lengths.any(|length| length > MAX_ITEMS) {
            return Err(format!("a list has over {MAX_ITEMS} items"));
        }
        let is_inside = |path: &&String| {
            path.len() <= MAX_PATH_BYTES
                && !path.contains(|c| is_unsafe_control(c) || "\n\t\\".contains(c))
                && normalise(path).is_some_and(|it| !it.is_empty() && !it.starts_with('/'))
        };
        if let Some(path) = self.ignored_paths.iter().find(|path| !is_inside(path)) {
            return Err(format!("`{}` is no path inside a project", one_line(path, 100)));
        }
        self.to_grant().map(drop)
    }

    /// The grant that would meet them, which has no hosts if they name none.
    pub fn to_grant(&self) -> Result<Grant, String> {
        let mut hosts = Vec::new();
        for NeededHost { host, headers } in &self.hosts {
            let headers = headers.iter().map(|it| Header::parse(it)).collect::<Result<_, _>>()?;
            hosts.push(GrantedHost { endpoint: Endpoint::parse(host)?, headers });
        }
        Ok(Grant { hosts, allows_post: self.post, shared: Vec::new() })
    }
}
