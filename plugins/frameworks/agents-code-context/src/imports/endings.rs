//! Finds files and folders by the ends of their paths.
//!
//! Many languages import from search paths that only the build knows. Whatever those are, the
//! import is the end of the path that it means.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Imported;
use crate::language::Language;
use crate::paths;
use crate::tree::{FileId, Tree};

/// Each index is built on first use, since most languages need neither.
pub struct Endings<'a> {
    tree: &'a Tree,
    files_by_name: OnceCell<HashMap<&'a str, Vec<FileId>>>,
    /// The folders with source files, by the last word of their names, once for each language.
    folders_by_word: OnceCell<HashMap<&'a str, Vec<(&'a str, Language)>>>,
}

impl<'a> Endings<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, files_by_name: OnceCell::new(), folders_by_word: OnceCell::new() }
    }

    /// Of the files whose paths end with the names in `end`, those nearest to `importer`.
    pub fn files(&self, end: &str, importer: &str) -> Vec<Imported> {
        let index = self.files_by_name.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for (file, path) in self.tree.paths().enumerate() {
                index.entry(paths::name(path)).or_default().push(file);
            }
            index
        });
        let namesakes = index.get(paths::name(end)).into_iter().flatten().copied();
        let fitting = namesakes.filter(|&file| paths::ends_with(self.tree.path(file), end));
        nearest(
            self.tree,
            fitting.map(|file| (self.tree.path(file), Imported::File(file))),
            importer,
        )
    }

    /// The same for the folders that hold files in the importer's language. A dot in a folder's
    /// name counts as a slash, since `Shop.Billing/Tax` holds the namespace `Shop.Billing.Tax`.
    pub fn folders(&self, end: &str, importer: &str) -> Vec<Imported> {
        let index = self.folders_by_word.get_or_init(|| {
            let with_language = |path| Some((paths::parent(path), Language::of(path)?));
            let mut folders: Vec<_> = self.tree.paths().filter_map(with_language).collect();
            folders.sort_unstable();
            folders.dedup();
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for (folder, language) in folders {
                let word = folder.rsplit(['/', '.']).next().unwrap_or(folder);
                index.entry(word).or_default().push((folder, language));
            }
            index
        });
        let wanted = Language::of(importer);
        let namesakes = index.get(paths::name(end)).into_iter().flatten();
        let fitting = namesakes.filter(|(folder, language)| {
            Some(*language) == wanted && paths::ends_with(&folder.replace('.', "/"), end)
        });
        nearest(
            self.tree,
            fitting.map(|&(folder, _)| (folder, Imported::Folder(folder.into()))),
            importer,
        )
    }
}

/// The candidates that share the most folders with `importer`. Source does not import tests, so
/// for source those come last.
fn nearest<'a>(
    tree: &Tree,
    candidates: impl Iterator<Item = (&'a str, Imported)>,
    importer: &str,
) -> Vec<Imported> {
    let is_for_test = tree.is_for_tests(importer);
    let ranked = candidates.map(|(path, found)| {
        ((is_for_test || !tree.is_for_tests(path), paths::shared_names(path, importer)), found)
    });
    let ranked: Vec<_> = ranked.collect();
    let best = ranked.iter().map(|(rank, _)| *rank).max();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, found)| found).collect()
}
