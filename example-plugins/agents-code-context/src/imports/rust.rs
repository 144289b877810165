//! Imports in Rust: `use` trees, and paths that are written out where they are used.

use std::collections::HashSet;

use super::lexer::Located;
use super::lexer::Token::{Mark, Word};
use super::{Found, Imported, MAX_NAME_BYTES, Manifests};
use crate::paths;
use crate::tree::Tree;

const CRATE_ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

/// The most names in a path that is followed. Each leaf of a `use` tree repeats those above it.
const MAX_PATH_NAMES: usize = 32;

/// Each path as the file's own module would spell it, with its offset.
pub fn scan(tokens: &[Located]) -> Found {
    let mut scanner =
        Scanner { in_scope: HashSet::from(["std", "core", "alloc"]), ..Scanner::default() };
    // For each open brace, the depth of inline modules outside it.
    let mut outer_depths = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        match tokens[at..] {
            [(Word("mod"), _), (Word(_), _), (Mark(b'{'), _), ..] => {
                outer_depths.push(scanner.module_depth);
                scanner.module_depth += 1;
                at += 2;
            }
            [(Mark(b'{'), _), ..] => outer_depths.push(scanner.module_depth),
            [(Mark(b'}'), _), ..] => scanner.module_depth = outer_depths.pop().unwrap_or(0),
            [(Word("extern"), _), (Word("crate"), _), (Word(name), offset), ..] => {
                scanner.add_path(&[name], offset);
            }
            [(Word("use"), _), ..] => at += scanner.add_use_tree(&tokens[at + 1..]),
            [(Word(first), offset), (Mark(b':'), _), (Mark(b':'), _), ..] => {
                let mut names = vec![first];
                while let [_, (Mark(b':'), _), (Mark(b':'), _), (Word(name), _), ..] = tokens[at..]
                {
                    names.push(name);
                    at += 3;
                }
                if !scanner.in_scope.contains(first) {
                    scanner.add_path(&names, offset);
                }
            }
            _ => {}
        }
        at += 1;
    }
    scanner.found
}

#[derive(Default)]
struct Scanner<'a> {
    found: Found,
    seen: HashSet<String>,
    /// The names that `use` has brought in. A path that starts with one says nothing new.
    in_scope: HashSet<&'a str>,
    /// How many inline modules are open.
    module_depth: usize,
}

impl<'a> Scanner<'a> {
    /// Adds the path of each leaf, and returns how many tokens the tree has.
    fn add_use_tree(&mut self, tokens: &[Located<'a>]) -> usize {
        let (mut names, mut groups) = (Vec::new(), Vec::new());
        let (mut leaf_offset, mut is_renamed) = (None, false);
        for (length, &(token, offset)) in tokens.iter().enumerate() {
            match token {
                Word("as") => is_renamed = true,
                Word(_) if is_renamed => is_renamed = false,
                Word(name) => {
                    if name != "self" || names.is_empty() {
                        names.push(name);
                    }
                    leaf_offset = Some(offset);
                }
                Mark(b':' | b'*') => {}
                Mark(b'{') => groups.push(names.len()),
                _ => {
                    if let Some(offset) = leaf_offset.take() {
                        self.add_path(&names, offset);
                        if let [_, .., last] = names[..]
                            && is_within_limits(&names)
                        {
                            self.in_scope.insert(last);
                        }
                    }
                    names.truncate(groups.last().copied().unwrap_or(0));
                    match token {
                        Mark(b',') => {}
                        Mark(b'}') if !groups.is_empty() => groups.truncate(groups.len() - 1),
                        _ => return length,
                    }
                }
            }
        }
        tokens.len()
    }

    fn add_path(&mut self, names: &[&str], offset: usize) {
        if !is_within_limits(names) {
            self.found.is_incomplete = true;
        } else if let Some(path) = from_file(names, self.module_depth)
            && !self.seen.contains(&path)
        {
            self.found.add(&[&path], offset);
            if !self.found.is_incomplete {
                self.seen.insert(path);
            }
        }
    }
}

fn is_within_limits(names: &[&str]) -> bool {
    names.len() <= MAX_PATH_NAMES
        && names.iter().map(|name| name.len()).sum::<usize>() <= MAX_NAME_BYTES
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
