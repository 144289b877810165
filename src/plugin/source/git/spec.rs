//! Reads a git URL in any of the ways that people write one.

use std::fmt;

use percent_encoding::percent_decode_str;
use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;
use proagent_view::normalise;

use crate::plugin::source::address::{is_loopback, split, without_credentials};

/// The longest spec, which leaves room for a token and a deep subfolder.
const MAX_BYTES: usize = 8192;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// What forges put between a repository and a ref in a page's address.
const PAGE_MARKERS: [&str; 9] = [
    "/-/tree/",
    "/-/blob/",
    "/-/commit/",
    "/src/branch/",
    "/src/tag/",
    "/src/commit/",
    "/tree/",
    "/blob/",
    "/commit/",
];

/// A repository and the plugin's place in it, or a component's file on a web server. It displays
/// without credentials, as it is stored.
#[derive(Clone, PartialEq)]
pub struct UrlSpec {
    /// The repository or the file, without credentials.
    pub url: String,
    pub target: Target,
    /// A user name and password from the URL, for this run alone.
    pub credentials: Option<(String, String)>,
    /// The URL's query, for this run alone. Only the download of a file sends it.
    pub query: Option<String>,
}

/// The revision and the folder that a spec asks for.
#[derive(Clone, PartialEq)]
pub enum Target {
    /// A ref and a subfolder. No `reference` means the default branch, and an empty `path` the top
    /// of the repository.
    Named { reference: Option<String>, path: String },
    /// The end of a page's address. Only the remote's refs can tell where its ref stops.
    BrowserUrl(String),
}

impl UrlSpec {
    /// Reads `spec`, or returns none if it is not meant as a git URL.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        let is_scp_style = spec.split_once(':').is_some_and(|(login, _)| {
            login.find('@').is_some_and(|at| at > 0) && !login.contains(['/', '\\'])
        });
        let refuse = |problem| {
            Error::plugin(format!(
                "cannot use `{}`: {problem}",
                one_line(&without_credentials(spec), 300)
            ))
        };
        (is_scp_style || spec.contains("://")).then(|| Self::read(spec).map_err(refuse))
    }

    /// Whether it may be the address of a component's file, and no repository.
    pub fn may_be_file(&self) -> bool {
        let url = self.url.to_ascii_lowercase();
        self.target == Target::Named { reference: None, path: String::new() }
            && (url.starts_with("https://") || url.starts_with("http://"))
            && url.ends_with(".wasm")
    }

    pub fn names_other_commit_than(&self, commit: &str) -> bool {
        let Target::Named { reference: Some(named), .. } = &self.target else { return false };
        gix::ObjectId::from_hex(named.as_bytes()).is_ok() && !named.eq_ignore_ascii_case(commit)
    }

    fn read(spec: &str) -> Result<Self, String> {
        if spec.len() > MAX_BYTES {
            return Err(format!("a git URL may have at most {MAX_BYTES} bytes"));
        }
        let public = without_credentials(spec);
        let (address, fragment) = public.split_once('#').unwrap_or((&public, ""));
        let address = address.trim_end_matches('/');
        let parts = split(spec);
        let scheme = parts.as_ref().map_or("ssh", |(scheme, ..)| scheme);
        if !SCHEMES.contains(&scheme) {
            return Err(format!("a URL's scheme is one of oci, {}", SCHEMES.join(", ")));
        }
        let parsed = gix::url::parse(address).map_err(|_| "it is not a valid URL")?;
        let is_of_scheme = parsed.scheme.as_str() == scheme;
        if !is_of_scheme || public.contains(char::is_control) {
            return Err("it is not a valid URL".into());
        }
        if scheme == "http" && !parsed.host().is_some_and(is_loopback) {
            return Err("plain http is allowed only on this machine; use https".into());
        }

        let is_web = scheme.starts_with("http");
        let page = if is_web { split_page(address) } else { None };
        let (url, target) = match page {
            Some((_, rest)) if decode(rest).contains(char::is_control) => {
                return Err("it is not a valid URL".into());
            }
            // A page's fragment is a place on the page.
            Some((url, rest)) => (url, Target::BrowserUrl(decode(rest))),
            None => {
                let (reference, path) = fragment.split_once(':').unwrap_or((fragment, ""));
                let reference =
                    Some(reference.to_owned()).filter(|reference| !reference.is_empty());
                (address, Target::Named { reference, path: subfolder(path)? })
            }
        };
        let user = parts.as_ref().and_then(|(_, user, _)| *user).filter(|_| is_web);
        let credentials = user.map(|user| user.split_once(':').unwrap_or((user, "")));
        Ok(Self {
            url: url.into(),
            target,
            credentials: credentials.map(|it| (decode(it.0), decode(it.1))),
            query: spec.split('#').next().and_then(|it| Some(it.split_once('?')?.1.into())),
        })
    }
}

/// `path` in its one spelling, if it stays inside the repository.
pub fn subfolder(path: &str) -> Result<String, String> {
    normalise(path.trim_start_matches('/'))
        .ok_or("its subfolder leads out of the repository".into())
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Splits a page's address into the repository and what follows the marker.
fn split_page(address: &str) -> Option<(&str, &str)> {
    let path_start = address.match_indices('/').nth(2)?.0;
    let slashes = address.match_indices('/').map(|(at, _)| at).filter(|&at| at > path_start);
    let mut splits = slashes.filter_map(|at| {
        let rest = PAGE_MARKERS.iter().find_map(|marker| address[at..].strip_prefix(marker))?;
        Some((&address[..at], rest))
    });
    // A repository may itself be called `tree`.
    let is_real = |(url, rest): &(&str, &str)| {
        let is_owner = !url[path_start + 1..].contains('/') && !url.ends_with(".git");
        !(is_owner && PAGE_MARKERS.iter().any(|marker| rest.starts_with(&marker[1..])))
    };
    splits.find(is_real).filter(|_| !address.ends_with(".git"))
}

impl fmt::Display for UrlSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.url)?;
        match &self.target {
            Target::BrowserUrl(rest) => write!(f, "/tree/{rest}"),
            Target::Named { reference: None, path } if path.is_empty() => Ok(()),
            Target::Named { reference, path } => {
                let colon = if path.is_empty() { "" } else { ":" };
                write!(f, "#{}{colon}{path}", reference.as_deref().unwrap_or_default())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(spec: &str) -> String {
        UrlSpec::parse(spec).unwrap().map_or_else(|error| error.to_string(), |url| url.to_string())
    }

    #[test]
    fn specs_are_stored_in_one_form_without_credentials() {
        let cases = [
            ("git+https://me:p%40ss@a.example/o/r/?token=x#v1:./p/", "https://a.example/o/r#v1:p"),
            ("https://me:p/a+ss@a.example/o/r", "https://a.example/o/r"),
            ("https://a.example:8443/@o/r", "https://a.example:8443/@o/r"),
            ("https://token@a.example/o/r#:p", "https://a.example/o/r#:p"),
            ("ssh://git:secret@a.example:22/r.git", "ssh://git@a.example:22/r.git"),
            ("git@a.example:o/r.git#feat/x", "git@a.example:o/r.git#feat/x"),
            ("http://[::1]:8/r", "http://[::1]:8/r"),
            (
                "https://a.example/g/s/r/-/tree/feat/x/p%20q?ref_type=heads#L1",
                "https://a.example/g/s/r/tree/feat/x/p q",
            ),
        ];
        for (typed, expected) in cases {
            assert_eq!(stored(typed), expected);
        }
    }

    #[test]
    fn a_repository_called_tree_is_not_a_page() {
        let url = |spec| UrlSpec::parse(spec).unwrap().unwrap().url;
        assert_eq!(url("https://a.example/tree/r"), "https://a.example/tree/r");
        assert_eq!(url("https://a.example/o/tree/tree/main"), "https://a.example/o/tree");
        assert_eq!(url("https://a.example/g/tree/r.git"), "https://a.example/g/tree/r.git");
        assert_eq!(url("https://a.example/o/r/tree/main/tree/p"), "https://a.example/o/r");
    }

    #[test]
    fn unsafe_urls_are_refused() {
        assert!(stored("http://me:secret@a.example/r").ends_with(
            "`http://a.example/r`: plain http is allowed only on this machine; use https"
        ));
        assert!(stored("http://localhost.a.example/r").contains("use https"));
        assert!(stored(&format!("https://a.example{}", "/a".repeat(5000))).contains("8192 bytes"));
        assert!(stored("https://a.example/o/r/tree/main/%1B").contains("not a valid URL"));
        assert!(stored("ext://sh").contains("scheme is one of"));
        assert!(stored("https://a.example/r#v1:../p").contains("leads out"));
    }

    #[test]
    fn a_password_is_hidden_even_in_a_mistyped_url() {
        for spec in ["http:/me:secret@a.example/r", "me:secret@a.example/r"] {
            assert_eq!(without_credentials(spec), "…@a.example/r");
        }
    }

    #[test]
    fn paths_and_packages_are_not_urls() {
        for spec in ["./a@b:c.wasm", "@team/name", "C:\\plugins\\a.wasm", "a@2.wasm"] {
            assert!(UrlSpec::parse(spec).is_none(), "{spec}");
        }
    }
}
