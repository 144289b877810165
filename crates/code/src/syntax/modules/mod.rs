//! Finds the file or folder that an import names, by each ecosystem's own rules.
//!
//! It needs only the view's listing and some manifests. Each of those is read when an import first
//! needs it, and then kept.

mod aliases;
mod by_path;
mod c;
mod cargo;
mod ecosystem;
mod files;
mod go;
mod javascript;
mod jvm;
mod memo;
mod npm;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
#[cfg(test)]
mod tests;
mod tsconfig;

pub use ecosystem::{Ecosystem, is_header};
use files::Files;
use proagent_view::{View, join};

use crate::paths::{file_name, parent};

/// The longest import or path alias that is followed. Finding one tries each start of it.
pub const MAX_NAME_BYTES: usize = 512;

/// What an import leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Module {
    File(String),
    /// A package with no file of its own, as in Go.
    Folder(String),
    /// A package that is not in the project, or the standard library.
    Outside,
}

/// The modules of one view.
pub struct Modules<'a> {
    files: Files<'a>,
    go: go::Manifests,
    javascript: javascript::Manifests,
    php: php::Manifests,
    rust: rust::Crates,
}

impl<'a> Modules<'a> {
    pub fn new(view: &'a View) -> Self {
        Self {
            files: Files::new(view),
            go: Default::default(),
            javascript: Default::default(),
            php: Default::default(),
            rust: Default::default(),
        }
    }

    /// `written` is an import's module as in the file `from`, with its pieces joined by `::`.
    /// None if it cannot be told, or if its end is no module but something in one.
    pub fn find(&self, from: &str, written: &str) -> Option<Module> {
        let mut candidates = self.candidates(from, written);
        candidates.pop().filter(|_| candidates.is_empty())
    }

    /// All that `written` may mean. There are several where only the build could choose.
    pub fn candidates(&self, from: &str, written: &str) -> Vec<Module> {
        let Some(ecosystem) = Ecosystem::of(from).filter(|_| written.len() <= MAX_NAME_BYTES)
        else {
            return Vec::new();
        };
        let files = &self.files;
        match ecosystem {
            Ecosystem::C => c::find(files, from, written),
            // By custom, a namespace is the end of a folder's path.
            Ecosystem::CSharp => {
                let namespace = dotted(written.trim_start_matches("global::"));
                files.folders_ending(&namespace.replace('.', "/"), from)
            }
            Ecosystem::Dart => by_path::dart(files, from, written),
            Ecosystem::Lua => by_path::lua(files, from, written),
            Ecosystem::Schema => by_path::schema(files, from, written),
            Ecosystem::Terraform => by_path::terraform(files, from, written),
            Ecosystem::Go => Vec::from_iter(self.go.find(files, from, written)),
            Ecosystem::JavaScript => Vec::from_iter(self.javascript.find(files, from, written)),
            Ecosystem::Jvm => jvm::find(files, from, &dotted(written)),
            Ecosystem::Php => self.php.find(files, from, written),
            Ecosystem::Python => Vec::from_iter(python::find(files, from, &dotted(written))),
            Ecosystem::Ruby => ruby::find(files, from, written),
            Ecosystem::Rust => Vec::from_iter(self.rust.find(files, from, written)),
            Ecosystem::Shell => shell::find(files, from, written),
            // In a package, a module is a folder in `Sources`.
            Ecosystem::Swift => {
                let module = written.split(['.', ':']).next().unwrap_or(written);
                files.folders_ending(&format!("Sources/{module}"), from)
            }
        }
    }

    /// A module inside another: a Python package's submodule, or a Rust `mod` (`super` too).
    pub fn child(&self, parent: &Module, name: &str) -> Option<Module> {
        let files = &self.files;
        match parent {
            Module::Outside => Some(Module::Outside),
            Module::File(path) => match Ecosystem::of(path)? {
                Ecosystem::Python => python::child(files, parent, name),
                Ecosystem::Rust => self.rust.child(files, parent, name),
                _ => None,
            },
            Module::Folder(folder) if files.holds(folder, Ecosystem::Rust) => {
                python::child(files, parent, name).or_else(|| self.rust.child(files, parent, name))
            }
            Module::Folder(_) => python::child(files, parent, name),
        }
    }

    /// The paths of the files directly in `folder`, in order.
    pub fn files_in(&self, folder: &str) -> Vec<&'a str> {
        self.files.directly_in(folder).collect()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.files.is_folder(path)
    }

    /// Why some of the manifests above `from` cannot be used in full. They are read now if they
    /// were not yet, so the outcome is the same whatever was asked before.
    pub fn problems(&self, from: &str) -> Vec<String> {
        let files = &self.files;
        match Ecosystem::of(from) {
            Some(Ecosystem::JavaScript) => self.javascript.read_above(files, from),
            Some(Ecosystem::Php) => _ = self.php.namespaces(files),
            Some(Ecosystem::Rust) => self.rust.read_above(files, from),
            _ => return Vec::new(),
        }
        let ecosystem_of = |manifest: &str| match file_name(manifest) {
            "Cargo.toml" => Ecosystem::Rust,
            "composer.json" => Ecosystem::Php,
            _ => Ecosystem::JavaScript,
        };
        let mut problems = files.problems();
        problems.retain(|(manifest, _)| {
            Some(ecosystem_of(manifest)) == Ecosystem::of(from)
                && from.starts_with(&join(parent(manifest), ""))
        });
        problems.into_iter().map(|(_, problem)| problem).collect()
    }
}

/// Joins an import's pieces with dots. A piece may be only dots, as in Python's `from ..a`.
fn dotted(written: &str) -> String {
    written.replace(".::", ".").replace("::", ".")
}
