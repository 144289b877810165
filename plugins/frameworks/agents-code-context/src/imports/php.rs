//! Imports in PHP: `use` of a class, and `require` or `include` of a file.

use proagent_sdk::Outline;

use super::found::Found;
use super::{Endings, Imported, Manifests, shell};
use crate::paths;
use crate::tree::Tree;

/// Each path as it is written, and each class in full after a `\`.
pub fn scan(outline: &Outline, found: &mut Found) {
    for import in &outline.imports {
        let module = import.module.replace("::", "\\");
        if !import.statement.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("use")) {
            found.add(&[&module.replace('\\', "/")], import.line);
            continue;
        }
        let mut used = import.clone();
        used.module = format!("\\{}", module.trim_matches('\\'));
        found.add_members(&used, "\\");
    }
}

pub fn resolve(
    name: &str,
    file: &str,
    tree: &Tree,
    manifests: &Manifests,
    endings: &Endings,
) -> Vec<Imported> {
    let Some(class) = name.strip_prefix('\\') else {
        // A path is built as in a script: `__DIR__ . '/lib.php'`.
        return shell::resolve(name.trim_start_matches('/'), file, tree, endings);
    };
    let path = format!("{}.php", class.replace('\\', "/"));
    let autoloaded = |namespace: &str| {
        let mut folders = manifests.php_namespaces.get(namespace)?.iter();
        folders.find_map(|folder| tree.file(&paths::join(folder, &path[namespace.len()..])?))
    };
    match paths::ancestors(paths::parent(&path)).find_map(autoloaded) {
        Some(found) => vec![Imported::File(found)],
        // A class without a namespace is one of PHP's own.
        None if path.contains('/') => endings.files(&path, file),
        None => Vec::new(),
    }
}
