//! Plugins that are fetched: from git, from an OCI registry, or as one file from a web server. Whichever
//! it is, the files are checked against the pin before they are kept or run.

use std::fmt;

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;

use super::fetch_error::FetchError;
use super::files::Files;
use super::git::{self, UrlSpec};
use super::oci::{self, OciSpec};
use super::{Loaded, Loader, Location, store, web};
use crate::project::Pin;

/// It displays without credentials, as it is stored.
#[derive(Clone, PartialEq)]
pub enum RemoteSpec {
    /// A repository. A URL that ends in `.wasm` may turn out to be a file instead.
    Git(UrlSpec),
    Oci(OciSpec),
}

/// A plugin's files, fresh from their source.
pub struct Fetched {
    pub files: Files,
    /// None unless they are from git.
    pub commit: Option<String>,
    /// The spec, with a browser's address resolved to a ref and a subfolder.
    pub resolved: RemoteSpec,
}

impl RemoteSpec {
    /// Reads `spec`, or returns none if it is not meant as a URL.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        match OciSpec::parse(spec) {
            Some(oci) => Some(oci.map(Self::Oci)),
            None => Some(UrlSpec::parse(spec)?.map(Self::Git)),
        }
    }

    /// What a user approves: the place, whichever version is taken from it.
    pub fn url(&self) -> &str {
        match self {
            Self::Git(git) => &git.url,
            Self::Oci(oci) => &oci.url,
        }
    }

    /// Whether it is sure to be a repository, and no component by itself.
    pub fn is_repository(&self) -> bool {
        matches!(self, Self::Git(git) if !git.may_be_file())
    }

    /// Fails if `pin` cannot be one for this spec.
    pub fn check_pin(&self, pin: &Pin) -> Result<()> {
        let problem = match (self, &pin.commit) {
            (Self::Oci(_), Some(_)) => "is not in git, but is pinned to a commit".into(),
            (_, None) if self.is_repository() => "is pinned without a `commit`".into(),
            (Self::Git(git), Some(commit)) if git.names_other_commit_than(commit) => {
                format!("names one commit, but is pinned to {commit}")
            }
            _ => return Ok(()),
        };
        Err(Error::plugin(format!("`{self}` {problem}")).with_remedy(Remedy::MovePin))
    }
}

impl fmt::Display for RemoteSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Git(git) => git.fmt(f),
            Self::Oci(oci) => oci.fmt(f),
        }
    }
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
    let git = match spec {
        RemoteSpec::Git(git) => git,
        RemoteSpec::Oci(oci) => return oci::pull(oci, pin, loader.limits).map(component),
    };
    let clone = || clone_dir.fetch(git, pin, loader.view.root(), loader.limits);
    if !git.may_be_file() || pin.is_some_and(|pin| pin.commit.is_some()) {
        return clone();
    }
    match web::download(git, loader.limits) {
        // A repository's name may end in `.wasm` too.
        Err(as_file) if pin.is_none() && !as_file.has_met_limit() => {
            clone().map_err(|as_repository| as_file.and_as_repository(&as_repository))
        }
        downloaded => downloaded.map(component),
    }
}
