//! One path that a tool call names, and where it really leads.

use std::path::{Component, Path, PathBuf};

use proagent_base::storage::{canonical_or_planned, path_below};
use proagent_view::MAX_PATH_BYTES;

/// The most paths that are taken from a patch, from a command's comments, or from its words. Each
/// costs a look at the disk, and a command may hold a whole file.
pub const MAX_PATHS: usize = 500;

/// A path that a call names, as it spells it.
pub struct Touched {
    pub path: PathBuf,
    pub certainty: Certainty,
}

/// How sure it is that a call reads or writes a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    /// A file that exists, or that the call would create.
    File,
    /// A word in a command that only looks like a path, as `origin/main` does.
    Guess,
    /// A folder, or a path in a message or a script. It can earn a doc, but never a denial.
    Mention,
}

impl Touched {
    /// Takes backslashes for separators, unless a file has them in its name.
    pub fn at(path: PathBuf, certainty: Certainty) -> Self {
        let typed = path.to_string_lossy();
        let is_from_windows = typed.contains('\\') && !path.exists();
        Self {
            path: if is_from_windows { typed.replace('\\', "/").into() } else { path },
            certainty,
        }
    }

    /// The real path from `root`, with a final slash for a folder. None if it is not below it.
    pub fn relative_to(&self, root: &Path) -> Option<String> {
        let real = real_path(&self.path);
        let path = path_below(root, &real)?;
        if path.is_empty() {
            return None;
        }
        Some(if real.is_dir() { path + "/" } else { path })
    }
}

/// `path` without `..`, and without links in the part of it that exists.
fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for name in canonical_or_planned(path).components() {
        if name == Component::ParentDir {
            real.pop();
        } else {
            real.push(name);
        }
    }
    real
}

/// The number of names that the system looks up for `path`. Unlike [`Path::components`], this
/// counts each `.`.
pub fn count_names(path: &Path) -> usize {
    let bytes = path.as_os_str().as_encoded_bytes();
    1 + bytes.iter().filter(|byte| matches!(byte, b'/' | b'\\')).count()
}

/// `path` as seen from `folder`. None if that is too long to name anything.
pub fn join(folder: &Path, path: &str) -> Option<PathBuf> {
    if Path::new(path).is_absolute() {
        return (path.len() <= MAX_PATH_BYTES).then(|| path.into());
    }
    (folder.as_os_str().len() + 1 + path.len() <= MAX_PATH_BYTES).then(|| folder.join(path))
}
