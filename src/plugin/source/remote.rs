//! Plugins that are fetched: from git, from an OCI registry, or as one file from a web server. Whichever
//! it is, the files are checked against the pin before they are kept or run.

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;

use super::fetch_error::FetchError;
use super::files::Files;
use super::git::{self, Cloned};
use super::{Loaded, Loader, Location, RemoteSpec, oci, store, web};
use crate::project::Pin;

/// A plugin's files, fresh from their source.
struct Fetched {
    files: Files,
    /// None unless they are from git.
    commit: Option<String>,
    /// The spec, with a browser's address resolved to a ref and a subfolder.
    resolved: RemoteSpec,
}

/// Without a `pin`, the spec is fetched as it stands now.
pub fn load(loader: &Loader, spec: &RemoteSpec, pin: Option<&Pin>) -> Result<Loaded> {
    pin.map_or(Ok(()), |pin| spec.check_pin(pin))?;
    let loaded =
        |plugin, spec, pin| Loaded { plugin, location: Location::Remote(spec), pin: Some(pin) };
    if let Some(pin) = pin
        && let Some(stored) = store::open(loader, spec, pin)
    {
        return Ok(loaded(stored, spec.clone(), pin.clone()));
    }

    let _step = loader.progress.begin(format!("fetching {}", spec.url()));
    let clone_dir = git::CloneDir::claim(loader.cache)?;
    let fetched = fetch(loader, &clone_dir, spec, pin).map_err(|it| it.into_error(spec))?;
    let found = Pin { commit: fetched.commit, sha256: fetched.files.sha256() };
    if let Some(pin) = pin.filter(|pin| **pin != found) {
        let at = found.commit.map(|commit| format!("commit {commit} of ")).unwrap_or_default();
        let message = format!(
            "hash mismatch: {at}`{spec}` has the SHA-256 {}, but the pin says {}",
            found.sha256, pin.sha256,
        );
        return Err(Error::plugin(message).with_remedy(Remedy::MovePin));
    }
    // A pinned spec stays as it was written, because the cache finds it by that.
    let spec = if pin.is_some() { spec.clone() } else { fetched.resolved };
    Ok(loaded(store::keep(loader, &spec, &found, fetched.files)?, spec, found))
}

fn fetch(
    loader: &Loader,
    clone_dir: &git::CloneDir,
    spec: &RemoteSpec,
    pin: Option<&Pin>,
) -> Result<Fetched, FetchError> {
    let component =
        |bytes| Fetched { files: Files::of_component(bytes), commit: None, resolved: spec.clone() };
    let url = match spec {
        RemoteSpec::Url(url) => url,
        RemoteSpec::Oci(oci) => return oci::pull(oci, pin, loader.limits).map(component),
    };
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
        downloaded => downloaded.map(component),
    }
}
