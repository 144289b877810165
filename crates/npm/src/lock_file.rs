//! The format of `proagent.lock`: JSON with one package on a line, in a fixed order.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::integrity::Integrity;
use crate::tree::{Package, Places, Tree};

const VERSION: u64 = 1;

/// Trees by their spec and their hash. One spec has two if two entries pin it differently.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockFile(BTreeMap<(String, String), Arc<Tree>>);

#[derive(Debug)]
pub enum LockError {
    /// Holds the version that the file says it has.
    UnknownVersion(String),
    Damaged(serde_json::Error),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Value,
    trees: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    spec: String,
    packages: Checked,
}

/// Checked while it is read, so that an error has a line.
#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<String, Line>")]
struct Checked(Tree);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    name: String,
    version: String,
    integrity: String,
}

impl TryFrom<BTreeMap<String, Line>> for Checked {
    type Error = String;

    fn try_from(lines: BTreeMap<String, Line>) -> Result<Self, String> {
        let mut places = Places::new();
        for (place, Line { name, version, integrity }) in lines {
            let integrity = Integrity::parse(&integrity)
                .ok_or_else(|| format!("the `integrity` of `{place}` is not a SHA-512"))?;
            places.insert(place, Package { name, version, integrity });
        }
        Tree::new(places).map(Self)
    }
}

impl LockFile {
    pub fn parse(text: &str) -> Result<Self, LockError> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: Value,
        }
        let unknown = |version: Value| LockError::UnknownVersion(version.to_string());
        let file: File =
            serde_json::from_str(text).map_err(|error| {
                match serde_json::from_str::<AnyVersion>(text) {
                    Ok(other) if other.version != VERSION => unknown(other.version),
                    _ => LockError::Damaged(error),
                }
            })?;
        if file.version != VERSION {
            return Err(unknown(file.version));
        }
        let mut lock = Self::default();
        file.trees.into_iter().for_each(|it| lock.add(it.spec, it.packages.0.into()));
        Ok(lock)
    }

    pub fn text(&self) -> String {
        let line = |(place, Package { name, version, integrity }): (&String, &Package)| {
            // None of these can hold a character that JSON escapes.
            format!(
                r#"        "{place}": {{ "name": "{name}", "version": "{version}", "integrity": "{integrity}" }}"#
            )
        };
        let entry = |(spec, tree): (&str, &Arc<Tree>)| {
            let spec = Value::from(spec);
            let lines = Vec::from_iter(tree.places().iter().map(line)).join(",\n");
            format!(
                "    {{\n      \"spec\": {spec},\n      \"packages\": {{\n{lines}\n      }}\n    }}"
            )
        };
        let entries = Vec::from_iter(self.trees().map(entry)).join(",\n");
        format!("{{\n  \"version\": {VERSION},\n  \"trees\": [\n{entries}\n  ]\n}}\n")
    }

    /// Each tree, with its spec.
    pub fn trees(&self) -> impl Iterator<Item = (&str, &Arc<Tree>)> {
        self.0.iter().map(|((spec, _), tree)| (spec.as_str(), tree))
    }

    pub fn get(&self, spec: &str, sha256: &str) -> Option<&Arc<Tree>> {
        self.0.get(&(spec.into(), sha256.into()))
    }

    pub fn add(&mut self, spec: String, tree: Arc<Tree>) {
        self.0.insert((spec, tree.sha256().into()), tree);
    }

    /// Drops the trees that none of `pins` needs. Each pin is a spec and a hash. One that matches no
    /// tree keeps all those of its spec, since the user may yet mend either.
    pub fn keep_only(&mut self, pins: &[(String, String)]) {
        let unmatched = Vec::from_iter(pins.iter().filter(|pin| !self.0.contains_key(pin)));
        self.0.retain(|key, _| pins.contains(key) || unmatched.iter().any(|pin| pin.0 == key.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::tests::tree_of;

    fn lock_of(trees: &[(&str, &str)]) -> LockFile {
        let mut lock = LockFile::default();
        for (spec, label) in trees {
            let packages = [("node_modules/a", *label), ("node_modules/@s/b", "@s/b@2.0.0")];
            lock.add(spec.to_string(), tree_of(&packages).into());
        }
        lock
    }

    #[test]
    fn the_text_does_not_depend_on_the_order_of_adding() {
        let lock = lock_of(&[("npm:a@\"1\"", "a@1.0.0"), ("npm:a", "a@2.0.0")]);
        assert_eq!(
            lock.text(),
            lock_of(&[("npm:a", "a@2.0.0"), ("npm:a@\"1\"", "a@1.0.0")]).text()
        );
        assert_eq!(LockFile::parse(&lock.text()).unwrap(), lock);
    }

    #[test]
    fn a_later_version_is_known_whatever_its_shape() {
        for text in [r#"{"version": 2, "trees": []}"#, r#"{"forests": {}, "version": 2}"#] {
            assert!(
                matches!(LockFile::parse(text), Err(LockError::UnknownVersion(it)) if it == "2")
            );
        }
    }

    #[test]
    fn pruning_keeps_what_a_pin_may_still_need() {
        let mut lock =
            lock_of(&[("x", "a@1.0.0"), ("x", "a@2.0.0"), ("y", "a@3.0.0"), ("z", "a@4.0.0")]);
        let wanted = lock_of(&[("x", "a@2.0.0")]).0.into_keys().next().unwrap();
        lock.keep_only(&[wanted, ("y".into(), "edited".into())]);
        assert_eq!(lock, lock_of(&[("x", "a@2.0.0"), ("y", "a@3.0.0")]));
    }
}
