//! The frameworks that can be asked for by name. An entry says enough to be listed without
//! fetching or compiling anything.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, MIB};
use proagent_view::IgnoreOverride;
use serde::Deserialize;

use super::{ListedServer, RemoteSpec};
use crate::plugin::{Info, Needs};
use crate::project::Pin;

const BUILT_IN: &str = include_str!("../../../assets/registry.toml");

/// They are read only when a command needs them, which a query does not.
static SERVERS: LazyLock<Vec<ListedServer>> = LazyLock::new(|| {
    let file = toml_edit::de::from_str::<File>(include_str!("../../../assets/servers.toml"));
    file.expect("the bundled list is valid").server
});

/// Names a file of more entries: a team's own, or one that is being tried out.
const EXTRA_VARIABLE: &str = "PROAGENT_REGISTRY";

const PINNED_FORM: &str = "an entry that is fetched is optional, and has `spec` and the full `sha256`, \
                           with the full `commit` if it is from git";

#[derive(Default)]
pub struct Registry {
    frameworks: Vec<Arc<Listed>>,
    /// They come before those that are built in, so that a team can set a server up in its own way.
    extra_servers: Vec<ListedServer>,
}

#[derive(PartialEq)]
pub struct Listed {
    pub name: String,
    pub info: Info,
    pub is_optional: bool,
    /// None if it is bundled.
    pub remote: Option<(RemoteSpec, Pin)>,
    pub ignore_override: IgnoreOverride,
    /// What it needs when it has no settings. One that is in use is asked itself.
    pub needs: Option<Needs>,
    markers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    framework: Vec<Entry>,
    #[serde(default)]
    server: Vec<ListedServer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    name: String,
    origin: Origin,
    version: String,
    description: String,
    capabilities: Vec<String>,
    #[serde(default)]
    applies_with: Vec<String>,
    #[serde(default)]
    reads_ignored: Vec<String>,
    needs: Option<Needs>,
    spec: Option<String>,
    commit: Option<String>,
    sha256: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Origin {
    Builtin,
    Optional,
}

impl Registry {
    pub fn load() -> Result<Self> {
        let mut registry = Self::default();
        registry.extend(BUILT_IN).map_err(Error::invalid_input)?;
        if let Some(path) = std::env::var_os(EXTRA_VARIABLE).filter(|path| !path.is_empty()) {
            let bytes =
                storage::read_regular(path.as_ref(), MIB).map_err(|error| error.to_string());
            let text = bytes.and_then(|bytes| {
                proagent_base::text::decode(bytes).ok_or("it is not text".into())
            });
            text.and_then(|text| registry.extend(&text)).map_err(|problem| {
                Error::plugin(format!(
                    "cannot read `{}`, which {EXTRA_VARIABLE} names: {problem}",
                    path.display()
                ))
            })?;
        }
        Ok(registry)
    }

    fn extend(&mut self, text: &str) -> Result<(), String> {
        let file = toml_edit::de::from_str::<File>(text).map_err(|error| error.to_string())?;
        self.extra_servers.extend(file.server);
        for entry in file.framework {
            let name = entry.name.clone();
            let listed = match self.get(&name) {
                Some(_) => Err("the name is taken".into()),
                None => Listed::new(entry),
            };
            self.frameworks.push(listed.map_err(|problem| format!("`{name}`: {problem}"))?.into());
        }
        Ok(())
    }

    pub fn entries(&self) -> &[Arc<Listed>] {
        &self.frameworks
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Listed>> {
        self.frameworks.iter().find(|listed| listed.name.eq_ignore_ascii_case(name))
    }

    /// Those whose name no entry before them has.
    pub fn servers(&self) -> impl Iterator<Item = &ListedServer> {
        let is_replaced =
            |it: &ListedServer| self.extra_servers.iter().any(|own| own.name == it.name);
        let all =
            self.extra_servers.iter().chain(SERVERS.iter().filter(move |it| !is_replaced(it)));
        all.filter(|server| self.get(&server.name).is_none())
    }

    pub fn server(&self, name: &str) -> Option<&ListedServer> {
        self.servers().find(|server| server.name.eq_ignore_ascii_case(name))
    }

    pub fn server_at(&self, spec: &RemoteSpec) -> Option<&ListedServer> {
        self.servers().find(|server| server.is_at(spec))
    }

    /// The entry of a name that is in the built-in list.
    pub fn built_in(&self, name: &str) -> &Arc<Listed> {
        self.get(name).expect("it is in the built-in list")
    }
}

impl Listed {
    fn new(entry: Entry) -> Result<Self, String> {
        let Entry { name, version, description, capabilities, .. } = entry;
        check_name(&name)?;
        let is_hash =
            |text: &str, length| text.len() == length && is_made_of(text, "0123456789abcdef");
        let is_optional = entry.origin == Origin::Optional;
        let is_commit = |text: &String| is_hash(text, 40) || is_hash(text, 64);
        let remote = match (entry.spec, entry.commit, entry.sha256) {
            (None, None, None) => {
                super::bundle::plugin(&name).map_err(|error| error.to_string())?;
                None
            }
            (Some(spec), commit, Some(sha256))
                if is_optional && commit.iter().all(is_commit) && is_hash(&sha256, 64) =>
            {
                let spec = RemoteSpec::parse(&spec).ok_or("`spec` must be a URL")?;
                let spec = spec.map_err(|it| it.to_string())?;
                let pin = Pin::new(commit, sha256);
                spec.check_pin(&pin).map_err(|_| PINNED_FORM)?;
                Some((spec, pin))
            }
            _ => return Err(PINNED_FORM.into()),
        };
        let ignore_override = match entry.reads_ignored {
            globs if globs.is_empty() => IgnoreOverride::None,
            _ if remote.is_some() => {
                return Err("only a bundled framework may have `reads-ignored`".into());
            }
            // A process loads few registries, and an override is copied into every handle.
            globs => IgnoreOverride::Globs(globs.leak()),
        };
        let info = Info { name: name.clone(), version, description, capabilities };
        Ok(Self {
            name,
            info,
            is_optional,
            remote,
            ignore_override,
            needs: entry.needs,
            markers: entry.applies_with,
        })
    }

    /// Whether the project has any of the files that this framework is for.
    pub fn applies_to(&self, root: &Path) -> bool {
        self.markers.is_empty() || self.markers.iter().any(|marker| root.join(marker).exists())
    }
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    if !is_made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789-") {
        return Err("a name is made of lower-case letters, digits and hyphens".into());
    }
    Ok(())
}

fn is_made_of(text: &str, allowed: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| allowed.contains(c))
}
