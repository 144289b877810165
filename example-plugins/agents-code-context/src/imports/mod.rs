//! Finds the imports of JavaScript, TypeScript, Python and Rust files, and what they lead to.
//!
//! An edited file is scanned and resolved alone. A new file or manifest can change what any import
//! leads to, so then all are resolved again, from the scans that were kept.

mod aliases;
mod javascript;
mod lexer;
mod manifests;
mod python;
mod rust;

use std::collections::{BTreeMap, HashMap};

use proagent_sdk::Project;
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::tree::{FileId, Tree};
use crate::{paths, reading};
pub use manifests::Manifests;

/// The longest import or path alias that is followed. Resolving one tries each start of it.
const MAX_NAME_BYTES: usize = 512;

/// The most that one file's imports may spell in all. A grouped import repeats its prefix for each
/// member, so they can be far longer than the file.
const MAX_IMPORTS_BYTES: usize = 256 << 10;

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

/// What was read from one source file: its imports, or the links that they make.
#[derive(Serialize, Deserialize)]
struct Scan<T> {
    items: Vec<T>,
    /// Why some or all are missing.
    warning: Option<String>,
}

/// Collects the names that a file imports, with their rising offsets, within the limits.
#[derive(Default)]
struct Found {
    names: Vec<(String, usize)>,
    bytes: usize,
    is_incomplete: bool,
}

impl Found {
    /// Adds the name that `parts` spell together.
    fn add(&mut self, parts: &[&str], offset: usize) {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        if length > MAX_NAME_BYTES || self.bytes + length > MAX_IMPORTS_BYTES {
            self.is_incomplete = true;
            return;
        }
        self.bytes += length;
        self.names.push((parts.concat(), offset));
    }
}

/// What an import leads to.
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
pub fn links(
    project: &Project,
    tree: &Tree,
    manifests: &Manifests,
    cache: Cache,
    warnings: &mut Vec<String>,
) -> Vec<Link> {
    let layout = cache::key([cache::key(tree.paths()), tree.stamp(may_be_manifest)]);
    let mut by_file: Vec<(u64, Scan<Link>)> = cache.load("links", layout).unwrap_or_default();
    if by_file.len() == tree.files.len() {
        for (from, (file, kept)) in tree.files.iter().zip(&mut by_file).enumerate() {
            if kept.0 != file.stamp {
                *kept = (file.stamp, resolve(from, &scan(project, &file.path), tree, manifests));
            }
        }
    } else {
        let kept: Vec<(u64, Scan<Import>)> = cache.load("imports", 0).unwrap_or_default();
        let (mut kept, mut scans) = (HashMap::<_, _>::from_iter(kept), Vec::new());
        by_file.clear();
        for (from, file) in tree.files.iter().enumerate() {
            let key = cache::key([(&file.path, file.stamp)]);
            let imports = kept.remove(&key).unwrap_or_else(|| scan(project, &file.path));
            by_file.push((file.stamp, resolve(from, &imports, tree, manifests)));
            scans.push((key, imports));
        }
        cache.store("imports", 0, &scans);
    }
    cache.store("links", layout, &by_file);
    let mut links = Vec::new();
    for (_, scan) in by_file {
        links.extend(scan.items);
        warnings.extend(scan.warning);
    }
    links
}

/// Whether a change to this file's contents can change the links.
pub fn affects_links(path: &str) -> bool {
    is_scanned(path) || may_be_manifest(path)
}

/// Whether a file may be read as a manifest. A `tsconfig.json` can extend a file of any name.
fn may_be_manifest(path: &str) -> bool {
    path.ends_with(".json") || path.ends_with("Cargo.toml")
}

fn resolve(from: FileId, imports: &Scan<Import>, tree: &Tree, manifests: &Manifests) -> Scan<Link> {
    let resolve = match language(tree.path(from)) {
        Some(Language::JavaScript) => javascript::resolve,
        Some(Language::Python) => python::resolve,
        Some(Language::Rust) => rust::resolve,
        None => return Scan { items: Vec::new(), warning: None },
    };
    let mut first_lines = BTreeMap::new();
    for import in &imports.items {
        if let Some(to) = resolve(&import.name, tree.path(from), tree, manifests) {
            first_lines.entry(to).or_insert(import.line);
        }
    }
    first_lines.remove(&Imported::File(from));
    let items = first_lines.into_iter().map(|(to, line)| Link { from, to, line }).collect();
    Scan { items, warning: imports.warning.clone() }
}

fn language(path: &str) -> Option<Language> {
    match paths::extension(path).to_ascii_lowercase().as_str() {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Some(Language::JavaScript),
        "py" | "pyi" => Some(Language::Python),
        "rs" => Some(Language::Rust),
        _ => None,
    }
}

/// The imports of the file at `path`. A file in another language has none.
fn scan(project: &Project, path: &str) -> Scan<Import> {
    let Some(language) = language(path) else { return Scan { items: Vec::new(), warning: None } };
    let source = match reading::source(project, path) {
        Ok(source) => source,
        Err(warning) => return Scan { items: Vec::new(), warning: Some(warning) },
    };
    let tokens = lexer::tokens(&source, language);
    let found = match language {
        Language::JavaScript => javascript::scan(&tokens),
        Language::Python => python::scan(&tokens),
        Language::Rust => rust::scan(&tokens),
    };
    let (mut items, mut line, mut counted) = (Vec::new(), 1, 0);
    for (name, offset) in found.names {
        line += source.as_bytes()[counted..offset].iter().filter(|&&it| it == b'\n').count() as u32;
        counted = offset;
        items.push(Import { name, line });
    }
    let warning = found
        .is_incomplete
        .then(|| format!("some imports of `{path}` were not followed: too long or too many"));
    Scan { items, warning }
}
