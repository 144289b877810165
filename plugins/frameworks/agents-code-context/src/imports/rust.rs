//! Imports in Rust: `use` trees, and paths that are written out where they are used.

use std::collections::HashSet;

use proagent_sdk::{Definition, Import, Kind, Outline};

use super::found::Found;
use super::{Imported, MAX_NAME_BYTES, Manifests};
use crate::paths;
use crate::tree::Tree;

const CRATE_ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

/// The most names in a path that is followed. Each leaf of a `use` tree repeats those above it.
const MAX_PATH_NAMES: usize = 32;

/// Each path as the file's own module would spell it, and then each `mod a;`.
pub fn scan(outline: &Outline, found: &mut Found) {
    let modules = outline.definitions.iter().filter(|it| it.kind == Kind::Module);
    let (declared, inline): (Vec<&Definition>, Vec<_>) = modules.partition(|it| it.is_declaration);
    // The inline modules around a line. One that is all on that line is taken to hold it.
    let around = |line: u32| inline.iter().filter(move |it| it.lines.contains(&line));

    // The names that `use` has brought in. A path that starts with one says nothing new.
    let mut in_scope = HashSet::new();
    let mut seen = HashSet::new();
    for import in &outline.imports {
        let prefix: Vec<&str> = import.module.split("::").filter(|it| !it.is_empty()).collect();
        if import.module.len() > MAX_NAME_BYTES || prefix.len() >= MAX_PATH_NAMES {
            found.is_incomplete = true;
            continue;
        }
        let is_written_out = import.statement == import.module;
        if is_written_out && prefix.first().is_some_and(|first| in_scope.contains(first)) {
            continue;
        }
        let depth = around(import.line).count();
        for names in paths_of(import, &prefix) {
            if let ([_, .., last], false) = (&names[..], is_written_out) {
                in_scope.insert(*last);
            }
            if let Some(path) = from_file(&names, depth).filter(|it| !seen.contains(it))
                && found.add(&[&path], import.line).is_some()
            {
                seen.insert(path);
            }
        }
    }
    for module in declared {
        let outer = around(module.signature_first).map(|it| format!("{}/", it.name));
        let parts = ["self/", &outer.collect::<String>(), &module.name];
        if let Some(import) = found.add(&parts, module.signature_first) {
            import.is_declaration = true;
        }
    }
}

/// The names on the way to each leaf of an import.
fn paths_of<'a>(import: &'a Import, prefix: &[&'a str]) -> impl Iterator<Item = Vec<&'a str>> {
    let leaves = import.names.iter().map(|name| Some(name.as_str()));
    let leaves = leaves.chain(import.names.is_empty().then_some(None));
    leaves.map(|leaf| {
        let leaf = leaf.filter(|leaf| !matches!(*leaf, "self" | "*"));
        prefix.iter().copied().chain(leaf).collect()
    })
}

/// Respells a path from `depth` inline modules down. None if it cannot name another file.
fn from_file(names: &[&str], depth: usize) -> Option<String> {
    let ups = names.iter().take_while(|name| **name == "super").count();
    let names = if ups >= depth { &names[depth..] } else { &names[ups..] };
    let is_module = |name: &&&str| !name.starts_with(char::is_uppercase);
    let modules: Vec<_> =
        names.iter().take_while(is_module).map(|it| it.trim_start_matches('$')).collect();
    (!matches!(*modules.first()?, "std" | "core" | "alloc")).then(|| modules.join("/"))
}

pub fn resolve(path: &str, file: &str, tree: &Tree, manifests: &Manifests) -> Option<Imported> {
    let is_folder_module =
        paths::name(file) == "mod.rs" || CRATE_ROOTS.contains(&paths::name(file));
    let own = if is_folder_module { paths::parent(file) } else { file.rsplit_once('.')?.0 };
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    match first {
        "crate" => descend(crate_root(file, tree), rest, tree),
        "self" => descend(own, rest, tree),
        "super" => {
            let ups = path.split('/').take_while(|name| *name == "super").count();
            let rest = path.splitn(ups + 1, '/').nth(ups).unwrap_or("");
            descend(paths::ancestors(own).nth(ups)?, rest, tree)
        }
        _ if module_file(&paths::child(own, first), tree).is_some() => descend(own, path, tree),
        _ => {
            let folder = manifests.crate_used_by(first, file)?;
            let found = descend(&paths::child(folder, "src"), rest, tree);
            found.or_else(|| Some(Imported::Folder(folder.into())))
        }
    }
}

fn crate_root<'a>(file: &'a str, tree: &Tree) -> &'a str {
    let is_root = |folder: &&str| {
        matches!(paths::name(folder), "src" | "tests" | "examples" | "benches")
            && tree.file(&paths::child(paths::parent(folder), "Cargo.toml")).is_some()
            || tree.with_ending(&paths::child(folder, ""), &CRATE_ROOTS).is_some()
    };
    let folders = || paths::ancestors(paths::parent(file));
    let root = folders().find(is_root).or_else(|| folders().find(|it| paths::name(it) == "src"));
    root.unwrap_or("")
}

/// The deepest module on `path` below the module `base`, or else `base` itself.
fn descend(base: &str, path: &str, tree: &Tree) -> Option<Imported> {
    let below = paths::ancestors(path).filter(|start| !start.is_empty()).find_map(|start| {
        let stem = paths::child(base, start);
        module_file(&stem, tree).or_else(|| tree.is_folder(&stem).then_some(Imported::Folder(stem)))
    });
    let as_crate = || tree.with_ending(&paths::child(base, ""), &CRATE_ROOTS).map(Imported::File);
    below.or_else(|| module_file(base, tree)).or_else(as_crate)
}

fn module_file(stem: &str, tree: &Tree) -> Option<Imported> {
    tree.with_ending(stem, &[".rs", "/mod.rs"]).map(Imported::File)
}
