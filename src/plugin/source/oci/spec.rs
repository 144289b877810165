//! Reads `oci://HOST/NAME:TAG` and `oci://HOST/NAME@sha256:DIGEST`.

use std::fmt;

use proagent_base::error::{Error, Result};
use regex::Regex;

use crate::plugin::source::address::is_loopback;
use crate::plugin::source::display;

const SCHEME: &str = "oci://";
const MAX_BYTES: usize = 1000;

/// A host, a repository, a tag and a digest, with the characters that the OCI specification allows.
const PARTS: &str = r"(?x-u)
    ^ ( [a-z0-9] [a-z0-9.-]* (?: :[0-9]+ )? )
    / ( [a-z0-9]+ (?: (?: [._/] | __ | -+ ) [a-z0-9]+ )* )
    (?: : ( \w [\w.-]{0,127} ) )?
    (?: @ ( sha256: [[:xdigit:]]{64} ) )? $";

/// The name of Docker's own registry, and the server that answers for it.
const DOCKER_HUB: &str = "docker.io";
const DOCKER_HUB_SERVER: &str = "index.docker.io";

/// Every name that it goes by.
pub(super) const DOCKER_HUB_NAMES: [&str; 3] =
    [DOCKER_HUB, DOCKER_HUB_SERVER, "registry-1.docker.io"];

#[derive(Clone, PartialEq)]
pub struct OciSpec {
    /// The repository, without a tag or a digest.
    pub url: String,
    pub(super) registry: String,
    pub(super) repository: String,
    tag: Option<String>,
    /// The manifest's, which decides if there is a tag too.
    pub(super) digest: Option<String>,
}

impl OciSpec {
    /// Reads `spec`, or returns none if it has another scheme.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        let (scheme, rest) = spec.split_at_checked(SCHEME.len())?;
        let refuse = |problem| Error::plugin(format!("cannot use `{}`: {problem}", display(spec)));
        scheme.eq_ignore_ascii_case(SCHEME).then(|| Self::read(rest).map_err(refuse))
    }

    fn read(rest: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write it as `oci://HOST/NAME:TAG` or `oci://HOST/NAME@sha256:DIGEST`, \
                            with the name in lower case";
        let (host, name) = rest.split_once('/').filter(|_| rest.len() <= MAX_BYTES).ok_or(FORM)?;
        if host.contains('@') {
            return Err("a password cannot go in the spec; run `docker login` or `oras login`");
        }
        // Docker would take any other first word for an account on its own registry.
        let host = host.to_ascii_lowercase();
        if !host.contains(['.', ':']) && host != "localhost" {
            return Err(FORM);
        }
        let whole = format!("{host}/{name}");
        let parts =
            Regex::new(PARTS).expect("the pattern is valid").captures(&whole).ok_or(FORM)?;
        let part = |number| parts.get(number).map(|found| found.as_str().to_owned());
        let registry = if host == DOCKER_HUB_SERVER { DOCKER_HUB.into() } else { host };
        let is_official_image =
            DOCKER_HUB_NAMES.contains(&registry.as_str()) && !parts[2].contains('/');
        let repository =
            format!("{}{}", if is_official_image { "library/" } else { "" }, &parts[2]);
        let digest = part(4).map(|digest| digest.to_ascii_lowercase());
        let tag = part(3).or_else(|| digest.is_none().then(|| "latest".into()));
        Ok(Self {
            url: format!("{SCHEME}{registry}/{repository}"),
            registry,
            repository,
            tag,
            digest,
        })
    }

    pub(super) fn is_on_loopback(&self) -> bool {
        is_loopback(self.registry.split(':').next().unwrap_or_default())
    }

    /// The digest, or else the tag.
    pub(super) fn version(&self) -> &str {
        self.digest.as_deref().or(self.tag.as_deref()).unwrap_or_default()
    }

    /// The URL of `path` within the repository.
    pub(super) fn address_of(&self, path: &str) -> String {
        let scheme = if self.is_on_loopback() { "http" } else { "https" };
        let server = if self.registry == DOCKER_HUB { DOCKER_HUB_SERVER } else { &self.registry };
        format!("{scheme}://{server}/v2/{}/{path}", self.repository)
    }
}

impl fmt::Display for OciSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.url)?;
        if let Some(tag) = &self.tag {
            write!(f, ":{tag}")?;
        }
        if let Some(digest) = &self.digest {
            write!(f, "@{digest}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(spec: &str) -> String {
        OciSpec::parse(spec).unwrap().map_or_else(|error| error.to_string(), |oci| oci.to_string())
    }

    #[test]
    fn specs_are_stored_in_one_form() {
        assert_eq!(
            stored("OCI://A.example:5000/team/wiki"),
            "oci://a.example:5000/team/wiki:latest"
        );
        let by_digest = format!("oci://a.example/wiki@sha256:{}", "a".repeat(64));
        assert_eq!(stored(&by_digest), by_digest);
        let with_both = by_digest.replace('@', ":V1.0_rc-2@");
        assert_eq!(stored(&with_both), with_both);
        assert_eq!(stored("oci://index.docker.io/wiki:1"), "oci://docker.io/library/wiki:1");
    }

    #[test]
    fn a_spec_needs_a_host_and_may_have_no_password() {
        for spec in [
            "oci://wiki:1",
            "oci://team/wiki:1",
            "oci://a.example/Wiki:1",
            "oci://",
            "oci://a.example/../wiki",
            "oci://a.example/wiki:1?a",
            "oci://a.example/wiki@sha256:12",
        ] {
            assert!(stored(spec).contains("write it as"), "{spec}");
        }
        let refusal = stored("oci://me:secret@a.example/wiki:1");
        assert!(refusal.contains("docker login") && !refusal.contains("secret"), "{refusal}");
    }
}
