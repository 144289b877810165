//! The project's git history, with hidden paths left out.
//!
//! What each commit changed is slow to work out and never changes, so it is kept in the cache, even
//! while the commit is not checked out. The view is applied on the way out, each time.

mod commit;
pub mod diff;
mod gaps;
mod lineage;
mod log;
mod moves;
mod nodes;
mod rank;
mod record;
mod store;
mod tracked;
mod versions;
mod visible;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use gix::{ObjectId, Repository};
pub use lineage::{LineChange, Lineage};
pub use log::Log;
use log::LogKey;
use parking_lot::Mutex;
use proagent_view::{Scopes, View, repository};
pub use rank::{Match, find};
pub(super) use store::HistoryStore;
pub use visible::{Commit, VisibleLog};

/// The history as one snapshot sees it.
pub struct History {
    store: Arc<HistoryStore>,
    view: Arc<View>,
    /// Read once, so that every framework in a query sees the same commit.
    opened: OnceLock<Result<Opened, String>>,
    log: Mutex<Option<Arc<Log>>>,
}

/// The error for what has no history to give. Any other error means that one could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoHistory(String);

struct Opened {
    repository: gix::ThreadSafeRepository,
    head: Option<ObjectId>,
    key: LogKey,
}

impl History {
    pub(super) fn new(store: Arc<HistoryStore>, view: Arc<View>) -> Self {
        Self { store, view, opened: OnceLock::new(), log: Mutex::default() }
    }

    fn check_allowed(&self) -> Result<(), NoHistory> {
        if self.view.has_only_shared_paths() {
            return Err(NoHistory("a framework with the network has no history".into()));
        }
        Ok(())
    }

    /// The top of the work tree, and what leads from there to the project root.
    fn location(&self) -> Result<(&Path, &[u8]), NoHistory> {
        self.check_allowed()?;
        self.view.git_location().map_err(|error| NoHistory(error.to_string()))
    }

    fn opened(&self) -> Result<&Opened> {
        let (top, prefix) = self.location()?;
        let open = || -> Result<Opened> {
            let (repository, head) = open(top)?;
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
        self.log.lock().clone()
    }

    /// Reads further back than `known`. Each step is saved, so an interrupted run keeps its work.
    pub fn read_more(&self, known: Option<&Log>) -> Result<Arc<Log>> {
        let key = &self.opened()?.key;
        let log = self.store.read_more(self.view.root(), self.repository()?, key, known)?;
        Ok(self.log.lock().insert(log).clone())
    }

    /// What a guest may see of `log`, within `scopes`.
    pub fn visible<'a>(&'a self, log: &'a Log, scopes: &'a Scopes) -> VisibleLog<'a> {
        VisibleLog::new(log, self, scopes)
    }
}

/// The repository of the work tree at `top`, and its checked-out commit.
fn open(top: &Path) -> Result<(Repository, Option<ObjectId>)> {
    let repository = repository::open(top)
        .map_err(|error| anyhow!("cannot open the git repository: {error}"))?;
    let head = repository::head(&repository)
        .map_err(|error| anyhow!("cannot tell which commit is checked out: {error:#}"))?;
    Ok((repository, head))
}
