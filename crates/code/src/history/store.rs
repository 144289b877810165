//! Keeps what is known of a project's commits, in the cache and in a long-lived host's memory.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gix::Repository;
use parking_lot::Mutex;
use proagent_base::progress::Progress;
use proagent_base::storage::{self, Cache, CacheEntry};

use super::log::{Log, LogKey};
use super::nodes::Nodes;

/// The log of the commit that was last asked about. The names carry a hash of the code that decides
/// what the files hold.
const LOG_FILE: &str = concat!("log-", env!("INDEX_FORMAT"));

/// The commits that earlier logs had and that one lacks, as after a bisect or on another branch.
/// It is a file of its own, so that only a change of commit pays for reading it.
const OTHERS_FILE: &str = concat!("others-", env!("INDEX_FORMAT"));

pub struct HistoryStore {
    cache: Cache,
    progress: Progress,
    /// None for a host that keeps nothing in memory.
    latest: Option<Mutex<Option<Arc<Log>>>>,
    /// With the state of the repository in which they were read, since a commit can be replaced.
    nodes: Mutex<Option<(LogKey, Nodes)>>,
}

impl HistoryStore {
    pub fn new(cache: Cache, progress: Progress, keeps_warm: bool) -> Self {
        Self { cache, progress, latest: keeps_warm.then(Mutex::default), nodes: Mutex::default() }
    }

    /// The commits that earlier walks have read. A walk gives them back with `keep_nodes`.
    pub(super) fn take_nodes(&self, key: &LogKey) -> Nodes {
        self.nodes.lock().take().filter(|it| it.0 == *key).map(|it| it.1).unwrap_or_default()
    }

    pub(super) fn keep_nodes(&self, key: &LogKey, nodes: Nodes) {
        *self.nodes.lock() = Some((key.clone(), nodes));
    }

    /// A log from `key` that goes further back than `known`.
    pub(super) fn read_more(
        &self,
        root: &Path,
        repository: Repository,
        key: &LogKey,
        known: Option<&Log>,
    ) -> Result<Arc<Log>> {
        let _span = tracing::debug_span!("read_history").entered();
        let suffices = |log: &Log| log.key == *key && known.is_none_or(|it| log.is_ahead_of(it));
        let in_memory = self.latest.as_ref().and_then(|latest| latest.lock().clone());
        if let Some(log) = in_memory.as_ref().filter(|log| suffices(log)) {
            return Ok(log.clone());
        }

        let _step = self.progress.begin("reading the history");
        let entry = self.cache.project_entry(root, "history");
        let lock = entry.as_ref().and_then(CacheEntry::lock);
        let read = |name: &str| {
            let bytes = storage::read_checksummed(&entry.as_ref()?.path.join(name))?;
            postcard::from_bytes::<Log>(&bytes).ok().filter(Log::is_valid)
        };
        let log = match read(LOG_FILE) {
            Some(stored) if suffices(&stored) => stored,
            stored => {
                let others = read(OTHERS_FILE);
                let earlier = [known.or(in_memory.as_deref()), stored.as_ref(), others.as_ref()];
                let earlier: Vec<&Log> = earlier.into_iter().flatten().collect();
                let log = Log::read(repository, key, &earlier)?;
                if let Some(entry) = entry.as_ref().filter(|_| lock.is_some()) {
                    self.save(entry, &log, &log.commits_only_in(&earlier))?;
                }
                log
            }
        };
        let log = Arc::new(log);
        if let Some(latest) = &self.latest {
            *latest.lock() = Some(log.clone());
        }
        Ok(log)
    }

    fn save(&self, entry: &CacheEntry, log: &Log, others: &Log) -> Result<()> {
        entry.remove_except(|name| name == LOG_FILE || name == OTHERS_FILE);
        for (name, log) in [(OTHERS_FILE, others), (LOG_FILE, log)] {
            let bytes = postcard::to_stdvec(log)?;
            self.cache.record_write(storage::write_checksummed(&entry.path.join(name), &bytes));
        }
        Ok(())
    }
}
