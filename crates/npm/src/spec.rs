//! The spec `npm:PACKAGE[@VERSION]`.

use std::fmt;

use deno_semver::{Version, VersionReq};
use proagent_base::error::{Error, Result};

use crate::name::{is_from_registry, is_package_name, split_version};
use crate::tree::{PACKAGES, Tree};

const SCHEME: &str = "npm:";
const MAX_VERSION_BYTES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct NpmSpec {
    /// `npm:PACKAGE`
    address: String,
    /// A version, a range or a tag, as it was written.
    version: Option<String>,
}

impl NpmSpec {
    /// Reads `spec`, or returns none if it does not begin with `npm:`.
    pub fn parse(spec: &str) -> Option<Result<Self>> {
        spec.get(..SCHEME.len()).filter(|start| start.eq_ignore_ascii_case(SCHEME))?;
        let (name, version) = split_version(&spec[SCHEME.len()..]);
        let is_version = |text: &str| {
            (1..=MAX_VERSION_BYTES).contains(&text.len())
                && !text.contains(char::is_control)
                && is_from_registry(name, text)
                && VersionReq::parse_from_npm(text).is_ok()
        };
        // The spec is not repeated, since a mistyped URL may hold a password.
        let problem = if !is_package_name(name) {
            "what follows `npm:` is not a package's name".into()
        } else if !version.is_none_or(is_version) {
            format!("what follows `npm:{name}@` is not a version, a range or a tag")
        } else {
            let address = format!("{SCHEME}{name}");
            return Some(Ok(Self { address, version: version.map(String::from) }));
        };
        let hint = "write it as `npm:name`, `npm:name@1.2.3` or `npm:@scope/name@^1.2`";
        Some(Err(Error::plugin(problem).with_hint(hint)))
    }

    pub fn name(&self) -> &str {
        &self.address[SCHEME.len()..]
    }

    /// The spec without its version.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Where the package itself is in its tree.
    pub fn place(&self) -> String {
        format!("{PACKAGES}/{}", self.name())
    }

    pub(crate) fn requirement(&self) -> VersionReq {
        let text = self.version.as_deref().unwrap_or("latest");
        VersionReq::parse_from_npm(text).expect("it was checked when the spec was read")
    }

    /// Whether `tree` has this package in its place, at a version that the spec allows. A tag allows any,
    /// since tags move.
    pub fn is_met_by(&self, tree: &Tree) -> bool {
        let wanted = self.requirement();
        let allows = |version: &str| {
            let is_any = wanted.tag().is_some() || wanted.version_text() == "*";
            is_any || Version::parse_from_npm(version).is_ok_and(|it| wanted.matches(&it))
        };
        let package = tree.places().get(&self.place());
        package.is_some_and(|it| it.name == self.name() && allows(&it.version))
    }
}

impl fmt::Display for NpmSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.address)?;
        self.version.iter().try_for_each(|version| write!(f, "@{version}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::tests::tree_of;

    fn spec(text: &str) -> NpmSpec {
        NpmSpec::parse(text).unwrap().unwrap()
    }

    #[test]
    fn a_spec_is_shown_as_it_was_written() {
        for (text, name) in [
            ("npm:a", "a"),
            ("npm:a@1.2.3-rc.1", "a"),
            ("npm:@s/a", "@s/a"),
            ("npm:@s/a@>=1 <3", "@s/a"),
            ("npm:a@next", "a"),
        ] {
            assert_eq!((spec(text).to_string().as_str(), spec(text).name()), (text, name));
        }
        assert!(NpmSpec::parse("npm").is_none() && NpmSpec::parse("./npm:a").is_none());
    }

    #[test]
    fn anything_else_after_the_scheme_is_refused() {
        for text in ["", "@s", "../a", "a/b", "a@", "a@file:b", "a@me/b", "a@npm:b", "//u:p@h/a"] {
            assert!(NpmSpec::parse(&format!("npm:{text}")).unwrap().is_err(), "{text}");
        }
    }

    #[test]
    fn a_tree_must_hold_the_package_that_is_named() {
        let tree = tree_of(&[("node_modules/a", "a@1.2.0"), ("node_modules/b", "other@1.0.0")]);
        let met = ["a", "a@^1", "a@next", "a@1.2.1", "b", "c"]
            .map(|text| spec(&format!("npm:{text}")).is_met_by(&tree));
        assert_eq!(met, [true, true, true, false, false, false]);
    }
}
