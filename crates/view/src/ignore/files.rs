//! Finds and reads the ignore files of one folder.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use proagent_base::storage::{self, MIB};

use crate::disk;
use crate::repository::MARKERS;

pub const MAX_FILE_BYTES: u64 = 8 * MIB;

pub const GITIGNORE: &str = ".gitignore";

/// The ignore files that git does not read. Each has a stack of its own, so that a `!` in one
/// reveals nothing that another hides.
pub const OWN_FILES: [&str; 2] = [".proagentignore", ".ignore"];

/// A folder whose ignore files are to be read.
pub struct FolderFiles<'a> {
    /// None for a folder that is not on the disk.
    pub handle: Option<&'a Dir>,
    pub path: &'a Path,
    /// Each entry's name, and whether it is a folder.
    pub entries: &'a [(&'a str, bool)],
}

impl FolderFiles<'_> {
    /// The names that bear on the rules, for a folder that is not listed as a whole.
    pub fn probe(path: &Path) -> Vec<(String, bool)> {
        let names = MARKERS.into_iter().chain(OWN_FILES).chain([GITIGNORE]);
        let found =
            |name: &str| Some((name.into(), path.join(name).symlink_metadata().ok()?.is_dir()));
        names.filter_map(found).collect()
    }

    /// The same outside a repository, where every name bears on whether a `.gitignore` hides them all.
    pub fn probe_plain(path: &Path) -> Vec<(String, bool)> {
        let mut names = Self::probe(path);
        if names.iter().any(|(name, _)| name == GITIGNORE) {
            let entry = |it: PathBuf| Some((it.file_name()?.to_str()?.to_owned(), it.is_dir()));
            let others = storage::children(path).filter_map(entry);
            names.extend(others.filter(|(name, _)| !name.starts_with('.')));
        }
        names
    }

    /// Whether the folder holds a `.git` or its like.
    pub fn has_marker(&self) -> bool {
        self.entries.iter().any(|(name, _)| MARKERS.contains(name))
    }

    /// The entries called `wanted`, in any letter case.
    pub fn spellings_of<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|(name, _)| *name).filter(|name| name.eq_ignore_ascii_case(wanted))
    }

    pub fn is_link(&self, name: &str) -> bool {
        self.handle.is_some_and(|it| it.symlink_metadata(name).is_ok_and(|it| it.is_symlink()))
    }

    /// None if no regular file has that name. The disk decides whether letter case counts, as it
    /// does for git.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(handle) = self.handle else { return Ok(None) };
        if !handle.symlink_metadata(name).is_ok_and(|metadata| metadata.is_file()) {
            return Ok(None);
        }
        let file = disk::open_in(handle, name)?;
        let size = file.metadata()?.len();
        storage::read_bounded(file, size, MAX_FILE_BYTES).map(Some)
    }

    /// Whether this disk finds a name in any letter case.
    pub fn ignores_case(&self) -> bool {
        let swap_case = |c: char| {
            if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
        };
        let names = || self.entries.iter().map(|(name, _)| *name);
        let Some(name) = names().find(|it| it.contains(|c: char| c.is_ascii_alphabetic())) else {
            return false;
        };
        let swapped: String = name.chars().map(swap_case).collect();
        names().all(|other| other != swapped)
            && self.handle.is_some_and(|handle| handle.symlink_metadata(&swapped).is_ok())
    }
}
