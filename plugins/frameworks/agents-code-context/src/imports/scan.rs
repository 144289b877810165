//! Asks the host for the imports of source files, and spells each as one name for its resolver.

use proagent_sdk::{Outline, Project, Result};
use serde::{Deserialize, Serialize};

use super::found::{Found, Import};
use super::{c, jvm, php, python, ruby, rust};
use crate::language::Language;
use crate::reading::{self, MAX_SOURCE_BYTES};
use crate::tree::{FileId, Tree};

/// How many outlines are held at once. They also hold every definition, and so are large.
const BATCH_FILES: usize = 256;

/// What was read from one source file: its imports, or the links that they make.
#[derive(Serialize, Deserialize)]
pub struct Scan<T> {
    pub items: Vec<T>,
    pub gap: Option<Gap>,
}

impl<T> Scan<T> {
    /// Whether it holds for as long as its file is unchanged.
    pub fn is_lasting(&self) -> bool {
        self.gap.as_ref().is_none_or(|gap| gap.failure.is_none())
    }
}

/// Why some or all of a file's imports are missing.
#[derive(Serialize, Deserialize)]
pub struct Gap {
    pub warning: String,
    /// Why no language parsed the file, if that is the cause. The host may do better another time,
    /// as when the user has added a language.
    pub failure: Option<String>,
}

impl<T> Default for Scan<T> {
    fn default() -> Self {
        Self { items: Vec::new(), gap: None }
    }
}

/// A scan of each of `files`, in order.
pub fn files(project: &Project, tree: &Tree, files: &[FileId]) -> Result<Vec<Scan<Import>>> {
    let is_small = |file: FileId| tree.files[file].size <= MAX_SOURCE_BYTES as u64;
    let mut scans = Vec::with_capacity(files.len());
    for batch in files.chunks(BATCH_FILES) {
        let small = batch.iter().filter(|&&file| is_small(file));
        let paths: Vec<String> = small.map(|&file| tree.path(file).into()).collect();
        let mut outlines = project.outlines(&paths)?.into_iter();
        for &file in batch {
            let outline = if is_small(file) { outlines.next() } else { None };
            scans.push(match outline {
                Some(outline) if outline.language.is_some() => read(&outline),
                outline => {
                    Scan { items: Vec::new(), gap: why_unparsed(project, tree.path(file), outline) }
                }
            });
        }
    }
    Ok(scans)
}

fn read(outline: &Outline) -> Scan<Import> {
    let (path, mut found) = (&outline.path, Found::default());
    match Language::of(path) {
        Some(Language::C) => c::scan(outline, &mut found),
        Some(Language::Jvm) => jvm::scan(outline, &mut found),
        Some(Language::Php) => php::scan(outline, &mut found),
        Some(Language::Python) => python::scan(outline, &mut found),
        Some(Language::Ruby) => ruby::scan(outline, &mut found),
        Some(Language::Rust) => rust::scan(outline, &mut found),
        _ => {
            for import in outline.imports.iter().filter(|it| !it.module.is_empty()) {
                found.add(&[&import.module], import.line);
            }
        }
    }
    let warning = if found.is_incomplete {
        Some(format!("some imports of `{path}` were not followed: too long or too many"))
    } else {
        outline.problem.as_ref().map(|problem| format!("`{path}` {problem}"))
    };
    Scan { items: found.imports, gap: warning.map(|warning| Gap { warning, failure: None }) }
}

/// The gap of a file that was too large to ask about, or that no language parsed. A binary
/// file, such as a film that ends in `.ts`, gets none.
fn why_unparsed(project: &Project, path: &str, outline: Option<Outline>) -> Option<Gap> {
    match (reading::text_unless_binary(project, path), outline) {
        (Err(warning), _) => Some(Gap { warning, failure: None }),
        (Ok(text), _) if text.is_empty() => None,
        (Ok(_), None) => Some(Gap { warning: reading::too_large(path), failure: None }),
        (Ok(_), Some(outline)) => {
            let problem = outline.problem.unwrap_or_else(|| "was not parsed".into());
            let warning = format!("the imports of `{path}` are unknown: it {problem}");
            Some(Gap { warning, failure: Some(problem) })
        }
    }
}
