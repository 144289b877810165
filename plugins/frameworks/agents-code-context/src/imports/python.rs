//! Imports in Python.

use proagent_sdk::Outline;

use super::found::Found;
use super::{Imported, Manifests};
use crate::paths;
use crate::tree::Tree;

/// Each dotted name. `from a import b` gives `a.b`, since `b` may be a module.
pub fn scan(outline: &Outline, found: &mut Found) {
    for import in &outline.imports {
        found.add_members(import, ".");
    }
}

pub fn resolve(name: &str, file: &str, tree: &Tree, manifests: &Manifests) -> Option<Imported> {
    let path = name.trim_start_matches('.').replace('.', "/");
    let dots = name.len() - path.len();
    if dots > 0 {
        let package = paths::ancestors(file).nth(dots)?;
        let itself = || tree.file(&paths::child(package, "__init__.py")).map(Imported::File);
        return module(package, &path, tree, 1).or_else(itself);
    }
    // Python searches beside a script, but never inside a package.
    let is_package = |folder: &&str| tree.file(&paths::child(folder, "__init__.py")).is_some();
    let mut roots = paths::ancestors(paths::parent(file)).filter(|folder| !is_package(folder));
    // A bare folder named like a standard module does not hide it, hence two names at least.
    let in_root = |root: &str| module(root, &path, tree, 2);
    let nearby = roots.find_map(|it| in_root(it).or_else(|| in_root(&paths::child(it, "src"))));
    nearby
        .or_else(|| in_root(paths::parent(manifests.python_packages.get(name.split('.').next()?)?)))
}

/// The longest start of `path` that is a module below `root`. A folder without `__init__.py`
/// counts if `path` spells at least `min_names` names of it.
fn module(root: &str, path: &str, tree: &Tree, min_names: usize) -> Option<Imported> {
    // Most imports are of libraries, and one search shows that.
    tree.first_starting_with(&paths::child(root, path.split('/').next()?))?;
    paths::ancestors(path).filter(|start| !start.is_empty()).find_map(|start| {
        let stem = paths::child(root, start);
        tree.first_starting_with(&stem)?;
        let file = tree.with_ending(&stem, &[".py", "/__init__.py", ".pyi"]).map(Imported::File);
        let is_namespace = || start.split('/').count() >= min_names && tree.is_folder(&stem);
        file.or_else(|| is_namespace().then(|| Imported::Folder(stem.clone())))
    })
}
