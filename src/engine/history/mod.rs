//! The project's git history, with hidden paths left out.
//!
//! What each commit changed is slow to work out and never changes, so it is kept in the cache.
//! The view is applied on the way out, each time.

mod log;
mod rank;
mod visible;

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};
use gix::ObjectId;

pub use log::Log;
pub use rank::{Match, find};
pub use visible::{Commit, VisibleLog};

use super::view::View;
use crate::progress::Progress;
use crate::storage::{self, Cache};
use crate::sync::locked;

/// The name carries a hash of the code that decides what the file holds.
const FILE_NAME: &str = concat!("log-", env!("INDEX_FORMAT"));

pub struct History {
    cache: Cache,
    progress: Progress,
    /// Read once, so that every framework in a query sees the same commit.
    head: OnceLock<Result<Option<ObjectId>, String>>,
    log: Mutex<Option<Arc<Log>>>,
}

impl History {
    pub fn new(cache: Cache, progress: Progress) -> Self {
        Self { cache, progress, head: OnceLock::new(), log: Mutex::default() }
    }

    pub fn head(&self, view: &View) -> Result<Option<ObjectId>> {
        let read = || Ok(view.repository()?.0.head()?.try_peel_to_id()?.map(|id| id.detach()));
        let described = |error: anyhow::Error| format!("{error:#}");
        self.head.get_or_init(|| read().map_err(described)).clone().map_err(|it| anyhow!(it))
    }

    /// Whether the checked-out commit is the one that `earlier` saw, if it looked.
    pub fn agrees_with(&self, earlier: &Self, view: &View) -> bool {
        earlier.head.get().is_none_or(|then| self.head(view).ok().as_ref() == then.as_ref().ok())
    }

    /// The newest commits, as far as they have been read.
    pub fn known(&self) -> Option<Arc<Log>> {
        locked(&self.log).clone()
    }

    /// Reads further back than `known`. Each step is saved, so an interrupted run keeps its work.
    pub fn read_more(&self, view: &View, known: Option<&Log>) -> Result<Arc<Log>> {
        let (repository, prefix) = view.repository()?;
        let start = log::Start::new(&repository, self.head(view)?, prefix)?;
        let _step = self.progress.begin("reading the history");
        let entry = self.cache.project_entry(view.root(), "history");
        let lock = entry.as_ref().and_then(|entry| entry.lock());
        let bytes = entry.as_ref().and_then(|it| storage::read_sealed(&it.path.join(FILE_NAME)));
        let stored: Option<Log> = bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok());

        let is_ahead = |log: &Log| known.is_none_or(|known| log.is_ahead_of(known));
        let log = match stored {
            Some(stored) if stored.start == start && is_ahead(&stored) => stored,
            stored => {
                let log = Log::read(repository, start, known.or(stored.as_ref()))?;
                if let Some(entry) = entry.filter(|_| lock.is_some()) {
                    entry.remove_except(|name| name == FILE_NAME);
                    let (path, bytes) = (entry.path.join(FILE_NAME), postcard::to_stdvec(&log)?);
                    self.cache.grow(storage::write_sealed(&path, &bytes));
                }
                log
            }
        };
        Ok(locked(&self.log).insert(Arc::new(log)).clone())
    }
}
