//! Finds what the imports of each source file lead to. The host's `syntax` service reads them.
//!
//! An edited file is scanned and resolved alone. A new file or manifest can change what any import
//! leads to, so then all are resolved again, from the scans that were kept.

mod aliases;
mod c;
mod csharp;
mod endings;
mod found;
mod go;
mod javascript;
mod jvm;
mod manifests;
mod php;
mod python;
mod ruby;
mod rust;
mod scan;
mod shell;
mod swift;

use std::collections::{BTreeMap, HashMap};

use endings::Endings;
use found::Import;
pub use manifests::Manifests;
use proagent_sdk::{Project, Result};
use scan::{Gap, Scan};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::language::Language;
use crate::paths;
use crate::tree::{FileId, Tree};

/// The longest import or path alias that is followed. Resolving one tries each start of it.
const MAX_NAME_BYTES: usize = 512;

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

/// The imports between the project's files.
#[derive(Default, Serialize, Deserialize)]
pub struct Imports {
    /// One for each pair, in the order of the importing files.
    pub links: Vec<Link>,
    /// The files whose imports may be missing.
    pub gaps: Vec<(FileId, Gap)>,
}

impl Imports {
    /// Reads the files that are in `languages`. Give a cache only for all the languages.
    pub fn read(
        project: &Project,
        tree: &Tree,
        manifests: &Manifests,
        languages: &[Language],
        cache: Cache,
    ) -> Result<Self> {
        let is_wanted = |&file: &FileId| {
            Language::of(tree.path(file)).is_some_and(|it| languages.contains(&it))
        };
        let sources: Vec<FileId> = (0..tree.files.len()).filter(is_wanted).collect();
        let resolver = Resolver { tree, manifests, endings: Endings::new(tree) };

        let layout = cache::key([tree.layout(), tree.stamp(may_be_manifest)]);
        let mut by_file: BTreeMap<FileId, (u64, Scan<Link>)> =
            cache.load("links", layout).unwrap_or_default();
        let is_current = |&file: &FileId| {
            by_file
                .get(&file)
                .is_some_and(|(stamp, scan)| *stamp == tree.files[file].stamp && scan.is_lasting())
        };
        let changed: Vec<FileId> = sources.into_iter().filter(|it| !is_current(it)).collect();
        let scans = if by_file.is_empty() {
            scan_with_cache(project, tree, &changed, cache)?
        } else {
            scan::files(project, tree, &changed)?
        };
        for (file, scan) in changed.into_iter().zip(scans) {
            by_file.insert(file, (tree.files[file].stamp, resolver.links(file, scan)));
        }
        cache.store("links", layout, &by_file);

        let mut imports = Self::default();
        for (file, (_, scan)) in by_file {
            imports.links.extend(scan.items);
            imports.gaps.extend(scan.gap.map(|gap| (file, gap)));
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

/// Whether a change to this file's contents can change the links.
pub fn affects_links(path: &str) -> bool {
    Language::of(path).is_some() || may_be_manifest(path)
}

/// Whether a file may be read as a manifest. A `tsconfig.json` can extend a file of any name.
fn may_be_manifest(path: &str) -> bool {
    path.ends_with(".json") || matches!(paths::name(path), "Cargo.toml" | "go.mod")
}

/// A scan of each of `files`. Only those that changed since the last call are read.
fn scan_with_cache(
    project: &Project,
    tree: &Tree,
    files: &[FileId],
    cache: Cache,
) -> Result<Vec<Scan<Import>>> {
    let key = |file: FileId| cache::key([(tree.path(file), tree.files[file].stamp)]);
    let kept: Vec<(u64, Scan<Import>)> = cache.load("imports", 0).unwrap_or_default();
    let mut kept: HashMap<_, _> = kept.into_iter().filter(|(_, scan)| scan.is_lasting()).collect();

    let new: Vec<_> = files.iter().copied().filter(|&it| !kept.contains_key(&key(it))).collect();
    kept.extend(new.iter().map(|&it| key(it)).zip(scan::files(project, tree, &new)?));
    let scans: Vec<_> =
        files.iter().map(|&it| (key(it), kept.remove(&key(it)).unwrap_or_default())).collect();
    cache.store("imports", 0, &scans);
    Ok(scans.into_iter().map(|(_, scan)| scan).collect())
}

struct Resolver<'a> {
    tree: &'a Tree,
    manifests: &'a Manifests,
    endings: Endings<'a>,
}

impl Resolver<'_> {
    fn links(&self, from: FileId, imports: Scan<Import>) -> Scan<Link> {
        let mut firsts = BTreeMap::new();
        for import in &imports.items {
            for to in self.resolve(&import.name, self.tree.path(from)) {
                firsts.entry(to).or_insert((import.line, import.is_declaration));
            }
        }
        firsts.remove(&Imported::File(from));
        let link = |(to, (line, is_declaration))| Link { from, to, line, is_declaration };
        Scan { items: firsts.into_iter().map(link).collect(), gap: imports.gap }
    }

    /// What `name` means in `file`. There are several where only the build could choose.
    fn resolve(&self, name: &str, file: &str) -> Vec<Imported> {
        let Self { tree, manifests, endings } = self;
        match Language::of(file) {
            Some(Language::C) => c::resolve(name, file, tree, endings),
            Some(Language::CSharp) => csharp::resolve(name, file, endings),
            Some(Language::Go) => Vec::from_iter(go::resolve(name, file, tree, manifests)),
            Some(Language::JavaScript) => {
                Vec::from_iter(javascript::resolve(name, file, tree, manifests))
            }
            Some(Language::Jvm) => jvm::resolve(name, file, endings),
            Some(Language::Php) => php::resolve(name, file, tree, manifests, endings),
            Some(Language::Python) => Vec::from_iter(python::resolve(name, file, tree, manifests)),
            Some(Language::Ruby) => ruby::resolve(name, file, tree, endings),
            Some(Language::Rust) => Vec::from_iter(rust::resolve(name, file, tree, manifests)),
            Some(Language::Shell) => shell::resolve(name, file, tree, endings),
            Some(Language::Swift) => swift::resolve(name, file, endings),
            None => Vec::new(),
        }
    }
}
