//! The names of the project's own packages, by which a contract may declare a dependency.

use std::collections::HashMap;

use proagent_sdk::Project;

use crate::paths;
use crate::tree::Tree;

/// The folders of the packages for npm, Cargo and Python, by their names.
pub struct Packages<'a>(HashMap<String, &'a str>);

impl<'a> Packages<'a> {
    pub fn read(project: &Project, tree: &'a Tree) -> Self {
        // A test's samples often borrow the names of real packages.
        let is_sample = |name: &str| matches!(name, "fixtures" | "__fixtures__" | "testdata");
        let mut named = Vec::new();
        for path in tree.paths() {
            let (folder, text) = (paths::parent(path), || project.text(path).unwrap_or_default());
            let name = match paths::name(path) {
                "package.json" => npm_name(&text()),
                "Cargo.toml" => crate_name(&text()),
                "__init__.py" if is_installable(tree, folder) => Some(paths::name(folder).into()),
                _ => None,
            };
            named.extend(
                name.filter(|_| !folder.split('/').any(is_sample)).map(|it| (key(&it), folder)),
            );
        }
        // Of two with one name, the one nearer to the root is put in last, and so stays.
        named.sort_by_key(|(_, folder)| paths::ancestors(folder).count());
        Self(named.into_iter().rev().collect())
    }

    pub fn folder_of(&self, name: &str) -> Option<&'a str> {
        self.0.get(&key(name)).copied()
    }
}

fn key(name: &str) -> String {
    name.replace('-', "_")
}

fn npm_name(text: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Package {
        name: String,
    }
    serde_json::from_str::<Package>(text).ok().map(|package| package.name)
}

/// One name would not repay a whole TOML parser.
fn crate_name(text: &str) -> Option<String> {
    let table = text.split_once("[package]")?.1.lines().take_while(|line| !line.starts_with('['));
    let (_, value) =
        table.filter_map(|line| line.split_once('=')).find(|it| it.0.trim() == "name")?;
    value.split(['"', '\'']).nth(1).map(String::from)
}

/// Whether a Python package is at the top of its distribution.
fn is_installable(tree: &Tree, folder: &str) -> bool {
    let home = paths::parent(folder);
    let manifest = tree.with_ending(&paths::child(home, ""), &["pyproject.toml", "setup.py"]);
    (paths::name(home) == "src" || manifest.is_some()) && !tree.is_for_tests(folder)
}
