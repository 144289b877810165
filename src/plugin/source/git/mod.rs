//! Plugins from git. A commit is fetched into a bare repository that is thrown away; only the
//! plugin's own files are read out of it, checked and kept. Nothing is ever checked out, so no
//! hook, filter or link in the repository has any effect.

mod extract;
mod fetch;
mod fetch_error;
mod remote;
mod shallow;
mod spec;
mod ssh;
mod store;

pub use spec::{GitSpec, without_credentials};

use super::{Loaded, Loader, Location};
use crate::error::{Error, Result};
use crate::project::Pin;
use crate::remedy::Remedy;
use spec::Target;

pub fn load(loader: &Loader, spec: &GitSpec, pin: Option<&Pin>) -> Result<Loaded> {
    if let (Some(pin), Target::Named { reference: Some(named), .. }) = (pin, &spec.target)
        && gix::ObjectId::from_hex(named.as_bytes()).is_ok()
        && !named.eq_ignore_ascii_case(&pin.commit)
    {
        let message = format!("`{spec}` names one commit, but is pinned to {}", pin.commit);
        return Err(Error::plugin(message).with_remedy(Remedy::MovePin));
    }
    let loaded =
        |plugin, spec, pin| Loaded { plugin, location: Location::Git(spec), pin: Some(pin) };
    let stored = || {
        pin.and_then(|pin| Some(loaded(store::open(loader, spec, pin)?, spec.clone(), pin.clone())))
    };
    if let Some(stored) = stored() {
        return Ok(stored);
    }

    let _step = loader.progress.begin(format!("fetching {}", spec.url));
    let clone_dir = fetch::CloneDir::claim(loader.cache)?;
    // Another process may have fetched it while this one waited.
    if let Some(stored) = stored() {
        return Ok(stored);
    }
    let fetched = clone_dir.fetch(spec, pin.map(|pin| pin.commit.clone()), loader.limits)?;
    let found = Pin { commit: fetched.commit, sha256: fetched.files.sha256() };
    if let Some(pin) = pin.filter(|pin| **pin != found) {
        let message = format!(
            "hash mismatch: commit {} of `{spec}` has the SHA-256 {}, but the pin says {}",
            found.commit, found.sha256, pin.sha256,
        );
        return Err(Error::plugin(message).with_remedy(Remedy::MovePin));
    }
    // A pinned spec stays as it was written, because the cache finds it by that.
    let resolved = GitSpec {
        target: Target::Named { reference: fetched.reference, path: fetched.path },
        ..spec.clone()
    };
    let spec = if pin.is_some() { spec.clone() } else { resolved };
    Ok(loaded(store::keep(loader, &spec, &found, fetched.files)?, spec, found))
}
