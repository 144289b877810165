//! Finds the imports of JavaScript, TypeScript, Python and Rust files, and what they lead to.
//!
//! An edited file is scanned and resolved alone. A new file or manifest can change what any import
//! leads to, so then all are resolved again, from the scans that were kept.

mod javascript;
mod lexer;
mod manifests;
mod python;
mod rust;

use std::collections::{BTreeMap, HashMap};

use proagent_sdk::{File, Project};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::paths;
use crate::tree::{FileId, Tree};
pub use manifests::Manifests;

/// A larger source file is a bundle or a table.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    JavaScript,
    Python,
    Rust,
}

/// An import as its file spells it.
#[derive(Serialize, Deserialize)]
struct Import {
    name: String,
    line: u32,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Imported {
    File(FileId),
    /// A whole package, or the folder of a file that is generated or missing.
    Folder(String),
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    pub from: FileId,
    pub to: Imported,
    pub line: u32,
}

pub fn is_scanned(path: &str) -> bool {
    language(path).is_some()
}

/// Every import that leads to something in the project, once for each pair.
pub fn links(project: &Project, tree: &Tree, manifests: &Manifests, cache: Cache) -> Vec<Link> {
    let read = |file: &File| {
        let language = language(&file.path).filter(|_| file.size <= MAX_SOURCE_BYTES);
        language.map_or(Vec::new(), |it| scan(it, &project.text(&file.path).unwrap_or_default()))
    };
    let layout = cache::key([cache::key(tree.paths()), tree.stamp(may_be_manifest)]);
    let mut by_file: Vec<(u64, Vec<Link>)> = cache.load("links", layout).unwrap_or_default();
    if by_file.len() == tree.files.len() {
        for (from, (file, kept)) in tree.files.iter().zip(&mut by_file).enumerate() {
            if kept.0 != file.stamp {
                *kept = (file.stamp, resolve(from, &read(file), tree, manifests));
            }
        }
    } else {
        let kept: Vec<(u64, Vec<Import>)> = cache.load("imports", 0).unwrap_or_default();
        let (mut kept, mut scans) = (HashMap::<_, _>::from_iter(kept), Vec::new());
        by_file.clear();
        for (from, file) in tree.files.iter().enumerate() {
            let key = cache::key([(&file.path, file.stamp)]);
            let imports = kept.remove(&key).unwrap_or_else(|| read(file));
            by_file.push((file.stamp, resolve(from, &imports, tree, manifests)));
            scans.push((key, imports));
        }
        cache.store("imports", 0, &scans);
    }
    cache.store("links", layout, &by_file);
    by_file.into_iter().flat_map(|(_, links)| links).collect()
}

/// Whether a change to this file's contents can change the links.
pub fn affects_links(path: &str) -> bool {
    is_scanned(path) || may_be_manifest(path)
}

/// A `tsconfig.json` can extend a file of any name.
fn may_be_manifest(path: &str) -> bool {
    path.ends_with(".json") || path.ends_with("Cargo.toml")
}

fn resolve(from: FileId, imports: &[Import], tree: &Tree, manifests: &Manifests) -> Vec<Link> {
    let resolve = match language(tree.path(from)) {
        Some(Language::JavaScript) => javascript::resolve,
        Some(Language::Python) => python::resolve,
        Some(Language::Rust) => rust::resolve,
        None => return Vec::new(),
    };
    let mut first_lines = BTreeMap::new();
    for import in imports {
        if let Some(to) = resolve(&import.name, tree.path(from), tree, manifests) {
            first_lines.entry(to).or_insert(import.line);
        }
    }
    first_lines.remove(&Imported::File(from));
    first_lines.into_iter().map(|(to, line)| Link { from, to, line }).collect()
}

fn language(path: &str) -> Option<Language> {
    match paths::extension(path).to_ascii_lowercase().as_str() {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Some(Language::JavaScript),
        "py" | "pyi" => Some(Language::Python),
        "rs" => Some(Language::Rust),
        _ => None,
    }
}

fn scan(language: Language, source: &str) -> Vec<Import> {
    let tokens = lexer::tokens(source, language);
    let found = match language {
        Language::JavaScript => javascript::scan(&tokens),
        Language::Python => python::scan(&tokens),
        Language::Rust => rust::scan(&tokens),
    };
    // The offsets rise.
    let (mut line, mut counted) = (1, 0);
    let with_line = |(name, offset): (String, usize)| {
        line += source.as_bytes()[counted..offset].iter().filter(|&&it| it == b'\n').count() as u32;
        counted = offset;
        Import { name, line }
    };
    found.into_iter().map(with_line).collect()
}
