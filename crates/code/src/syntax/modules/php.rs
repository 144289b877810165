//! Imports in PHP: `use` of a class, and `require` or `include` of a file.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::aliases::strings_in;
use super::files::Files;
use super::{MAX_NAME_BYTES, Module, shell};
use crate::paths::{ancestors, follow, parent};

#[derive(Default)]
pub struct Manifests {
    /// The folders from which Composer loads each namespace, which is spelled with `/`.
    namespaces: OnceCell<FxHashMap<String, Vec<String>>>,
}

impl Manifests {
    /// `written` is a class in full, or a file's path.
    pub fn find(&self, files: &Files, from: &str, written: &str) -> Vec<Module> {
        let path = written.replace("::", "/").replace('\\', "/");
        let path = path.trim_start_matches('/');
        if written.contains(['/', '.']) {
            // A path is built as in a script: `__DIR__ . '/lib.php'`.
            return shell::find(files, from, path);
        }
        let path = format!("{}.php", path.replace("//", "/"));
        let namespaces = self.namespaces(files);
        let autoloaded = |namespace: &str| {
            let folders = namespaces.get(namespace)?.iter();
            folders.filter_map(|it| follow(it, &path[namespace.len()..])).find(|it| files.has(it))
        };
        match ancestors(parent(&path)).find_map(autoloaded) {
            Some(found) => vec![Module::File(found)],
            // A class without a namespace is one of PHP's own.
            None if path.contains('/') => files.files_ending(&path, from),
            None => Vec::new(),
        }
    }

    pub fn namespaces(&self, files: &Files) -> &FxHashMap<String, Vec<String>> {
        self.namespaces.get_or_init(|| read_namespaces(files))
    }
}

fn read_namespaces(files: &Files) -> FxHashMap<String, Vec<String>> {
    let mut namespaces = FxHashMap::<_, Vec<_>>::default();
    for manifest in files.named("composer.json") {
        let json = files.json(manifest);
        let tables = ["autoload", "autoload-dev"].map(|key| json[key]["psr-4"].as_object());
        for (namespace, folders) in tables.into_iter().flatten().flatten() {
            let folders = strings_in(folders).into_iter().filter(|it| it.len() <= MAX_NAME_BYTES);
            let known = namespaces.entry(namespace.trim_matches('\\').replace('\\', "/"));
            known.or_default().extend(folders.filter_map(|it| follow(parent(manifest), it)));
        }
    }
    namespaces
}
