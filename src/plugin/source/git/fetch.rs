//! Runs a fetch under a deadline and a size cap. gix heeds an interrupt only while it receives,
//! so the fetch has a thread of its own, which is watched and if need be abandoned.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use proagent_base::error::Result;
use proagent_base::limits::Limits;
use proagent_base::storage::{self, Cache, CacheEntry, Lock, MIB};

use super::extract;
use super::remote::Remote;
use super::spec::{Target, UrlSpec};
use crate::plugin::source::children::Children;
use crate::plugin::source::fetch_error::FetchError;
use crate::plugin::source::files::{Files, nowhere_to_write};
use crate::project::Pin;

const POLL: Duration = Duration::from_millis(25);

/// How long an interrupted fetch is given to stop writing, before its folder is removed.
const WIND_DOWN: Duration = Duration::from_millis(300);

/// What the names of the cache's entries for clones begin with.
const INCOMING: &str = "incoming";

/// What is read out of a clone.
pub struct Cloned {
    pub files: Files,
    pub commit: String,
    /// The spec, with a browser's address resolved to a ref and a subfolder.
    pub resolved: UrlSpec,
}

/// The folder that a clone is made in, which goes when this is dropped. Each fetch has its own, so none
/// waits for another. Its lock only shows that the fetch is alive.
pub enum CloneDir {
    Cached(CacheEntry, Option<Lock>),
    Temporary(tempfile::TempDir),
}

impl Drop for CloneDir {
    fn drop(&mut self) {
        if let Self::Cached(entry, lock) = self
            && let Some(lock) = lock.take()
        {
            entry.discard(lock);
        }
    }
}

impl CloneDir {
    pub fn claim(cache: &Cache) -> Result<Self> {
        if let Some(entry) = cache.git_entry(&format!("{INCOMING}-{}", uuid::Uuid::new_v4()))
            && let Some(lock) = entry.lock_within(Duration::ZERO)
        {
            remove_abandoned(cache, &entry.path.with_file_name(""));
            if !storage::is_disk_full(&entry.path) {
                return Ok(Self::Cached(entry, Some(lock)));
            }
            entry.discard(lock);
        }
        storage::temporary_folder().map(Self::Temporary).map_err(nowhere_to_write)
    }

    fn folder(&self) -> PathBuf {
        match self {
            Self::Cached(entry, _) => entry.path.join("clone"),
            Self::Temporary(folder) => folder.path().join("clone"),
        }
    }

    /// Fetches the pinned commit, or else what the spec's ref names now. `project` may have settings
    /// for the server.
    pub fn fetch(
        &self,
        spec: &UrlSpec,
        pin: Option<&Pin>,
        project: &Path,
        limits: &Limits,
    ) -> Result<Cloned, FetchError> {
        let max_bytes = limits.max_clone_mib.saturating_mul(MIB);
        let (sender, receiver) = mpsc::channel();
        let interrupt = Arc::new(AtomicBool::new(false));
        let children = Arc::new(Children::new());
        let work = {
            let interrupt = interrupt.clone();
            let children = children.clone();
            let spec = spec.clone();
            let pin = pin.cloned();
            let folder = self.folder();
            let project = project.to_owned();
            move || -> Result<Cloned, FetchError> {
                let mut remote =
                    Remote::new(&spec, &folder, &project, max_bytes, &interrupt, &children)?;
                let pinned = pin.as_ref().and_then(|pin| pin.commit.as_deref());
                let (commit, reference, path) = remote.fetch(pinned)?;
                let files =
                    extract::extract(&remote.repository, commit, &path, pin.as_ref(), max_bytes)?;
                let target = Target::Named { reference, path };
                let resolved = UrlSpec { target, ..spec.clone() };
                Ok(Cloned { files, commit: commit.to_string(), resolved })
            }
        };
        let thread = std::thread::Builder::new().spawn(move || drop(sender.send(work())));
        thread.map_err(|error| error.to_string())?;

        let started = Instant::now();
        let whole_limit = limits.for_preparing().timeout;
        let mut size = 0;
        let mut last_growth = started;
        let problem = loop {
            let outcome = receiver.recv_timeout(POLL);
            let now = Instant::now();
            let new_size = storage::usage(&self.folder()).0;
            if std::mem::replace(&mut size, new_size) != new_size {
                last_growth = now;
            }
            match outcome {
                _ if size > max_bytes => break FetchError::too_large(max_bytes),
                Ok(fetched) => {
                    children.stop();
                    return fetched;
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    break "the git library panicked".to_owned().into();
                }
                _ if now - last_growth > limits.timeout => {
                    break FetchError::too_slow("the server sent nothing for", limits.timeout);
                }
                _ if now - started > whole_limit => {
                    break FetchError::too_slow("the clone took over", whole_limit);
                }
                _ => {}
            }
        };
        interrupt.store(true, Ordering::Relaxed);
        children.stop();
        receiver.recv_timeout(WIND_DOWN).ok();
        Err(problem)
    }
}

/// Removes the clones in `folder` that killed fetches have left.
fn remove_abandoned(cache: &Cache, folder: &Path) {
    for path in storage::children(folder) {
        if let Some(name) = path.file_name().and_then(|it| it.to_str())
            && name.starts_with(INCOMING)
            && let Some(entry) = cache.git_entry(name)
            && let Some(lock) = entry.lock_within(Duration::ZERO)
        {
            entry.discard(lock);
        }
    }
}
