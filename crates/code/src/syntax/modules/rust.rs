//! Paths in Rust, as far as they lead through modules that are files.
//!
//! A module that is written inside a file is a `Folder` if files hold its own submodules.

use std::rc::Rc;
use std::sync::LazyLock;

use proagent_view::join;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::memo::Memo;
use super::{Ecosystem, Module, cargo};
use crate::paths::{ancestors, file_name, follow, parent};

/// A `mod a;`, with the `#[path]` before it if there is one.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let path = r#"#\[path *= *"([^"]+)"\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([a-z: ]+\))? +)?"#;
    let pattern = format!(r"(?:{path})?mod +(?:r#)?([A-Za-z0-9_]+) *;");
    Regex::new(&pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Crates {
    manifests: cargo::Manifests,
    /// The modules that each file declares, with any `#[path]`.
    declared: Memo<FxHashMap<String, Option<String>>>,
    parents: Memo<Option<String>>,
}

impl Crates {
    pub fn find(&self, files: &Files, from: &str, written: &str) -> Option<Module> {
        let mut names = written.split("::").filter(|name| !name.is_empty());
        let own = Module::File(from.into());
        let first = match names.next()? {
            "crate" | "$crate" => self.root_of(files, from)?,
            name => match self.child(files, &own, name) {
                Some(module) if !matches!(module, Module::Folder(_)) => module,
                _ if matches!(name, "std" | "core" | "alloc" | "proc_macro") => Module::Outside,
                inline => self.manifests.find_crate(files, from, name).or(inline)?,
            },
        };
        names.try_fold(first, |module, name| self.child(files, &module, name))
    }

    pub fn child(&self, files: &Files, module: &Module, name: &str) -> Option<Module> {
        let name = name.trim_start_matches("r#");
        let folder = match (module, name) {
            (Module::Outside, _) | (_, "self") => return Some(module.clone()),
            (Module::File(path), "super") => return self.parent_of(files, path).map(Module::File),
            (Module::Folder(folder), "super") => {
                return self.owner_of(files, parent(folder), file_name(folder)).map(Module::File);
            }
            (Module::Folder(folder), _) => folder,
            (Module::File(path), _) => match self.declared(files, path).get(name) {
                Some(Some(moved)) => {
                    return follow(parent(path), moved)
                        .filter(|it| files.has(it))
                        .map(Module::File);
                }
                // The files beside a root may belong to other crates.
                None if self.is_root(files, path) && is_target_folder(parent(path)) => return None,
                _ if file_name(path) == "mod.rs" || self.is_root(files, path) => parent(path),
                _ => path.strip_suffix(".rs")?,
            },
        };
        let stem = join(folder, name);
        let file = files.with_ending(&stem, &[".rs", "/mod.rs"]).map(Module::File);
        let file = file.filter(|_| !matches!(name, "lib" | "main" | "mod"));
        file.or_else(|| files.holds(&stem, Ecosystem::Rust).then_some(Module::Folder(stem)))
    }

    pub fn read_above(&self, files: &Files, from: &str) {
        files.above(from, "Cargo.toml").for_each(|path| _ = self.manifests.at(files, &path));
    }

    fn root_of(&self, files: &Files, from: &str) -> Option<Module> {
        let top = std::iter::successors(Some(from.to_owned()), |it| self.parent_of(files, it));
        // A parent is in the same folder at most once, so the way up is no longer than this.
        let top = top.take(2 * ancestors(from).count()).last()?;
        if self.is_root(files, &top) {
            return Some(Module::File(top));
        }
        ancestors(from).find(|it| file_name(it) == "src").map(|it| Module::Folder(it.into()))
    }

    /// The file of the module that holds a file's own. None for a crate's root.
    fn parent_of(&self, files: &Files, path: &str) -> Option<String> {
        let find = || {
            if self.is_root(files, path) {
                return None;
            }
            let stem = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs"))?;
            ancestors(stem).find_map(|it| self.owner_of(files, parent(it), file_name(it)))
        };
        Option::clone(&self.parents.get(path, find))
    }

    /// The file whose submodules are in `folder`. Of several roots, one that declares `name`.
    fn owner_of(&self, files: &Files, folder: &str, name: &str) -> Option<String> {
        let own = files.with_ending(folder, &["/mod.rs", ".rs"]);
        own.or_else(|| {
            let mut roots = Vec::from_iter(files.directly_in(folder));
            roots.retain(|path| path.ends_with(".rs") && self.is_root(files, path));
            roots.sort_by_key(|path| file_name(path) != "lib.rs");
            let declaring = roots.iter().find(|it| self.declared(files, it).contains_key(name));
            declaring.or(roots.first()).map(|path| (*path).into())
        })
    }

    fn is_root(&self, files: &Files, path: &str) -> bool {
        let manifest = self.manifests.of(files, path);
        let listed = manifest.as_ref().map_or(&[][..], |it| &it.roots);
        if matches!(file_name(path), "lib.rs" | "main.rs") || listed.iter().any(|it| it == path) {
            return true;
        }
        // Cargo takes each file in such a folder for a crate, unless another there declares it.
        let (folder, name) = (parent(path), file_name(path).trim_end_matches(".rs"));
        let package = folder.strip_suffix("src/bin").unwrap_or(parent(folder));
        let main = join(folder, "main.rs");
        let mut others = listed.iter().chain([&main]).filter(|it| parent(it) == folder);
        is_target_folder(folder)
            && name != "mod"
            && files.has(&join(package.trim_end_matches('/'), "Cargo.toml"))
            && !others.any(|it| files.has(it) && self.declared(files, it).contains_key(name))
    }

    fn declared(&self, files: &Files, path: &str) -> Rc<FxHashMap<String, Option<String>>> {
        self.declared.get(path, || {
            let text = files.text(path);
            let found = DECLARATION.captures_iter(&text);
            found.map(|it| (it[2].into(), it.get(1).map(|path| path.as_str().into()))).collect()
        })
    }
}

fn is_target_folder(folder: &str) -> bool {
    matches!(file_name(folder), "tests" | "examples" | "benches" | "bin")
}
