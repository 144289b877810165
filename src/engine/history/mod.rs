//! The project's git history, with hidden paths left out.
//!
//! What each commit changed is slow to work out and never changes, so it is kept in the cache, even
//! while the commit is not checked out. The view is applied on the way out, each time.

mod commit;
mod lineage;
mod log;
mod moves;
mod rank;
mod store;
mod tracked;
mod versions;
mod visible;

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow, bail};
use gix::{ObjectId, Repository};

pub use lineage::{LineChange, Lineage};
pub use log::Log;
pub use rank::{Match, find};
pub(super) use store::HistoryStore;
pub use visible::{Commit, VisibleLog};

use super::view::View;
use super::{Scopes, repository};
use crate::sync::locked;
use log::LogKey;

/// The history as one snapshot sees it.
pub struct History {
    store: Arc<HistoryStore>,
    view: Arc<View>,
    /// Read once, so that every framework in a query sees the same commit.
    opened: OnceLock<Result<Opened, String>>,
    log: Mutex<Option<Arc<Log>>>,
}

struct Opened {
    repository: gix::ThreadSafeRepository,
    head: Option<ObjectId>,
    key: LogKey,
}

impl History {
    pub(super) fn new(store: Arc<HistoryStore>, view: Arc<View>) -> Self {
        Self { store, view, opened: OnceLock::new(), log: Mutex::default() }
    }

    fn opened(&self) -> Result<&Opened> {
        let open = || -> Result<Opened> {
            if self.view.has_only_shared_paths() {
                bail!("a framework with the network has no history");
            }
            let (top, prefix) = self.view.git_location()?;
            let repository = repository::open(top)
                .map_err(|error| anyhow!("cannot open the git repository: {error}"))?;
            let format = repository.config_snapshot().string("extensions.refStorage");
            if format.is_some_and(|format| format != "files") {
                bail!(
                    "the history cannot be read: this repository keeps its branches in git's reftable \
                     format, which proagent does not support; use `git log` itself"
                );
            }
            let head = repository.head()?.try_peel_to_id()?.map(|id| id.detach());
            let key = LogKey::new(&repository, head, prefix.into())?;
            Ok(Opened { repository: repository.into_sync(), head, key })
        };
        let opened = self.opened.get_or_init(|| open().map_err(|error| format!("{error:#}")));
        opened.as_ref().map_err(|problem| anyhow!("{problem}"))
    }

    fn repository(&self) -> Result<Repository> {
        Ok(self.opened()?.repository.to_thread_local())
    }

    /// The checked-out commit, or none before the first one.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        Ok(self.opened()?.head)
    }

    /// Whether both snapshots have the same commits.
    pub fn is_same_as(&self, earlier: &Self) -> bool {
        let [now, then] = [self, earlier].map(|it| it.opened().ok().map(|opened| &opened.key));
        now == then
    }

    /// The newest commits, as far as they have been read.
    pub fn known(&self) -> Option<Arc<Log>> {
        locked(&self.log).clone()
    }

    /// Reads further back than `known`. Each step is saved, so an interrupted run keeps its work.
    pub fn read_more(&self, known: Option<&Log>) -> Result<Arc<Log>> {
        let key = &self.opened()?.key;
        let log = self.store.read_more(self.view.root(), self.repository()?, key, known)?;
        Ok(locked(&self.log).insert(log).clone())
    }

    /// What a guest may see of `log`, within `scopes`.
    pub fn visible<'a>(&'a self, log: &'a Log, scopes: &'a Scopes) -> VisibleLog<'a> {
        VisibleLog::new(log, self, scopes)
    }
}
