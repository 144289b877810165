//! From a spec to a plugin's bytes. A spec is first located, which reads little and fetches
//! nothing, and is loaded only when a call needs it.

mod address;
mod bin;
mod bundle;
mod children;
mod code_hash;
mod component;
mod copy;
mod data;
mod entry;
mod fetch_error;
mod files;
mod git;
mod listed_server;
mod local;
pub mod netrc;
mod npm;
mod oci;
mod registry;
mod remote;
mod remote_spec;
mod script;
mod store;
mod transfer;
mod web;
mod written;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use bundle::{languages as bundled_languages, languages_hash as bundled_languages_hash};
pub use git::UrlSpec;
pub use listed_server::ListedServer;
pub use local::is_bare_name;
use proagent_base::error::{Error, Result};
use proagent_base::limits::Limits;
use proagent_base::progress::Progress;
use proagent_base::storage::Cache;
use proagent_base::text::one_line;
use proagent_npm::NpmSpec;
use proagent_view::View;
pub use registry::{Listed, Registry};
pub use remote_spec::RemoteSpec;

use crate::plugin::Plugin;
use crate::project::{Approvals, Pin};

/// Where a spec's plugin is.
#[derive(Clone, PartialEq)]
pub enum Location {
    /// In the registry.
    Listed(Arc<Listed>),
    Local(Local),
    Remote(RemoteSpec),
}

/// A plugin on this machine. Its paths are canonical.
#[derive(Clone, PartialEq)]
pub struct Local {
    /// The file or folder that the spec names.
    pub path: PathBuf,
    pub entry: PathBuf,
    /// The program of the package that `path` is, if it has one.
    pub bin: Option<PathBuf>,
    /// The spec, if it was the name of an npm package.
    pub package: Option<String>,
    /// Whether the user has typed it for this run, so that its build may be one that git ignores.
    pub is_typed: bool,
}

impl Local {
    fn is_script(&self) -> bool {
        self.bin.as_ref() == Some(&self.entry) || entry::is_script(&self.entry.to_string_lossy())
    }
}

/// What only the user's own command line can allow.
#[derive(PartialEq)]
pub enum Approval<'a> {
    Fetching(&'a str),
    Outside(&'a Path),
}

/// What loading needs.
pub struct Loader<'a> {
    pub view: &'a View,
    pub cache: &'a Cache,
    pub progress: &'a Progress,
    pub limits: &'a Limits,
    /// Whether the plugin is to see nothing of the project, so that a script needs a copy of its code.
    pub hides_project: bool,
}

pub struct Loaded {
    pub plugin: Plugin,
    /// The same location, with a browser's address resolved to a ref and a subfolder.
    pub location: Location,
    /// What was fetched, for a URL.
    pub pin: Option<Pin>,
}

/// A relative path in `spec` starts from `base`.
pub fn locate(spec: &str, base: &Path, root: &Path, registry: &Registry) -> Result<Location> {
    let spec = spec.trim();
    if let Some(remote) = RemoteSpec::parse(spec) {
        return remote.map(Location::Remote);
    }
    if let Some(listed) = registry.get(spec) {
        // A spec that was stored for the package must not come to mean another plugin unnoticed.
        if let Some(package) = local::package_made_for(spec, root) {
            let message = format!(
                "`{spec}` names both a framework in proagent's registry and the installed package `{package}`"
            );
            return Err(Error::plugin(message).with_hint(format!(
                "give the spec `{package}` to use the package, or uninstall it to use the other"
            )));
        }
        return Ok(Location::Listed(listed.clone()));
    }
    // A package or a folder that was made as a plugin comes first, but not a library of that name.
    if is_bare_name(spec)
        && local::package_made_for(spec, root).is_none()
        && entry::find(&base.join(spec)).is_err()
        && let Some(server) = registry.server(spec)
    {
        return Ok(Location::Remote(server.spec.clone()));
    }
    if let Some(local) = local::locate(spec, base, root)? {
        return Ok(Location::Local(local));
    }
    let mut names: Vec<&str> = registry.entries().iter().map(|it| it.name.as_str()).collect();
    names.extend(registry.servers().map(|server| server.name.as_str()));
    let hint = match proagent_base::text::closest(spec, &names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => {
            format!(
                "give a path, a URL, `npm:PACKAGE`, an installed npm package, or one of: {}",
                names.join(", ")
            )
        }
    };
    Err(Error::plugin(format!("there is no framework `{}`", display(spec))).with_hint(hint))
}

/// A spec as it may be shown, without any credentials in it.
pub fn display(spec: &str) -> String {
    // Its `@` ends no password.
    if let Some(Ok(package)) = NpmSpec::parse(spec) {
        return package.to_string();
    }
    one_line(&address::without_credentials(spec), 1000)
}

/// `path` as seen from `root`, in a form that cannot be taken for a name.
pub fn relative_spec(path: &Path, root: &Path) -> String {
    let shared =
        root.ancestors().enumerate().find_map(|(ups, it)| Some((ups, path.strip_prefix(it).ok()?)));
    // On Windows the two may be on different drives.
    let Some((ups, rest)) = shared else { return path.display().to_string() };
    let rest = rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if ups == 0 { format!("./{rest}") } else { "../".repeat(ups) + &rest }
}

/// A name for a framework that has not said its own.
pub fn name_from_spec(spec: &str) -> String {
    if let Some(Ok(package)) = NpmSpec::parse(spec) {
        return one_line(proagent_npm::unscoped(package.name()), 64);
    }
    let spec = display(spec);
    let address = spec.split('#').next().unwrap_or_default().trim_end_matches(['/', '\\']);
    // What follows the name of an OCI repository is a version.
    let name = address.strip_prefix("oci://").and_then(|it| it.rsplit('/').next());
    let address = name.and_then(|it| it.split([':', '@']).next()).unwrap_or(address);
    let last = address.rsplit(['/', '\\', ':']).next().unwrap_or_default();
    let stem = Path::new(last).file_stem().map(|stem| one_line(&stem.to_string_lossy(), 64));
    stem.unwrap_or_else(|| "framework".into())
}

impl Location {
    /// The spec to store, which means the same from anywhere in the project.
    pub fn spec(&self, root: &Path) -> String {
        match self {
            Self::Listed(listed) => listed.name.clone(),
            Self::Local(local) => {
                local.package.clone().unwrap_or_else(|| relative_spec(&local.path, root))
            }
            Self::Remote(remote) => remote.to_string(),
        }
    }

    /// See [`Local::is_typed`].
    pub fn set_typed(&mut self, is_typed: bool) {
        if let Self::Local(local) = self {
            local.is_typed = is_typed;
        }
    }

    /// The bundled code that this will run in, if that is known before it is loaded.
    pub fn runtime(&self) -> Option<Plugin> {
        let is_script = matches!(self, Self::Local(it) if it.is_script());
        is_script.then(|| bundle::plugin(bundle::JAVASCRIPT).ok()).flatten()
    }

    /// Whether both are the same plugin, however they were spelled.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Local(a), Self::Local(b)) => a.entry == b.entry,
            (Self::Remote(a), Self::Remote(b)) => a.to_string() == b.to_string(),
            _ => self == other,
        }
    }

    /// The SHA-256 of all the plugin's code, for which a user accepts it. None if that is not known.
    pub fn code_sha256(&self, pin: Option<&Pin>, root: &Path) -> Option<String> {
        match self {
            Self::Listed(_) => None,
            Self::Local(local) => code_hash::of(local, root),
            Self::Remote(_) => Some(pin?.sha256.clone()),
        }
    }

    pub fn approval(&self, root: &Path) -> Option<Approval<'_>> {
        match self {
            Self::Listed(listed) => {
                listed.remote.as_ref().map(|(spec, _)| Approval::Fetching(spec.url()))
            }
            Self::Remote(remote) => Some(Approval::Fetching(remote.url())),
            Self::Local(local) if local.entry.starts_with(root) => None,
            Self::Local(local) if local.entry.starts_with(&local.path) => {
                Some(Approval::Outside(&local.path))
            }
            Self::Local(local) => Some(Approval::Outside(&local.entry)),
        }
    }
}

impl Approval<'_> {
    pub fn is_in(&self, approvals: &Approvals) -> bool {
        match self {
            Self::Fetching(url) => approvals.allows_fetching(url),
            Self::Outside(path) => approvals.granted.plugins.contains(*path),
        }
    }

    pub fn add_to(&self, approvals: &mut Approvals) {
        match *self {
            Self::Fetching(url) => approvals.granted.git.insert(url.into()),
            Self::Outside(path) => approvals.granted.plugins.insert(path.into()),
        };
    }

    pub fn remove_from(&self, approvals: &mut Approvals) {
        match *self {
            Self::Fetching(url) => approvals.granted.git.remove(url),
            Self::Outside(path) => approvals.granted.plugins.remove(path),
        };
    }
}

impl Loader<'_> {
    /// None if the plugin comes from a URL, and is not in the cache.
    pub fn load_without_fetching(
        &self,
        location: &Location,
        pin: Option<&Pin>,
    ) -> Result<Option<Loaded>> {
        let (spec, pin) = match location {
            Location::Remote(spec) => (spec, pin),
            Location::Listed(listed) if let Some((spec, pin)) = &listed.remote => (spec, Some(pin)),
            _ => return self.load(location, pin).map(Some),
        };
        let Some(pin) = pin else { return Ok(None) };
        let own_pin = matches!(location, Location::Remote(_)).then(|| pin.clone());
        let loaded = |plugin| Loaded { plugin, location: location.clone(), pin: own_pin };
        Ok(remote::open(self, spec, pin)?.map(loaded))
    }

    /// Without a `pin`, a URL is fetched as it stands now.
    pub fn load(&self, location: &Location, pin: Option<&Pin>) -> Result<Loaded> {
        let plugin = match location {
            Location::Listed(listed) => match &listed.remote {
                Some((spec, pin)) => remote::load(self, spec, Some(pin))?.plugin,
                None => bundle::plugin(&listed.name)?,
            },
            Location::Local(local) => local::load(self, local)?,
            Location::Remote(spec) => return remote::load(self, spec, pin),
        };
        Ok(Loaded { plugin, location: location.clone(), pin: None })
    }
}
