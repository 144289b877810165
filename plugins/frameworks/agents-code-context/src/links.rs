//! The imports between the project's files, as the host's `syntax` service finds them.
//!
//! An edited file is asked about alone. A new file or manifest can change what any import leads to,
//! so then all are asked about again.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{Dependency, FileDependencies, Project, Result};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::language::Language;
use crate::paths;
use crate::reading::{self, MAX_SOURCE_BYTES};
use crate::tree::{FileId, Tree};

/// What an import leads to.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Whether it only makes a file part of the program, as Rust's `mod a;` does.
    pub is_declaration: bool,
}

/// Why some or all of a file's imports are missing.
#[derive(Serialize, Deserialize)]
pub struct Gap {
    pub warning: String,
    /// Why no language parsed the file, if that is the cause. The host may do better another time,
    /// as when the user has added a language.
    pub failure: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Imports {
    /// One for each pair, in the order of the importing files.
    pub links: Vec<Link>,
    /// The files whose imports may be missing.
    pub gaps: Vec<(FileId, Gap)>,
    /// A warning for each manifest that was not analysed in full.
    pub warnings: BTreeSet<String>,
}

/// What is known of one source file.
#[derive(Default, Serialize, Deserialize)]
struct Scan {
    stamp: u64,
    links: Vec<Link>,
    gap: Option<Gap>,
    warnings: Vec<String>,
}

impl Imports {
    /// Reads the files that are in `languages`. Give a cache only for all the languages.
    pub fn read(
        project: &Project,
        tree: &Tree,
        languages: &[Language],
        cache: Cache,
    ) -> Result<Self> {
        let language = |file: FileId| Language::of(tree.path(file));
        let is_wanted = |&file: &FileId| language(file).is_some_and(|it| languages.contains(&it));
        let sources: Vec<FileId> = (0..tree.files.len()).filter(is_wanted).collect();

        let layout = cache::key([tree.layout(), tree.stamp(may_be_manifest)]);
        let mut scans: BTreeMap<FileId, Scan> = cache.load("links", layout).unwrap_or_default();
        let is_current =
            |file: &FileId| scans.get(file).is_some_and(|it| it.holds_for(tree, *file));
        let (mut kept, changed): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_current);
        let mut has_new_modules = false;
        for (file, scan) in scan(project, tree, &changed)? {
            has_new_modules |=
                scans.get(&file).is_some_and(|it| !it.declared().eq(scan.declared()));
            scans.insert(file, scan);
        }
        // Rust's `mod` lines decide which crate other files are in.
        if has_new_modules {
            kept.retain(|&file| language(file) == Some(Language::Rust));
            scans.extend(scan(project, tree, &kept)?);
        }
        cache.store("links", layout, &scans);

        let mut imports = Self::default();
        for (file, scan) in scans {
            imports.links.extend(scan.links);
            imports.gaps.extend(scan.gap.map(|gap| (file, gap)));
            imports.warnings.extend(scan.warnings);
        }
        Ok(imports)
    }

    /// Whether the host now parses a file that it did not. One of each kind of failure is tried.
    pub fn is_outdated(&self, project: &Project, tree: &Tree) -> Result<bool> {
        let mut samples = BTreeMap::new();
        for (file, gap) in &self.gaps {
            if let Some(failure) = &gap.failure {
                let path = tree.path(*file);
                samples.insert((paths::extension(path), failure), path.to_owned());
            }
        }
        let outlines = project.outlines(&Vec::from_iter(samples.into_values()))?;
        Ok(outlines.iter().any(|outline| outline.language.is_some()))
    }
}

impl Scan {
    fn new(project: &Project, tree: &Tree, from: FileId, found: FileDependencies) -> Self {
        let path = tree.path(from);
        let link = |it: Dependency| {
            let to = match it.is_folder {
                true => tree.is_folder(&it.path).then_some(Imported::Folder(it.path))?,
                false => Imported::File(tree.file(&it.path)?),
            };
            Some(Link { from, to, line: it.line, is_declaration: it.is_declaration })
        };
        let gap = if found.is_parsed {
            found.problem.map(|it| Gap { warning: format!("`{path}` {it}"), failure: None })
        } else {
            why_unparsed(project, path, found.problem)
        };
        Self {
            stamp: tree.files[from].stamp,
            links: found.dependencies.into_iter().filter_map(link).collect(),
            gap,
            warnings: found.manifest_problems,
        }
    }

    fn holds_for(&self, tree: &Tree, file: FileId) -> bool {
        self.stamp == tree.files[file].stamp
            && self.gap.as_ref().is_none_or(|gap| gap.failure.is_none())
    }

    fn declared(&self) -> impl Iterator<Item = &Imported> {
        self.links.iter().filter(|link| link.is_declaration).map(|link| &link.to)
    }
}

/// Whether a change to this file's contents can change the links.
pub fn affects_links(path: &str) -> bool {
    Language::of(path).is_some() || may_be_manifest(path)
}

/// Whether a file may be read as a manifest. A `tsconfig.json` can extend a file of any name.
fn may_be_manifest(path: &str) -> bool {
    path.ends_with(".json") || matches!(paths::name(path), "Cargo.toml" | "go.mod" | "go.work")
}

fn scan(project: &Project, tree: &Tree, files: &[FileId]) -> Result<Vec<(FileId, Scan)>> {
    let is_small = |&file: &FileId| tree.files[file].size <= MAX_SOURCE_BYTES as u64;
    let (small, large): (Vec<_>, Vec<_>) = files.iter().copied().partition(is_small);
    let paths = Vec::from_iter(small.iter().map(|&file| tree.path(file).into()));
    let by_name = false;
    let found = small.into_iter().zip(project.dependencies(&paths, by_name)?);
    let unread = large.into_iter().map(|file| (file, FileDependencies::default()));
    Ok(found.chain(unread).map(|(file, it)| (file, Scan::new(project, tree, file, it))).collect())
}

/// The gap of a file that no language parsed. One that was too large to ask about has no `problem`.
/// A binary file, such as a film that ends in `.ts`, has no gap.
fn why_unparsed(project: &Project, path: &str, problem: Option<String>) -> Option<Gap> {
    match (reading::text_unless_binary(project, path), problem) {
        (Err(warning), _) => Some(Gap { warning, failure: None }),
        (Ok(text), _) if text.is_empty() => None,
        (Ok(_), None) => Some(Gap { warning: reading::too_large(path), failure: None }),
        (Ok(_), Some(problem)) => {
            let warning = format!("the imports of `{path}` are unknown: it {problem}");
            Some(Gap { warning, failure: Some(problem) })
        }
    }
}
