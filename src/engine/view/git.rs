//! What the view needs of a git work tree: its own ignore files, and which paths it tracks.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use etcetera::BaseStrategy;
use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::Case;

use super::patterns::Patterns;

pub struct WorkTree {
    /// A repository that cannot be opened tracks nothing, so its ignore files still hide.
    pub repository: Result<gix::ThreadSafeRepository, String>,
    /// How many leading bytes of a path lead to the top of this work tree.
    pub base: usize,
    pub case: Case,
    /// Reading it takes a while in a large tree, and matters only once a pattern matches.
    index: OnceLock<Option<gix::index::File>>,
}

impl WorkTree {
    /// Also returns the user's global ignore file and `info/exclude`.
    pub fn open(top: &Path, base: usize) -> (Self, Patterns) {
        let repository = gix::open(top.join(".git")).map_err(|error| error.to_string());
        let (mut case, mut global) = (Case::Sensitive, None);
        let mut git_folder = top.join(".git");
        if let Ok(repository) = &repository {
            let config = repository.config_snapshot();
            if config.boolean("core.ignoreCase") == Some(true) {
                case = Case::Fold;
            }
            global = config.trusted_path("core.excludesFile").ok().flatten().map(|it| top.join(it));
            git_folder = repository.common_dir().into();
        }
        let mut patterns = Patterns::default();
        let global = global.or_else(default_global_ignore);
        for source in global.into_iter().chain([git_folder.join("info/exclude")]) {
            // Git also goes on without a file that it may not read.
            patterns.push(&source, base).ok();
        }
        let repository = repository.map(gix::Repository::into_sync);
        (Self { repository, base, case, index: OnceLock::new() }, patterns)
    }

    /// Whether git tracks the file, or anything in the folder.
    pub fn tracks(&self, path: &BStr, is_folder: bool) -> bool {
        let path = path[self.base..].as_bstr();
        self.index().is_some_and(|index| {
            index.entry_index_by_path(path).is_ok() || is_folder && index.path_is_directory(path)
        })
    }

    /// Once the index is in memory, asking it is quicker than trying every pattern.
    pub fn is_known_to_track(&self, file: &BStr) -> bool {
        self.index.get().is_some() && self.tracks(file, false)
    }

    fn index(&self) -> Option<&gix::index::File> {
        let read = || {
            let repository = self.repository.as_ref().ok()?.to_thread_local();
            let (path, hash) = (repository.index_path(), repository.object_hash());
            let skip_checksum = true;
            gix::index::File::at(path, hash, skip_checksum, Default::default()).ok()
        };
        self.index.get_or_init(read).as_ref()
    }
}

fn default_global_ignore() -> Option<PathBuf> {
    Some(etcetera::base_strategy::Xdg::new().ok()?.config_dir().join("git/ignore"))
}

pub fn is_work_tree(folder: &Path) -> bool {
    gix::discover::is_git(&folder.join(".git")).is_ok()
}

/// Whether `folder` is a second checkout of some repository. A submodule's `.git` is a file too,
/// but only a linked worktree's git folder points on to a common one.
pub fn is_linked_worktree(folder: &Path) -> bool {
    let link = folder.join(".git");
    link.is_file()
        && gix::discover::path::from_gitdir_file(&link)
            .is_ok_and(|it| it.join("commondir").exists())
}
