//! Finds and opens repositories. One may have come in an archive, so nothing in it is trusted.

pub mod git_settings;
mod refs;
mod stack;
pub mod table;

use std::io;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use git_settings::GitSettings;
use proagent_base::storage::{self, MIB};
pub use refs::head;

/// The folders that mark the top of a work tree of git, Jujutsu or Sapling. All obey `.gitignore`.
pub const MARKERS: [&str; 3] = [".git", ".jj", ".sl"];

/// The most memory for one object, or for one list in git's index.
pub const MAX_OBJECT_BYTES: u64 = 256 * MIB;

/// What gix reads whole on opening a repository. A pipe in its place would hang the query.
const CONTROL_FILES: [&str; 6] =
    ["HEAD", "commondir", "index", "objects/info/alternates", "packed-refs", "shallow"];

/// Where a work tree's own data is, and where that of its repository is.
pub struct GitFolders {
    pub own: PathBuf,
    pub common: PathBuf,
}

impl GitFolders {
    /// Those of the git work tree at `top`.
    pub fn of(top: &Path) -> Self {
        let marker = top.join(".git");
        let own = follow(&marker, "gitdir: ").unwrap_or(marker);
        Self { common: follow(&own.join("commondir"), "").unwrap_or_else(|| own.clone()), own }
    }

    /// The git folder in which the Jujutsu workspace at `top` stores its commits.
    pub fn behind_jujutsu(top: &Path) -> Option<PathBuf> {
        let repository = top.join(".jj/repo");
        follow(&follow(&repository, "").unwrap_or(repository).join("store/git_target"), "")
    }

    pub fn settings(&self) -> GitSettings {
        let mut settings = GitSettings::default();
        settings.read(&self.common.join("config"));
        settings.read(&self.own.join("config.worktree"));
        settings
    }

    fn check_control_files(&self) -> Result<()> {
        for folder in [&self.own, &self.common] {
            for file in CONTROL_FILES.map(|name| folder.join(name)) {
                if file.metadata().is_ok_and(|it| !it.is_file() || it.len() > 4 * MAX_OBJECT_BYTES)
                {
                    bail!("`{}` is not a regular file of a usual size", file.display());
                }
            }
        }
        Ok(())
    }
}

/// Opens the repository of the git work tree at `top`.
pub fn open(top: &Path) -> Result<gix::Repository> {
    let folders = GitFolders::of(top);
    folders.check_control_files()?;
    if let Some((file, error)) = folders.settings().unreadable {
        bail!("cannot read `{}`: {error}", file.display());
    }
    let options = gix::open::Options::default()
        .config_overrides([format!("gitoxide.objects.allocLimit={MAX_OBJECT_BYTES}")]);
    let repository = gix::open_opts(top.join(".git"), options);
    refs::apply(repository.map_err(|error| anyhow!("{error}"))?)
        .map_err(|error| anyhow!("{error:#}"))
}

/// Git's index, if there is one and it is sound.
pub fn read_index(file: PathBuf, hash: gix::hash::Kind) -> Option<gix::index::File> {
    let file = Some(file).filter(|it| it.is_file())?;
    let options = gix::index::decode::Options {
        alloc_limit_bytes: Some(MAX_OBJECT_BYTES as usize),
        ..Default::default()
    };
    let skips_checksum = true;
    catch_unwind(|| gix::index::File::at(file, hash, skips_checksum, options).ok()).ok()?
}

/// Whether `folder` is the top of a work tree. A stray `.git` does not make it one.
pub fn is_work_tree(folder: &Path) -> bool {
    let marker = folder.join(".git");
    let is_git = (marker.is_dir() || marker.is_file())
        && GitFolders::of(folder).check_control_files().is_ok()
        && gix::discover::is_git(&marker).is_ok();
    is_git || folder.join(".jj/repo").exists() || folder.join(".sl/requires").exists()
}

/// Whether `folder` is a second checkout of some repository, git's or Jujutsu's.
pub fn is_linked_worktree(folder: &Path) -> bool {
    is_git_worktree(folder) || folder.join(".jj/repo").is_file()
}

/// A submodule's `.git` is a file too, but only a linked worktree's git folder points on to a
/// common one.
pub fn is_git_worktree(folder: &Path) -> bool {
    folder.join(".git").is_file() && GitFolders::of(folder).own.join("commondir").exists()
}

/// The tops of the other work trees of the repository at `top`, the main one first.
pub fn other_work_trees(top: &Path) -> Vec<PathBuf> {
    let common = GitFolders::of(top).common;
    let records = storage::children(&common.join("worktrees"));
    let linked = records.filter_map(|record| follow(&record.join("gitdir"), ""));
    let markers = std::iter::once(common.clone()).chain(linked);
    let markers = markers.filter_map(|marker| dunce::canonicalize(marker).ok());
    markers.filter_map(|it| Some(it.parent()?.to_owned())).filter(|other| other != top).collect()
}

/// The path that a small file holds after `prefix`. It may be relative to that file.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let read = || -> io::Result<String> {
        String::from_utf8(storage::read_regular(file, MIB)?).map_err(io::Error::other)
    };
    Some(file.with_file_name("").join(read().ok()?.strip_prefix(prefix)?.trim_end()))
}
