//! The user's cache folder. Everything in it can be made again, so a failure to write is noted
//! for one warning and the work goes on without it.
//!
//! Inside its `proagent-v1`:
//!
//! ```text
//! key, owner                   what shows that the cache was made here
//! code/<key>/                  compiled components
//! git/<key>/                   plugins fetched from git
//! packages/<hash>/             npm packages, unpacked
//! trees/<key>/                 a plugin with its packages, made of links to those
//! projects/<key>/root          the project's path
//! projects/<key>/index/        its search index
//! projects/<key>/history/      what its commits changed
//! projects/<key>/<key>/        one plugin's /cache
//! projects/<key>/<key>-index/  the index of the files that one grant shares
//! ```

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::evict::ROOT_FILE;
use super::lock::LOCK_FILE;
use super::{Lock, MIB, PATIENCE, SigningKey, create_private_folder, evict, ownership};

/// The name carries the format version. Nothing outside this subfolder is ever removed, because
/// the user may have chosen a folder that has other things in it.
pub const CACHE_SUBFOLDER: &str = "proagent-v1";

const DEFAULT_MAX_MIB: u64 = 4096;

#[derive(Clone)]
pub struct Cache {
    shared: Arc<Shared>,
    /// What the names of the project's entries begin with.
    prefix: String,
}

#[derive(Default)]
struct Shared {
    /// The project that the cache is used for.
    project: PathBuf,
    /// None if there is no folder that can be trusted.
    root: OnceLock<Option<(PathBuf, SigningKey)>>,
    /// What was asked for since the last eviction, which the next must spare.
    in_use: Mutex<Vec<PathBuf>>,
    failure: OnceLock<String>,
    grew: AtomicBool,
}

/// A folder in the cache that is used and evicted as a whole.
pub struct CacheEntry {
    cache: Cache,
    pub path: PathBuf,
}

impl Cache {
    /// Nothing is read or made until it is needed. `project` is canonical.
    pub fn new(project: &Path) -> Self {
        Self::of(Shared { project: project.into(), ..Shared::default() })
    }

    fn of(shared: Shared) -> Self {
        Self { shared: Arc::new(shared), prefix: String::new() }
    }

    /// The same cache, with a set of the project's entries that only `key` leads to.
    pub fn apart(&self, key: &str) -> Self {
        Self { shared: self.shared.clone(), prefix: format!("{key}-") }
    }

    /// A cache that keeps nothing, so that a unit test leaves the user's alone.
    pub fn unavailable() -> Self {
        Self::of(Shared { root: None.into(), ..Shared::default() })
    }

    fn claimed(&self) -> Option<&(PathBuf, SigningKey)> {
        let claim = || {
            let folder =
                super::cache_folder().ok_or(io::Error::other("there is no home folder"))?;
            let root = folder.join(CACHE_SUBFOLDER);
            ownership::claim(&root, &self.shared.project).map(|key| (root, key))
        };
        self.shared.root.get_or_init(|| self.record_error(claim())).as_ref()
    }

    fn root(&self) -> Option<&Path> {
        Some(&self.claimed()?.0)
    }

    /// The key that signs compiled code.
    pub fn signing_key(&self) -> Option<&SigningKey> {
        Some(&self.claimed()?.1)
    }

    /// Records the failure of a write, if it failed, for the one warning.
    pub fn record_error<T>(&self, result: io::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.record_failure(error)).ok()
    }

    pub fn record_failure(&self, error: &io::Error) {
        self.shared.failure.get_or_init(|| error.to_string());
    }

    /// Records the outcome of a write that takes up space, so that eviction follows.
    pub fn record_write<T>(&self, result: io::Result<T>) -> Option<T> {
        self.shared.grew.store(true, Ordering::Relaxed);
        self.record_error(result)
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.shared.failure.get()?;
        let folder = super::cache_folder().map(|folder| format!(" `{}`", folder.display()));
        Some(format!(
            "cannot write to the cache{} ({cause}), so queries are slower; \
             set PROAGENT_CACHE_DIR to a writable folder",
            folder.unwrap_or_default()
        ))
    }

    pub fn code_entry(&self, key: &str) -> Option<CacheEntry> {
        self.entry(&["code", key])
    }

    pub fn git_entry(&self, key: &str) -> Option<CacheEntry> {
        self.entry(&["git", key])
    }

    pub fn package_entry(&self, hash: &str) -> Option<CacheEntry> {
        self.entry(&["packages", hash])
    }

    pub fn tree_entry(&self, key: &str) -> Option<CacheEntry> {
        self.entry(&["trees", key])
    }

    pub fn project_entry(&self, project: &Path, name: &str) -> Option<CacheEntry> {
        let entry = self.other_project_entry(project, name)?;
        let marker = entry.path.with_file_name(ROOT_FILE);
        let path = project.to_string_lossy();
        if super::read_checksummed(&marker).as_deref() != Some(path.as_bytes()) {
            let folder = create_private_folder(&entry.path.with_file_name(""));
            self.record_error(
                folder.and_then(|()| super::write_checksummed(&marker, path.as_bytes())),
            );
        }
        Some(entry)
    }

    /// An entry to read from, of a project that the cache need not have heard of.
    pub fn other_project_entry(&self, project: &Path, name: &str) -> Option<CacheEntry> {
        self.entry(&["projects", &super::path_key(project), &[&self.prefix, name].concat()])
    }

    /// Clears away anything on the way that is not a folder. That is damage, or else a link by
    /// which a clone would have us write and remove files elsewhere.
    fn entry(&self, names: &[&str]) -> Option<CacheEntry> {
        let mut path = self.root()?.to_owned();
        for name in std::iter::once(None).chain(names.iter().map(Some)) {
            path.extend(name);
            if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()) {
                self.record_error(super::remove(&path))?;
            }
        }
        self.shared.in_use.lock().push(path.clone());
        Some(CacheEntry { cache: self.clone(), path })
    }

    /// Drops projects that are gone and, if the cache grew, whatever takes it over its size.
    pub fn evict(&self) {
        let Some(Some((root, _))) = self.shared.root.get() else { return };
        let in_use = std::mem::take(&mut *self.shared.in_use.lock());
        evict::vanished_projects(root);
        if self.shared.grew.swap(false, Ordering::Relaxed) {
            let chosen = std::env::var("PROAGENT_CACHE_MAX_MIB").ok();
            let max_mib = chosen.and_then(|mib| mib.trim().parse().ok()).unwrap_or(DEFAULT_MAX_MIB);
            evict::down_to(root, MIB.saturating_mul(max_mib), &in_use);
        }
    }

    /// Removes everything that no process is writing, and returns the bytes freed.
    pub fn clean() -> io::Result<u64> {
        super::cache_folder()
            .map_or(Ok(0), |folder| evict::everything(&folder.join(CACHE_SUBFOLDER)))
    }
}

impl CacheEntry {
    pub(super) fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Waits until no other process is writing here. None if the entry cannot be written.
    pub fn lock(&self) -> Option<Lock> {
        self.lock_within(PATIENCE)
    }

    /// Takes the lock, or returns none if it is held.
    pub fn try_lock(&self) -> io::Result<Option<Lock>> {
        let lock = create_private_folder(&self.path)
            .and_then(|()| Lock::try_acquire(&self.path.join(LOCK_FILE)));
        lock.inspect_err(|error| self.cache.record_failure(error))
    }

    pub fn lock_within(&self, patience: Duration) -> Option<Lock> {
        self.lock_unless(patience, || false)
    }

    /// Also stops waiting once the caller `is_cancelled`.
    pub fn lock_unless(&self, patience: Duration, is_cancelled: impl Fn() -> bool) -> Option<Lock> {
        let prepare = || {
            if is_cancelled() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            create_private_folder(&self.path)
        };
        match Lock::acquire(&self.path.join(LOCK_FILE), patience, prepare) {
            // Busy is not unwritable, and calls for no warning.
            Err(error) if error.kind() == io::ErrorKind::TimedOut => None,
            lock => self.cache.record_error(lock),
        }
    }

    /// Records a use that took no lock, so that the entry is not the next to be evicted.
    pub fn touch(&self) {
        Lock::touch(&self.path.join(LOCK_FILE));
    }

    /// Removes the entry, lock and all.
    pub fn discard(&self, lock: Lock) {
        drop(lock);
        self.cache.record_error(evict::remove_entry(&self.path));
    }

    /// Leaves an empty folder called `name` in the entry. The caller holds the lock.
    pub fn empty_folder(&self, name: &str) -> Option<()> {
        let folder = self.path.join(name);
        let emptied = match super::remove(&folder) {
            Ok(()) => std::fs::create_dir(&folder),
            // Windows keeps a folder that is open, but lets its contents go.
            Err(_) if cfg!(windows) && super::is_real_folder(&folder) => {
                super::children(&folder).try_for_each(|child| super::remove(&child))
            }
            Err(error) => Err(error),
        };
        self.cache.record_error(emptied)
    }

    /// Removes all but the lock and what `keep` accepts. The caller holds the lock.
    pub fn remove_except(&self, keep: impl Fn(&str) -> bool) {
        for child in super::children(&self.path) {
            let name = child.file_name().unwrap_or_default().to_string_lossy();
            if name != LOCK_FILE && !keep(&name) {
                self.cache.record_error(super::remove(&child));
            }
        }
    }
}
