//! Imports in JavaScript and TypeScript.

use super::{Imported, Manifests};
use crate::paths;
use crate::tree::Tree;

const EXTENSIONS: [&str; 10] =
    [".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json"];

pub fn resolve(name: &str, file: &str, tree: &Tree, manifests: &Manifests) -> Option<Imported> {
    let name = name.split('?').next()?;
    if matches!(name.split('/').next(), Some("." | "..")) {
        let path = paths::join(paths::parent(file), name)?;
        return module(&path, tree).or_else(|| folder_around(&path, tree));
    }
    let aliased = manifests.expand_alias(name, file);
    if let Some(found) = aliased.iter().find_map(|path| module(path, tree)) {
        return Some(found);
    }

    let slashes = usize::from(name.starts_with('@'));
    let (package, inner) =
        name.split_at(name.match_indices('/').nth(slashes).map_or(name.len(), |it| it.0));
    if let Some(folder) = manifests.npm_packages.get(package) {
        let inner = if inner.is_empty() { "index" } else { inner };
        let bases = [paths::child(folder, "src"), folder.clone()];
        let found = bases.iter().find_map(|base| module(&paths::join(base, inner)?, tree));
        return found.or_else(|| Some(Imported::Folder(folder.clone())));
    }
    // Bundlers are often set to look from the root.
    if inner.is_empty() || package.is_empty() || manifests.npm_dependencies.contains(package) {
        return None;
    }
    let path = paths::join("", name)?;
    module(&path, tree).or_else(|| folder_around(&path, tree))
}

fn module(path: &str, tree: &Tree) -> Option<Imported> {
    // TypeScript has its files imported by the names that they compile to.
    let compiled = [".js", ".jsx", ".mjs", ".cjs"].iter().find_map(|it| path.strip_suffix(it));
    let file = tree.file(path).or_else(|| tree.with_ending(compiled.unwrap_or(path), &EXTENSIONS));
    let file = file.or_else(|| tree.with_ending(&paths::child(path, "index"), &EXTENSIONS));
    file.map(Imported::File).or_else(|| tree.is_folder(path).then(|| Imported::Folder(path.into())))
}

fn folder_around(path: &str, tree: &Tree) -> Option<Imported> {
    let folder = paths::parent(path);
    (!folder.is_empty() && tree.is_folder(folder)).then(|| Imported::Folder(folder.into()))
}
