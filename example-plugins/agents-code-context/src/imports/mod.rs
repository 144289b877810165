//! Finds the imports of JavaScript, TypeScript, Python and Rust files, and what they lead to.
//!
//! Scanning depends on one file alone, so it is kept by stamp. Resolving depends on the whole tree.

mod javascript;
mod lexer;
mod manifests;
mod python;
mod rust;

use std::collections::HashMap;

use proagent_sdk::Project;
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

/// Whether a change to this file's contents can change the links.
pub fn depend_on(path: &str) -> bool {
    is_scanned(path) || matches!(paths::extension(path), "json" | "toml")
}

/// Every import that leads to something in the project, once for each pair.
pub fn links(project: &Project, tree: &Tree, manifests: &Manifests, cache: Cache) -> Vec<Link> {
    let kept: Vec<(u64, Vec<Import>)> = cache.load("imports", 0).unwrap_or_default();
    let mut kept: HashMap<_, _> = kept.into_iter().collect();
    let (mut scans, mut links) = (Vec::new(), Vec::new());
    for (from, file) in tree.files.iter().enumerate() {
        let language = language(&file.path).filter(|_| file.size <= MAX_SOURCE_BYTES);
        let Some(language) = language else { continue };
        let key = cache::key([(&file.path, file.stamp)]);
        let imports = kept
            .remove(&key)
            .unwrap_or_else(|| scan(language, &project.text(&file.path).unwrap_or_default()));

        let resolve = match language {
            Language::JavaScript => javascript::resolve,
            Language::Python => python::resolve,
            Language::Rust => rust::resolve,
        };
        let link = |import: &Import| {
            let to = resolve(&import.name, &file.path, tree, manifests)?;
            (to != Imported::File(from)).then_some(Link { from, to, line: import.line })
        };
        let mut found: Vec<Link> = imports.iter().filter_map(link).collect();
        found.sort_by(|a, b| a.to.cmp(&b.to));
        found.dedup_by(|a, b| a.to == b.to);
        links.append(&mut found);
        scans.push((key, imports));
    }
    cache.store("imports", 0, &scans);
    links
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
    let mut found = match language {
        Language::JavaScript => javascript::scan(&tokens),
        Language::Python => python::scan(&tokens),
        Language::Rust => rust::scan(&tokens),
    };
    found.sort_by_key(|(_, offset)| *offset);
    let (mut line, mut counted) = (1, 0);
    let with_line = |(name, offset): (String, usize)| {
        line += source.as_bytes()[counted..offset].iter().filter(|&&it| it == b'\n').count() as u32;
        counted = offset;
        Import { name, line }
    };
    found.into_iter().map(with_line).collect()
}
