//! A tree of packages: which one is in which `node_modules` folder.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use deno_semver::Version;
use proagent_base::storage;
use proagent_base::text::one_line;

use crate::integrity::Integrity;
use crate::name::is_package_name;

pub const PACKAGES: &str = "node_modules";

/// A package that is in two places counts twice.
pub const MAX_PACKAGES: usize = 5000;

/// The most `node_modules` folders that one place may lie in.
pub const MAX_NESTING: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Package {
    /// Its name in the registry. Under an alias, its folder has another.
    pub name: String,
    pub version: String,
    pub integrity: Integrity,
}

/// Packages by their place, such as `node_modules/a/node_modules/@scope/b`.
pub type Places = BTreeMap<String, Package>;

/// Places that are safe to make, each with a package that is known by its SHA-512.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    places: Places,
    sha256: String,
}

impl Tree {
    pub fn new(places: Places) -> Result<Self, String> {
        check(&places)?;
        let mut listing = String::new();
        for (place, package) in &places {
            if matches!(package.integrity, Integrity::Sha1(_)) {
                return Err(format!("`{package}` has no SHA-512"));
            }
            writeln!(listing, "{place} {package} {}", package.integrity).ok();
        }
        Ok(Self { places, sha256: storage::sha256(listing.as_bytes()) })
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Stands for every file in the tree.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }
}

/// Fails unless each place is safe as a path, and each name and version as part of a URL.
pub fn check(places: &Places) -> Result<(), String> {
    if places.len() > MAX_PACKAGES {
        return Err(too_many_packages());
    }
    for (place, Package { name, version, .. }) in places {
        let (text, what) = if !is_place(place) {
            (place, "a package's place in `node_modules`")
        } else if !is_package_name(name) {
            (name, "a package's name")
        } else if !is_version(version) {
            (version, "a version")
        } else {
            continue;
        };
        return Err(format!("`{}` is not {what}", one_line(text, 200)));
    }
    Ok(())
}

pub fn too_many_packages() -> String {
    format!("it needs over {MAX_PACKAGES} packages")
}

fn is_place(place: &str) -> bool {
    let Some(rest) = place.strip_prefix("node_modules/") else { return false };
    let names = rest.split("/node_modules/");
    names.clone().count() <= MAX_NESTING && names.into_iter().all(is_package_name)
}

fn is_version(text: &str) -> bool {
    text.len() <= 256
        && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
        && Version::parse_from_npm(text).is_ok()
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.version)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    fn places_of(packages: &[(&str, &str)]) -> Places {
        let package = |label: &str| {
            let (name, version) = label.rsplit_once('@').unwrap();
            let integrity = Integrity::of(label.as_bytes());
            Package { name: name.into(), version: version.into(), integrity }
        };
        packages.iter().map(|(place, label)| (place.to_string(), package(label))).collect()
    }

    /// Each package is given as its place and `name@version`.
    pub fn tree_of(packages: &[(&str, &str)]) -> Tree {
        Tree::new(places_of(packages)).unwrap()
    }

    #[test]
    fn nothing_in_a_tree_can_lead_elsewhere() {
        for place in [
            "",
            "a",
            "/node_modules/a",
            "node_modules/..",
            "node_modules/a/b",
            "node_modules/a/../../b",
            "node_modules/a/node_modules/",
            "node_modules/a\\..",
            "node_modules/.bin",
        ] {
            assert!(Tree::new(places_of(&[(place, "a@1.0.0")])).is_err(), "{place}");
        }
        for label in ["../a@1.0.0", "a@1.0.0/../b", "a@^1", "a@"] {
            assert!(Tree::new(places_of(&[("node_modules/a", label)])).is_err(), "{label}");
        }
    }

    #[test]
    fn the_hash_covers_every_part_of_every_package() {
        let tree = tree_of(&[("node_modules/a", "a@1.0.0")]);
        let edits: [fn(&mut String, &mut Package); 4] = [
            |place, _| place.push('b'),
            |_, package| package.name.push('b'),
            |_, package| package.version.push_str("-b"),
            |_, package| package.integrity = Integrity::of(b"b"),
        ];
        for edit in edits {
            let (mut place, mut package) = tree.places.clone().pop_first().unwrap();
            edit(&mut place, &mut package);
            assert_ne!(Tree::new([(place, package)].into()).unwrap().sha256(), tree.sha256());
        }
    }
}
