//! The spec of a plugin that has to be fetched.

use std::fmt;

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_npm::NpmSpec;

use super::git::UrlSpec;
use super::oci::OciSpec;
use crate::project::Pin;

/// It displays without credentials, as it is stored.
#[derive(Clone, PartialEq)]
pub enum RemoteSpec {
    /// A repository. A URL that ends in `.wasm` may turn out to be a file instead.
    Url(UrlSpec),
    Oci(OciSpec),
    Npm(NpmSpec),
}

impl RemoteSpec {
    /// Reads `spec`, or returns none if it is not meant as a URL.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        if let Some(package) = NpmSpec::parse(spec) {
            return Some(package.map(Self::Npm));
        }
        match OciSpec::parse(spec) {
            Some(oci) => Some(oci.map(Self::Oci)),
            None => Some(UrlSpec::parse(spec)?.map(Self::Url)),
        }
    }

    /// What a user approves: the place, whichever version is taken from it.
    pub fn url(&self) -> &str {
        match self {
            Self::Url(spec) => &spec.url,
            Self::Oci(oci) => &oci.url,
            Self::Npm(package) => package.address(),
        }
    }

    /// Whether it is sure to be a repository, and no component by itself.
    pub fn is_repository(&self) -> bool {
        matches!(self, Self::Url(url) if !url.may_be_file())
    }

    /// Fails if `pin` cannot be one for this spec.
    pub fn check_pin(&self, pin: &Pin) -> Result<()> {
        let problem = match (self, &pin.commit) {
            (Self::Oci(_) | Self::Npm(_), Some(_)) => {
                "is not in git, but is pinned to a commit".into()
            }
            (_, None) if self.is_repository() => "is pinned without a `commit`".into(),
            (Self::Url(url), Some(commit)) if url.names_other_commit_than(commit) => {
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
            Self::Url(url) => url.fmt(f),
            Self::Oci(oci) => oci.fmt(f),
            Self::Npm(package) => package.fmt(f),
        }
    }
}
