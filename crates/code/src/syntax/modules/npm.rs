//! The project's own packages, by their `package.json` files.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::aliases::{Aliases, strings_in};
use super::files::{Files, is_sample};
use super::memo::Memo;
use crate::paths::parent;

pub struct Package {
    pub folder: String,
    name: Option<String>,
    pub dependencies: FxHashSet<String>,
    pub imports: Aliases,
    pub exports: Aliases,
    /// What `main` and its like name.
    pub entries: Vec<String>,
}

#[derive(Default)]
pub struct Packages {
    by_manifest: Memo<Package>,
    by_name: OnceCell<FxHashMap<String, Rc<Package>>>,
}

impl Packages {
    pub fn at(&self, files: &Files, manifest: &str) -> Rc<Package> {
        self.by_manifest.get(manifest, || Package::read(files, manifest))
    }

    /// The packages that hold `from`, innermost first.
    pub fn around(&self, files: &Files, from: &str) -> Vec<Rc<Package>> {
        files.above(from, "package.json").map(|manifest| self.at(files, &manifest)).collect()
    }

    /// The package of this name: one that holds `from`, or else the one nearest to the root.
    pub fn named(&self, files: &Files, from: &str, name: &str) -> Option<Rc<Package>> {
        let own = self.around(files, from).into_iter().find(|it| it.name.as_deref() == Some(name));
        own.or_else(|| self.by_name.get_or_init(|| self.read_all(files)).get(name).cloned())
    }

    fn read_all(&self, files: &Files) -> FxHashMap<String, Rc<Package>> {
        let mut manifests = files.named("package.json").to_vec();
        manifests.retain(|path| !is_sample(path));
        manifests.sort_by_key(|path| path.matches('/').count());
        let mut by_name = FxHashMap::default();
        for package in manifests.into_iter().map(|manifest| self.at(files, manifest)) {
            if let Some(name) = package.name.clone() {
                by_name.entry(name).or_insert(package);
            }
        }
        by_name
    }
}

impl Package {
    fn read(files: &Files, manifest: &str) -> Self {
        let json = files.json(manifest);
        let tables = ["dependencies", "devDependencies", "peerDependencies"];
        let dependencies = tables.iter().filter_map(|key| json[key].as_object()).flatten();
        let entries = ["source", "module", "main", "types", "typings"];
        let entries = entries.iter().flat_map(|key| strings_in(&json[key]));
        // `exports` may leave out the key `.`, if that is its only one.
        let exports = match &json["exports"] {
            table
                if table.as_object().is_some_and(|it| it.keys().any(|it| it.starts_with('.'))) =>
            {
                Aliases::read(files, manifest, table)
            }
            only => Aliases::read(files, manifest, &json!({ ".": only })),
        };
        Self {
            folder: parent(manifest).into(),
            name: json["name"].as_str().map(String::from),
            dependencies: dependencies.map(|(name, _)| name.clone()).collect(),
            imports: Aliases::read(files, manifest, &json["imports"]),
            exports,
            entries: entries.map(String::from).collect(),
        }
    }
}

/// Splits an import into a package's name and the path inside it, which may be empty.
pub fn split_name(written: &str) -> (&str, &str) {
    let slashes_in_name = usize::from(written.starts_with('@'));
    match written.match_indices('/').nth(slashes_in_name) {
        Some((at, _)) => (&written[..at], &written[at + 1..]),
        None => (written, ""),
    }
}
