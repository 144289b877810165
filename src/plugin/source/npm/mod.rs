//! Plugins from npm, and the packages that a plugin from git depends on. `proagent_npm` gets the
//! packages, and this module makes a plugin of them.

mod http;
mod launcher;
mod stored;

use std::path::Path;
use std::sync::Arc;

use proagent_base::error::{Error, ErrorKind, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage;
use proagent_base::text::Decoded;
use proagent_npm::{Client, Fetched, NpmSpec, PACKAGES, Places, Registries, Tree, package_lock};
pub use stored::open;

use super::entry::{self, Entry};
use super::fetch_error::FetchError;
use super::files::Files;
use super::web::Connections;
use super::{Loader, RemoteSpec, transfer};
use crate::plugin::Plugin;
use crate::project::{Pin, lock};

/// The packages that `pin` stands for. It fails if `proagent.lock` does not list exactly those.
pub fn pinned_tree(root: &Path, spec: &NpmSpec, pin: &Pin) -> Result<Arc<Tree>> {
    let tree = match &pin.packages {
        Some(tree) => tree.clone(),
        None => lock::tree_of(root, &spec.to_string(), &pin.sha256)?,
    };
    if !spec.is_met_by(&tree) {
        let message = format!("`{}` has another package or version for `{spec}`", lock::FILE_NAME);
        return Err(Error::plugin(message).with_remedy(Remedy::MovePin));
    }
    Ok(tree)
}

/// Fetches the packages that `pin` stands for, or else the newest that `spec` allows.
pub fn install(loader: &Loader, spec: &NpmSpec, pin: Option<&Pin>) -> Result<(Plugin, Pin)> {
    let locked = pin.map(|pin| pinned_tree(loader.view.root(), spec, pin)).transpose()?;
    let wanted = locked.as_ref().map_or(Wanted::Newest(spec), |it| Wanted::Locked(it.places()));
    let remote = RemoteSpec::Npm(spec.clone());
    with_packages(loader, &remote, wanted, |packages| {
        let sha256 = packages.tree.sha256().into();
        let pin = Pin { commit: None, sha256, packages: Some(packages.tree.clone()) };
        let plugin = stored::keep(loader, &remote, &pin, packages, None, |folder| {
            entry_of(spec, packages, folder)
        })?;
        Ok((plugin, pin))
    })
}

/// The entry of the package that `spec` names, as seen from the top of the tree in `folder`.
fn entry_of(spec: &NpmSpec, packages: &Fetched, folder: &Path) -> Result<Entry> {
    let place = spec.place();
    let own_folder = folder.join(&place);
    let refuse = |problem: &str| Error::plugin(format!("`{spec}` {problem}"));
    let Entry { file, bin, bin_problem } =
        entry::find(&own_folder).map_err(|problem| refuse(&problem))?;
    if bin.is_some() && launcher::is_one(&own_folder, &place, packages) {
        return Err(refuse(launcher::PROBLEM));
    }
    Ok(Entry {
        file: format!("{place}/{file}"),
        bin: bin.map(|bin| format!("{place}/{bin}")),
        bin_problem,
    })
}

/// The packages that the lock file of a script from git names. Empty if it has none, or brings its own.
pub fn dependencies_of(files: &Files) -> Result<Places, FetchError> {
    let has_own = files.contents.keys().any(|path| path.split('/').next() == Some(PACKAGES));
    let found = package_lock::FILE_NAMES.iter().find_map(|it| files.contents.get_key_value(*it));
    match found {
        Some((name, bytes)) if files.entry.is_script() && !has_own => {
            package_lock::parse(&Decoded::new(bytes).text)
                .map_err(|problem| format!("its `{name}` {problem}").into())
        }
        _ => Ok(Places::new()),
    }
}

/// A plugin from git, with its `dependencies`. `to_pin` checks the hash of both together.
pub fn install_beside(
    loader: &Loader,
    spec: &RemoteSpec,
    files: &Files,
    dependencies: &Places,
    to_pin: impl Fn(String) -> Result<Pin>,
) -> Result<(Plugin, Pin)> {
    with_packages(loader, spec, Wanted::Locked(dependencies), |packages| {
        let both = format!("{}\n{}\n", files.sha256(), packages.tree.sha256());
        let pin = to_pin(storage::sha256(both.as_bytes()))?;
        let entry = |_: &Path| Ok(files.entry.clone());
        Ok((stored::keep(loader, spec, &pin, packages, Some(files), entry)?, pin))
    })
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Newest(&'a NpmSpec),
    Locked(&'a Places),
}

/// Gets the packages for `spec` into the cache, and has `keep` make a folder of them.
fn with_packages<T>(
    loader: &Loader,
    spec: &RemoteSpec,
    wanted: Wanted,
    keep: impl Fn(&Fetched) -> Result<T>,
) -> Result<T> {
    let attempt = || keep(&fetch(loader, spec, wanted).map_err(|it| it.into_error(spec))?);
    match attempt() {
        // Another process may have evicted a package between the two steps.
        Err(error) if error.kind() == ErrorKind::Io => attempt(),
        outcome => outcome,
    }
}

fn fetch(loader: &Loader, spec: &RemoteSpec, wanted: Wanted) -> Result<Fetched, FetchError> {
    let Loader { cache, limits, progress, .. } = loader;
    let step = progress.begin(format!("fetching {}", spec.url()));
    let report = |done, all| step.update(format!("fetching {} ({done} of {all})", spec.url()));
    let client = Client::new(Connections::new(limits), Registries::of_user()?);
    transfer::within_time(limits, async {
        let places = match wanted {
            Wanted::Newest(spec) => proagent_npm::resolve(&client, spec).await?,
            Wanted::Locked(places) => places.clone(),
        };
        tracing::debug!(packages = places.len(), "the versions are chosen");
        Ok(proagent_npm::fetch(&client, cache, limits, places, report).await?)
    })
}
