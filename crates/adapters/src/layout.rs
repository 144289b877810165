//! Looks at the root and the paths below it without following links.

use std::fs::{self, Metadata};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use super::{Problem, paths};

/// The codes for the faults of a root, which differ between the two kinds of validation.
pub struct RootCodes {
    blank: &'static str,
    absent: &'static str,
    not_a_folder: &'static str,
}

pub const ADAPTER_ROOT: RootCodes = RootCodes {
    blank: "missing-adapter-root",
    absent: "adapter-root-not-found",
    not_a_folder: "adapter-root-not-directory",
};

pub const PROJECT_ROOT: RootCodes = RootCodes {
    blank: "missing-project-root",
    absent: "project-root-not-found",
    not_a_folder: "project-root-not-directory",
};

pub fn check_root(root: &Path, codes: &RootCodes) -> Result<(), Problem> {
    let refuse = |code, message| Err(Problem::at(".", code, message));
    let typed = root.to_string_lossy();
    if typed.trim().is_empty() {
        return refuse(codes.blank, "the root is blank: name the project's folder");
    }
    if paths::climbs(&typed) {
        return refuse("root-path-traversal", "the root contains `..`: give its absolute path");
    }
    // With a trailing slash, the system would look through a link instead of at it.
    let root: PathBuf = root.components().collect();
    match Entry::at(&root).map_err(|error| Problem::unreadable(".", &error))? {
        Entry::Folder => Ok(()),
        Entry::Absent | Entry::BrokenLink => {
            refuse(codes.absent, "the root does not exist: name the project's folder")
        }
        Entry::Link => refuse("symlink-escape", "the root is a symbolic link: name its target"),
        Entry::File { .. } | Entry::Special => {
            refuse(codes.not_a_folder, "the root is not a folder: name the project's folder")
        }
    }
}

/// What is at a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Absent,
    Link,
    BrokenLink,
    Folder,
    File {
        size: u64,
    },
    /// A pipe, a socket or a device.
    Special,
}

impl Entry {
    pub fn at(path: &Path) -> std::io::Result<Self> {
        let kind = |metadata: Metadata| match metadata.file_type() {
            kind if kind.is_symlink() && path.exists() => Self::Link,
            kind if kind.is_symlink() => Self::BrokenLink,
            kind if kind.is_dir() => Self::Folder,
            kind if kind.is_file() => Self::File { size: metadata.len() },
            _ => Self::Special,
        };
        match fs::symlink_metadata(path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(Self::Absent),
            found => found.map(kind),
        }
    }
}

/// What is at `relative` below `root`, and its path. A link on the way there is returned instead.
pub fn descend<'a>(root: &Path, relative: &'a str) -> Result<(Entry, &'a str), Problem> {
    let look = |part| Entry::at(&root.join(part)).map_err(|it| Problem::unreadable(part, &it));
    for (end, _) in relative.match_indices('/') {
        match look(&relative[..end])? {
            Entry::Folder => {}
            link @ (Entry::Link | Entry::BrokenLink) => return Ok((link, &relative[..end])),
            _ => return Ok((Entry::Absent, relative)),
        }
    }
    Ok((look(relative)?, relative))
}
