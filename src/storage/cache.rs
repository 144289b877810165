//! The user's cache folder. Everything in it can be made again, so a failure to write is noted
//! for one warning and the work goes on without it.
//!
//! Inside its `proagent-v1`:
//!
//! ```text
//! code/<key>                   compiled components
//! git/<key>/                   plugins fetched from git
//! projects/<key>/root          the project's path
//! projects/<key>/index/        its search index
//! projects/<key>/history/      what its commits changed
//! projects/<key>/<key>/        one plugin's /cache
//! ```

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use super::{Lock, MIB, PATIENCE, create_private_folder, evict};
use crate::sync::locked;

/// The name carries the format version. Nothing outside this subfolder is ever removed, because
/// the user may have chosen a folder that has other things in it.
const FORMAT: &str = "proagent-v1";

const DEFAULT_MAX_MIB: u64 = 4096;

pub(super) const LOCK_FILE: &str = "lock";
pub(super) const ROOT_FILE: &str = "root";

#[derive(Clone, Default)]
pub struct Cache(Arc<State>);

#[derive(Default)]
struct State {
    root: OnceLock<Option<PathBuf>>,
    /// What was asked for since the last tidying, which that must not evict.
    in_use: Mutex<Vec<PathBuf>>,
    failure: OnceLock<String>,
    grew: AtomicBool,
}

/// A folder in the cache that is used and evicted as a whole.
pub struct Entry {
    cache: Cache,
    pub path: PathBuf,
}

impl Cache {
    /// The folder, if there is one that nobody else can have written to.
    fn root(&self) -> Option<&Path> {
        let root = self.0.root.get_or_init(|| {
            let folder = super::cache_folder().ok_or(io::Error::other("there is no home folder"));
            self.attempt(folder.and_then(|folder| make_private(folder.join(FORMAT))))
        });
        root.as_deref()
    }

    fn claim(&self, path: PathBuf) -> PathBuf {
        locked(&self.0.in_use).push(path.clone());
        path
    }

    /// Notes the failure of a write, if it failed.
    pub fn attempt<T>(&self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.failure.get_or_init(|| error.to_string())).ok()
    }

    /// Notes the outcome of a write that takes up space.
    pub fn grow<T>(&self, result: io::Result<T>) -> Option<T> {
        self.0.grew.store(true, Ordering::Relaxed);
        self.attempt(result)
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.0.failure.get()?;
        let folder = super::cache_folder().map(|folder| format!(" `{}`", folder.display()));
        Some(format!(
            "cannot write to the cache{} ({cause}), so queries are slower; \
             set PROAGENT_CACHE_DIR to a writable folder",
            folder.unwrap_or_default()
        ))
    }

    pub fn code_file(&self, key: &str) -> Option<PathBuf> {
        Some(self.claim(self.root()?.join("code").join(key)))
    }

    pub fn git_entry(&self, key: &str) -> Option<Entry> {
        Some(Entry { cache: self.clone(), path: self.claim(self.root()?.join("git").join(key)) })
    }

    pub fn project_entry(&self, project: &Path, name: &str) -> Option<Entry> {
        let folder = self.root()?.join("projects").join(super::path_key(project));
        let (marker, path) = (folder.join(ROOT_FILE), project.to_string_lossy());
        if super::read_sealed(&marker).as_deref() != Some(path.as_bytes()) {
            self.attempt(self.write(&marker, path.as_bytes()));
        }
        Some(Entry { cache: self.clone(), path: self.claim(folder.join(name)) })
    }

    /// Writes a sealed file, making its folder.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.create_folder(path.parent().unwrap_or(path))?;
        super::write_sealed(path, bytes)
    }

    /// Makes a folder, clearing away any file that damage left in its way.
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            return Ok(());
        }
        let inside = |folder: &&Path| self.root().is_some_and(|root| folder.starts_with(root));
        for file in path.ancestors().take_while(inside).filter(|folder| folder.is_file()) {
            super::remove(file)?;
        }
        create_private_folder(path)
    }

    /// Drops projects that are gone and, if the cache grew, whatever takes it over its size.
    pub fn tidy(&self) {
        let Some(Some(root)) = self.0.root.get() else { return };
        let in_use = std::mem::take(&mut *locked(&self.0.in_use));
        evict::vanished_projects(root);
        if self.0.grew.swap(false, Ordering::Relaxed) {
            let chosen = std::env::var("PROAGENT_CACHE_MAX_MIB").ok();
            let max_mib = chosen.and_then(|mib| mib.trim().parse().ok()).unwrap_or(DEFAULT_MAX_MIB);
            evict::down_to(root, MIB.saturating_mul(max_mib), &in_use);
        }
    }

    /// Removes everything that no process is writing, and returns the bytes freed.
    pub fn clean() -> io::Result<u64> {
        super::cache_folder().map_or(Ok(0), |folder| evict::everything(&folder.join(FORMAT)))
    }
}

impl Entry {
    /// Waits until no other process is writing here. None if the entry cannot be written.
    pub fn lock(&self) -> Option<Lock> {
        self.lock_within(PATIENCE)
    }

    pub fn lock_within(&self, patience: Duration) -> Option<Lock> {
        let path = self.path.join(LOCK_FILE);
        let lock = Lock::acquire(&path, patience, || {
            self.cache.create_folder(&self.path)?;
            if path.is_dir() { super::remove(&path) } else { Ok(()) }
        });
        match lock {
            // Busy is not unwritable, and calls for no warning.
            Err(error) if error.kind() == io::ErrorKind::TimedOut => None,
            lock => self.cache.attempt(lock),
        }
    }

    /// Records a use that took no lock, so that the entry is not the next to be evicted.
    pub fn touch(&self) {
        if let Ok(file) = File::options().write(true).open(self.path.join(LOCK_FILE)) {
            file.set_modified(SystemTime::now()).ok();
        }
    }

    /// Removes the entry, lock and all.
    pub fn discard(&self, lock: Lock) {
        drop(lock);
        self.cache.attempt(evict::remove_entry(&self.path));
    }

    /// Removes all but the lock and what `keep` accepts. The caller holds the lock.
    pub fn remove_except(&self, keep: impl Fn(&str) -> bool) {
        for child in super::children(&self.path) {
            let name = child.file_name().unwrap_or_default().to_string_lossy();
            if name != LOCK_FILE && !keep(&name) {
                self.cache.attempt(super::remove(&child));
            }
        }
    }
}

/// The cache holds native code, so a folder that others could write to is never read.
#[cfg(unix)]
fn make_private(root: PathBuf) -> io::Result<PathBuf> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    if let Ok(metadata) = fs::symlink_metadata(&root) {
        if metadata.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it belongs to another user"));
        } else if !metadata.is_dir() || metadata.mode() & 0o022 != 0 {
            super::remove(&root)?;
        } else {
            if metadata.mode() & 0o077 != 0 {
                // A read-only cache that cannot be tightened is still safe to read.
                fs::set_permissions(&root, fs::Permissions::from_mode(0o700)).ok();
            }
            return Ok(root);
        }
    }
    create_private_folder(&root).map(|()| root)
}

#[cfg(not(unix))]
fn make_private(root: PathBuf) -> io::Result<PathBuf> {
    fs::create_dir_all(&root).map(|()| root)
}
