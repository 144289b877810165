//! Imports in Python.

use proagent_view::join;

use super::files::{Files, is_sample, is_test, nearest};
use super::{Ecosystem, Module};
use crate::paths::{ancestors, file_name, parent};

const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

/// The modules of the standard library after which projects often name a folder of their own.
const STANDARD: &str = "abc array ast asyncio calendar code collections concurrent copy csv \
    datetime email enum html http importlib inspect io json locale logging math multiprocessing \
    operator os parser platform profile queue random re resource secrets select signal site socket \
    ssl statistics string sys test threading time token trace types typing unittest urllib uuid \
    warnings xml";

/// `written` is a dotted name, which may start with dots.
pub fn find(files: &Files, from: &str, written: &str) -> Option<Module> {
    let path = written.trim_start_matches('.').replace('.', "/");
    let dots = written.len() - path.len();
    if dots > 0 {
        let package = ancestors(from).nth(dots)?;
        return if path.is_empty() {
            self::package(files, package)
        } else {
            at(files, package, &path)
        };
    }
    let top = path.split('/').next().filter(|top| !top.is_empty())?;
    let is_standard = STANDARD.split(' ').any(|name| name == top);
    let mut namespace = None;
    let elsewhere = std::iter::once_with(|| roots_elsewhere(files, from, top)).flatten();
    for root in roots_above(files, from).chain(elsewhere.take_while(|_| !is_standard)) {
        match at(files, &root, top) {
            // A regular package hides all that come after it.
            Some(Module::File(_)) => return at(files, &root, &path),
            // A namespace package can have a part below each root.
            Some(_) if !is_standard => match at(files, &root, &path) {
                Some(file @ Module::File(_)) => return Some(file),
                folder => namespace = namespace.or(folder),
            },
            _ => {}
        }
    }
    // What a script adds to `sys.path` is unknown, so a namesake anywhere may be the one.
    let is_loose = |file: &&str| !is_package(files, parent(file)) && !is_sample(file);
    let may_be_own = !is_standard && files.named(&format!("{top}.py")).iter().any(is_loose);
    namespace.or((!may_be_own).then_some(Module::Outside))
}

pub fn child(files: &Files, package: &Module, name: &str) -> Option<Module> {
    match package {
        Module::File(path) if file_name(path).starts_with("__init__.") => {
            at(files, parent(path), name)
        }
        Module::Folder(folder) => at(files, folder, name),
        _ => None,
    }
}

/// The folders around `from` that may be on the search path. Python searches beside a script, but
/// never inside a package.
fn roots_above(files: &Files, from: &str) -> impl Iterator<Item = String> {
    let folders = ancestors(parent(from)).filter(|it| it.is_empty() || !is_package(files, it));
    folders.flat_map(|folder| [folder.into(), join(folder, "src")])
}

/// The roots of the repository's other projects, and any other folder that holds the package `top`.
fn roots_elsewhere(files: &Files, from: &str, top: &str) -> Vec<String> {
    let packages = files.named("__init__.py").iter().filter(|path| {
        let folder = parent(path);
        file_name(folder) == top && !is_package(files, parent(folder)) && !is_test(path)
    });
    let packages = nearest(packages.copied().filter(|path| !is_sample(path)), from);
    let mut roots = Vec::from_iter(packages.map(|path| parent(parent(path)).to_owned()));
    for manifest in MANIFESTS.iter().flat_map(|name| files.named(name)) {
        if !is_sample(manifest) {
            roots.extend([parent(manifest).into(), join(parent(manifest), "src")]);
        }
    }
    roots
}

/// The module at `path` below `folder`.
fn at(files: &Files, folder: &str, path: &str) -> Option<Module> {
    let stem = join(folder, path);
    let file = files.with_ending(&stem, &["/__init__.py", ".py", ".pyi", ".pyx"]);
    file.map(Module::File).or_else(|| package(files, &stem))
}

fn package(files: &Files, folder: &str) -> Option<Module> {
    let file = files.with_ending(&join(folder, "__init__"), &[".py", ".pyi"]).map(Module::File);
    file.or_else(|| files.holds(folder, Ecosystem::Python).then(|| Module::Folder(folder.into())))
}

fn is_package(files: &Files, folder: &str) -> bool {
    files.has(&join(folder, "__init__.py"))
}
