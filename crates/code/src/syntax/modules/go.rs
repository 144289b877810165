//! Imports in Go. They name a package, which is a folder below a module's `go.mod`.

use std::cell::OnceCell;
use std::rc::Rc;

use proagent_view::join;
use rustc_hash::FxHashMap;

use super::Module;
use super::files::Files;
use super::memo::Memo;
use crate::paths::{ancestors, follow, parent, shared_names};

#[derive(Default)]
pub struct Manifests {
    by_path: Memo<Manifest>,
    /// The folders of each module path.
    modules: OnceCell<FxHashMap<String, Vec<String>>>,
}

/// A `go.mod` or a `go.work`.
#[derive(Default)]
struct Manifest {
    module: Option<String>,
    /// The folder that `replace` puts in place of each module path.
    replaced: FxHashMap<String, String>,
}

impl Manifests {
    pub fn find(&self, files: &Files, from: &str, written: &str) -> Option<Module> {
        let package = |folder: String| files.is_folder(&folder).then_some(Module::Folder(folder));
        if written.starts_with('.') {
            return package(follow(parent(from), written)?);
        }
        let own = files.above(from, "go.mod").next();
        let manifests = files.above(from, "go.work").take(1).chain(own.clone());
        let manifests = Vec::from_iter(manifests.map(|path| self.manifest(files, &path)));
        let in_module = |module: &str| {
            let replaced = manifests.iter().find_map(|it| it.replaced.get(module));
            // Samples and templates often share one module path.
            let folders = self.modules(files).get(module).into_iter().flatten();
            let folder = replaced.or_else(|| folders.max_by_key(|it| shared_names(it, from)))?;
            package(follow(folder, &written[module.len()..])?)
        };
        if let Some(found) = ancestors(written).find_map(in_module) {
            return Some(found);
        }
        match own {
            Some(manifest) => {
                let vendored = join(&join(parent(&manifest), "vendor"), written);
                package(vendored).or(Some(Module::Outside))
            }
            // With no `go.mod`, the project's own path is unknown. The standard library's have no dot.
            None => (!written.contains('.')).then_some(Module::Outside),
        }
    }

    fn manifest(&self, files: &Files, path: &str) -> Rc<Manifest> {
        self.by_path.get(path, || Manifest::read(parent(path), &files.text(path)))
    }

    fn modules(&self, files: &Files) -> &FxHashMap<String, Vec<String>> {
        self.modules.get_or_init(|| {
            let mut modules = FxHashMap::<_, Vec<_>>::default();
            for path in files.named("go.mod") {
                if let Some(module) = self.manifest(files, path).module.clone() {
                    modules.entry(module).or_default().push(parent(path).into());
                }
            }
            modules
        })
    }
}

impl Manifest {
    fn read(folder: &str, text: &str) -> Self {
        let mut manifest = Self::default();
        for line in text.lines() {
            let words = line.split("//").next().unwrap_or(line).split_whitespace();
            let words = words.map(|word| word.trim_matches('"')).skip_while(|it| *it == "replace");
            match Vec::from_iter(words)[..] {
                ["module", path] => manifest.module = Some(path.into()),
                [path, .., "=>", target] if target.starts_with('.') => {
                    manifest.replaced.extend(follow(folder, target).map(|it| (path.into(), it)));
                }
                _ => {}
            }
        }
        manifest
    }
}
