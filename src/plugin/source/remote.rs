//! Plugins that are fetched: from git, npm or an OCI registry, or as one file from a web server.
//! Whichever it is, the files are checked against the pin before they are kept or run.

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;

use super::fetch_error::FetchError;
use super::files::Files;
use super::git::{self, Cloned, UrlSpec};
use super::{Loaded, Loader, Location, RemoteSpec, npm, oci, store, web};
use crate::plugin::Plugin;
use crate::project::Pin;

/// A plugin's files, fresh from their source.
struct Fetched {
    files: Files,
    /// None unless they are from git.
    commit: Option<String>,
    /// The spec, with a browser's address resolved to a ref and a subfolder.
    resolved: RemoteSpec,
}

/// None if the plugin is not in the cache.
pub fn open(loader: &Loader, spec: &RemoteSpec, pin: &Pin) -> Result<Option<Plugin>> {
    spec.check_pin(pin)?;
    if let RemoteSpec::Npm(package) = spec {
        // An edited lock is refused whether or not the cache has what it used to say.
        npm::pinned_tree(loader.view.root(), package, pin)?;
        return Ok(npm::open(loader, spec, pin));
    }
    Ok(store::open(loader, spec, pin).or_else(|| npm::open(loader, spec, pin)))
}

/// Without a `pin`, the spec is fetched as it stands now.
pub fn load(loader: &Loader, spec: &RemoteSpec, pin: Option<&Pin>) -> Result<Loaded> {
    let loaded =
        |(plugin, pin), spec| Loaded { plugin, location: Location::Remote(spec), pin: Some(pin) };
    if let Some(pin) = pin
        && let Some(stored) = open(loader, spec, pin)?
    {
        return Ok(loaded((stored, pin.clone()), spec.clone()));
    }
    let Fetched { files, commit, resolved } = match spec {
        RemoteSpec::Npm(package) => {
            return Ok(loaded(npm::install(loader, package, pin)?, spec.clone()));
        }
        RemoteSpec::Oci(oci) => {
            fetch(loader, spec, |_| Ok(component(spec, oci::pull(oci, pin, loader.limits)?)))?
        }
        RemoteSpec::Url(url) => {
            fetch(loader, spec, |clone_dir| from_url(loader, clone_dir, url, pin))?
        }
    };
    let to_pin = |sha256| matching(Pin::new(commit.clone(), sha256), spec, pin);
    // A pinned spec stays as it was written, because the cache finds it by that.
    let kept_as = if pin.is_some() { spec.clone() } else { resolved };

    // A pin from before plugins were given their dependencies covers none, and stays good without them.
    let sha256 = files.sha256();
    if pin.is_none_or(|pin| pin.sha256 != sha256) {
        let dependencies = npm::dependencies_of(&files).map_err(|it| it.into_error(spec))?;
        if !dependencies.is_empty() {
            let installed = npm::install_beside(loader, &kept_as, &files, &dependencies, to_pin)?;
            return Ok(loaded(installed, kept_as));
        }
    }
    let found = to_pin(sha256)?;
    Ok(loaded((store::keep(loader, &kept_as, &found, files)?, found), kept_as))
}

/// Returns `found`, unless another is pinned.
fn matching(found: Pin, spec: &RemoteSpec, pin: Option<&Pin>) -> Result<Pin> {
    let Some(pin) = pin.filter(|pin| **pin != found) else { return Ok(found) };
    let at = found.commit.map(|commit| format!("commit {commit} of ")).unwrap_or_default();
    let message = format!(
        "hash mismatch: {at}`{spec}` has the SHA-256 {}, but the pin says {}",
        found.sha256, pin.sha256,
    );
    Err(Error::plugin(message).with_remedy(Remedy::MovePin))
}

fn fetch(
    loader: &Loader,
    spec: &RemoteSpec,
    work: impl FnOnce(&git::CloneDir) -> Result<Fetched, FetchError>,
) -> Result<Fetched> {
    let _step = loader.progress.begin(format!("fetching {}", spec.url()));
    work(&git::CloneDir::claim(loader.cache)?).map_err(|it| it.into_error(spec))
}

fn component(spec: &RemoteSpec, bytes: Vec<u8>) -> Fetched {
    Fetched { files: Files::of_component(bytes), commit: None, resolved: spec.clone() }
}

fn from_url(
    loader: &Loader,
    clone_dir: &git::CloneDir,
    url: &UrlSpec,
    pin: Option<&Pin>,
) -> Result<Fetched, FetchError> {
    let clone = || {
        let Cloned { files, commit, resolved } =
            clone_dir.fetch(url, pin, loader.view.root(), loader.limits)?;
        Ok(Fetched { files, commit: Some(commit), resolved: RemoteSpec::Url(resolved) })
    };
    if !url.may_be_file() || pin.is_some_and(|pin| pin.commit.is_some()) {
        return clone();
    }
    match web::download(url, loader.limits) {
        // A repository's name may end in `.wasm` too.
        Err(as_file) if pin.is_none() && !as_file.has_met_limit() => {
            clone().map_err(|as_repository| as_file.and_as_repository(&as_repository))
        }
        downloaded => Ok(component(&RemoteSpec::Url(url.clone()), downloaded?)),
    }
}
