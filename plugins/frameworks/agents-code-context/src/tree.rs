//! The files that count, in path order, and ways to look them up.

use std::ops::Range;

use proagent_sdk::{File, Project, Purpose, Result};

use crate::ignore::Ignore;
use crate::language::Language;
use crate::{cache, paths};

/// A position in [`Tree::files`].
pub type FileId = usize;

pub struct Tree {
    pub files: Vec<File>,
    /// Whether each is the source of a test.
    is_test: Vec<bool>,
}

impl Tree {
    /// The files that are inside the project and not ignored.
    pub fn list(project: &Project, ignore: &Ignore) -> Result<Self> {
        let mut listed = project.files(&[])?;
        let exists = |path: &str| listed.binary_search_by(|it| it.path.as_str().cmp(path)).is_ok();
        let mut kept = Vec::with_capacity(listed.len());
        for files in listed.chunk_by(|a, b| paths::parent(&a.path) == paths::parent(&b.path)) {
            let folder = paths::parent(&files[0].path);
            let counts = !folder.starts_with('/') && !ignore.hides_folder(folder, exists);
            kept.extend(files.iter().map(|file| counts && !ignore.hides_file(&file.path)));
        }
        let mut kept = kept.into_iter();
        listed.retain(|_| kept.next() == Some(true));

        let sources = Vec::from_iter(
            (0..listed.len()).filter(|&file| Language::of(&listed[file].path).is_some()),
        );
        let paths = Vec::from_iter(sources.iter().map(|&file| listed[file].path.clone()));
        let mut is_test = vec![false; listed.len()];
        for (file, purpose) in sources.into_iter().zip(project.purposes(&paths)?) {
            is_test[file] = purpose == Purpose::Test;
        }
        Ok(Self { files: listed, is_test })
    }

    /// Whether a file is the source of a test.
    pub fn is_test(&self, file: FileId) -> bool {
        self.is_test[file]
    }

    /// Whether there is no source but tests at `path`, which is a file or a folder.
    pub fn is_for_tests(&self, path: &str) -> bool {
        let mut sources =
            self.at(path).filter(|&file| Language::of(self.path(file)).is_some()).peekable();
        sources.peek().is_some() && sources.all(|file| self.is_test(file))
    }

    /// A token that changes when a file comes or goes, or turns into a test.
    pub fn layout(&self) -> u64 {
        cache::key(self.paths().zip(&self.is_test))
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file].path
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// A token that changes when a file that `matters` does.
    pub fn stamp(&self, matters: fn(&str) -> bool) -> u64 {
        cache::key(self.files.iter().filter(|file| matters(&file.path)).map(|file| file.stamp))
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.first_starting_with(&paths::child(path, "")).is_some()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.file(path).is_some() || self.is_folder(path)
    }

    /// The file at `path`, or every file below it.
    pub fn at(&self, path: &str) -> Range<FileId> {
        self.file(path).map_or_else(|| self.below(path), |file| file..file + 1)
    }

    /// The file that is `stem` and the earliest of `endings`.
    pub fn with_ending(&self, stem: &str, endings: &[&str]) -> Option<FileId> {
        // Most stems begin no path at all, and one search shows that.
        self.first_starting_with(stem)?;
        endings.iter().find_map(|ending| self.file(&[stem, ending].concat()))
    }

    /// The real spelling of a file or folder that is given in any letter case.
    pub fn actual_case(&self, path: &str) -> Option<String> {
        if self.exists(path) {
            return Some(path.into());
        }
        self.paths().find_map(|known| {
            let start = known.get(..path.len()).filter(|it| it.eq_ignore_ascii_case(path))?;
            paths::is_within(known, start).then(|| start.into())
        })
    }

    pub fn first_starting_with(&self, prefix: &str) -> Option<FileId> {
        let first = self.files.partition_point(|file| file.path.as_str() < prefix);
        self.files.get(first)?.path.starts_with(prefix).then_some(first)
    }

    fn below(&self, folder: &str) -> Range<FileId> {
        let prefix = paths::child(folder, "");
        let Some(start) = self.first_starting_with(&prefix) else { return 0..0 };
        start..start + self.files[start..].partition_point(|file| file.path.starts_with(&prefix))
    }
}
