//! Imports in Go. They name a package, which is a folder below a module's `go.mod`.

use super::{Imported, Manifests};
use crate::paths;
use crate::tree::Tree;

pub fn resolve(name: &str, file: &str, tree: &Tree, manifests: &Manifests) -> Option<Imported> {
    let in_module = |module: &str| {
        let folders = manifests.go_modules.get(module)?;
        // Samples and templates often share one module path.
        let folder = folders.iter().max_by_key(|folder| paths::shared_names(folder, file))?;
        paths::join(folder, &name[module.len()..])
    };
    let folder = if name.starts_with('.') {
        paths::join(paths::parent(file), name)?
    } else {
        paths::ancestors(name).find_map(in_module)?
    };
    tree.is_folder(&folder).then_some(Imported::Folder(folder))
}
