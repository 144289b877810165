//! What the ignore rules need of a git work tree: its settings, and which paths it tracks.

use std::hash::{Hash, Hasher};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::Flags;
use parking_lot::Mutex;

use crate::repository::git_settings::{GitSettings, default_ignore_file, expand};
use crate::repository::{self, GitFolders};

/// What changes whenever git writes its index: the size, the time, and the checksum at its end.
type IndexVersion = Option<(u64, Option<SystemTime>, [u8; 20])>;

/// A tree in which `.gitignore` files count: a work tree, or a plain folder.
#[derive(Default)]
pub struct WorkTree {
    /// Its top, if it is git's.
    pub git_top: Option<PathBuf>,
    pub is_jujutsu: bool,
    /// How many leading bytes of a path lead to the top.
    pub base: usize,
    /// `core.ignoreCase`, where there is a repository to say.
    pub ignores_case: Option<bool>,
    /// Whether names are matched with their accents composed, as git does on macOS.
    pub composes_accents: bool,
    /// Whether ignore files may be missing from the disk.
    pub is_sparse: bool,
    /// The user's ignore files. There are several if it is unknown which one git would use.
    pub user_files: Vec<PathBuf>,
    pub exclude_file: Option<PathBuf>,
    /// A settings file that might name another ignore file, but cannot be read.
    pub unreadable_settings: Option<(PathBuf, io::Error)>,
    /// Why the repository cannot be opened, if there is one and it cannot.
    pub failure: Option<String>,
    repository: Option<gix::ThreadSafeRepository>,
    index_file: Option<PathBuf>,
    /// Reading it takes a while in a large tree, and matters only once a pattern matches.
    index: OnceLock<Option<gix::index::File>>,
    /// The version of the file with which `index` is known to agree. None until it is asked for.
    index_version: Mutex<Option<IndexVersion>>,
}

impl WorkTree {
    pub fn open(top: &Path, base: usize) -> Self {
        let mut tree =
            Self { base, composes_accents: cfg!(target_os = "macos"), ..Self::default() };
        tree.is_jujutsu = top.join(".jj").exists();
        if !top.join(".git").exists() {
            let store = GitFolders::behind_jujutsu(top);
            let folders = store.map(|store| GitFolders { own: store.clone(), common: store });
            tree.guess_user_files(folders.as_ref());
            tree.exclude_file = folders.map(|folders| folders.common.join("info/exclude"));
            return tree;
        }
        let folders = GitFolders::of(top);
        tree.git_top = Some(top.into());
        tree.exclude_file = Some(folders.common.join("info/exclude"));
        tree.index_file = Some(folders.own.join("index"));
        match repository::open(top) {
            Ok(repository) => tree.apply_settings(repository, &folders),
            Err(error) => {
                tree.failure = Some(error.to_string());
                tree.is_sparse = folders.own.join("info/sparse-checkout").exists();
                tree.guess_user_files(Some(&folders));
            }
        }
        tree
    }

    fn apply_settings(&mut self, repository: gix::Repository, folders: &GitFolders) {
        let config = repository.config_snapshot();
        let is_set = |key: &str| config.boolean(key) == Some(true);
        self.ignores_case = Some(is_set("core.ignoreCase"));
        self.composes_accents = is_set("core.precomposeUnicode");
        self.is_sparse = is_set("core.sparseCheckout");
        // gix drops some settings of another user's repository.
        if repository.git_dir_trust() != gix::sec::Trust::Full {
            self.guess_user_files(Some(folders));
        } else {
            match config.string("core.excludesFile").map(|value| (value.is_empty(), expand(value)))
            {
                Some((true, _)) => {}
                Some((_, Some(file))) => self.user_files.push(file),
                Some((_, None)) => {
                    let error = io::Error::other("its `core.excludesFile` names an unknown folder");
                    self.unreadable_settings = Some((folders.common.join("config"), error));
                }
                None => self.user_files.extend(default_ignore_file()),
            }
        }
        self.repository = Some(repository.into_sync());
    }

    /// Takes every ignore file that any settings name, so that too much is hidden and not too little.
    fn guess_user_files(&mut self, folders: Option<&GitFolders>) {
        let sources = [Some(GitSettings::of_user()), folders.map(GitFolders::settings)];
        for settings in sources.into_iter().flatten() {
            self.user_files.extend(settings.ignore_files);
            self.unreadable_settings = self.unreadable_settings.take().or(settings.unreadable);
        }
    }

    /// Whether git tracks the file, or anything in the folder.
    pub fn tracks(&self, path: &BStr, is_folder: bool) -> bool {
        let path = path[self.base..].as_bstr();
        self.index().is_some_and(|index| {
            index.entry_index_by_path(path).is_ok() || is_folder && index.path_is_directory(path)
        })
    }

    /// Like [`tracks`](Self::tracks), but false until the index is in memory. From then on, asking
    /// it is quicker than trying every pattern.
    pub fn is_known_to_track(&self, file: &BStr) -> bool {
        self.index.get().is_some() && self.tracks(file, false)
    }

    /// The committed bytes of a file, if the sparse checkout leaves it off the disk.
    pub fn read_skipped(&self, path: &BStr) -> io::Result<Option<Vec<u8>>> {
        let path = path[self.base..].as_bstr();
        let Some(index) = self.index() else {
            let exists = self.index_file.as_ref().is_some_and(|file| file.exists());
            return if exists { Err(io::Error::other("git's index is damaged")) } else { Ok(None) };
        };
        // A sparse index has one entry for a whole folder that is left out.
        let ends = path.find_iter("/").map(|slash| slash + 1).chain([path.len()]);
        let mut entries = ends.filter_map(|end| Some((index.entry_by_path(&path[..end])?, end)));
        let Some((entry, end)) = entries.find(|it| it.0.flags.contains(Flags::SKIP_WORKTREE))
        else {
            return Ok(None);
        };
        let read = || -> anyhow::Result<Option<Vec<u8>>> {
            let Some(repository) = &self.repository else { anyhow::bail!("git cannot be read") };
            let repository = repository.to_thread_local();
            let object = repository.find_object(entry.id)?;
            if end == path.len() {
                return Ok(Some(object.detach().data));
            }
            let found = object.try_into_tree()?.lookup_entry(path[end..].split_str("/"))?;
            found.map(|file| Ok(file.object()?.detach().data)).transpose()
        };
        read().map_err(|error| {
            io::Error::other(format!(
                "add it to the sparse checkout, as this clone lacks it ({error})"
            ))
        })
    }

    /// Adds all that decides this tree's rules, other than ignore files and the index.
    pub fn hash_settings(&self, hasher: &mut impl Hasher) {
        (&self.git_top, self.ignores_case, self.composes_accents, self.is_sparse).hash(hasher);
        (self.is_jujutsu, &self.failure, self.unreadable_settings.is_some()).hash(hasher);
    }

    /// Whether the index still tracks the paths that it did when it was read. Git rewrites it on most
    /// commands, even `status`, but seldom with other paths.
    pub fn is_index_current(&self) -> bool {
        let now = self.version_on_disk();
        if self.index_version.lock().is_none_or(|known| known == now) {
            return true;
        }
        fn facts(index: &gix::index::File) -> impl Iterator<Item = (&BStr, Option<gix::ObjectId>)> {
            let skipped_id =
                |it: &gix::index::Entry| it.flags.contains(Flags::SKIP_WORKTREE).then_some(it.id);
            index.entries().iter().map(move |entry| (entry.path(index), skipped_id(entry)))
        }
        let known = self.index();
        let fresh = self.read_index();
        let is_same = known.into_iter().flat_map(facts).eq(fresh.iter().flat_map(facts));
        if is_same {
            *self.index_version.lock() = Some(now);
        }
        is_same
    }

    fn index(&self) -> Option<&gix::index::File> {
        let read = || {
            *self.index_version.lock() = Some(self.version_on_disk());
            self.read_index()
        };
        self.index.get_or_init(read).as_ref()
    }

    fn read_index(&self) -> Option<gix::index::File> {
        let hash = self.repository.as_ref().map(|it| it.to_thread_local().object_hash());
        // An index that cannot be read tracks nothing, so the ignore files still hide.
        repository::read_index(self.index_file.clone()?, hash.unwrap_or(gix::hash::Kind::Sha1))
    }

    fn version_on_disk(&self) -> IndexVersion {
        let path = self.index_file.as_ref()?;
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let mut file = std::fs::File::open(path).ok()?;
        let mut checksum = [0; 20];
        file.seek(io::SeekFrom::End(-20)).and_then(|_| file.read_exact(&mut checksum)).ok()?;
        Some((metadata.len(), metadata.modified().ok(), checksum))
    }
}
