//! Ranked search over the visible files.
//!
//! The index ranks whole files. The best of them are then read again and ranked passage by
//! passage. Every statistic comes from the files as they are now, so an index that was brought
//! up to date answers exactly as a fresh one does.

mod build;
mod document;
mod hits;
mod manifest;
pub(super) mod mentions;
mod outline;
mod passages;
mod plan;
pub(super) mod rank;
mod role;
mod shard;
mod snapshot;
pub(super) mod task;
mod update;
mod weights;
pub(super) mod words;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};

pub use hits::Hit;

use super::Scopes;
use super::view::{Skipped, View};
use crate::progress::Progress;
use crate::storage::Cache;
use crate::sync::locked;
use snapshot::Snapshot;
use task::Task;
use update::Start;

pub struct Index {
    cache: Cache,
    progress: Progress,
    snapshot: Mutex<Option<Arc<Snapshot>>>,
}

impl Index {
    pub fn new(cache: Cache, progress: Progress) -> Self {
        Self { cache, progress, snapshot: Mutex::default() }
    }

    /// Brings the index up to date, unless that is done, and returns what it had to leave out.
    pub fn prepare(&self, view: &View) -> Result<Skipped> {
        Ok(self.snapshot(view, Start::Stored)?.skipped(&view.listing().files))
    }

    /// Takes over the open index of an earlier view with the same files. It never waits.
    pub fn adopt(&self, earlier: &Self) {
        if let (Ok(mut own), Ok(theirs)) = (self.snapshot.try_lock(), earlier.snapshot.try_lock())
            && own.is_none()
        {
            own.clone_from(&theirs);
        }
    }

    /// The matching passages of the best `files` files.
    pub fn find(&self, view: &View, text: &str, scopes: &Scopes, files: usize) -> Result<Vec<Hit>> {
        let task = Task::parse(text);
        let rank = |start| {
            let snapshot = self.snapshot(view, start)?;
            // tantivy trusts its files, and may panic on damage that leaves their times alone.
            catch_unwind(AssertUnwindSafe(|| rank::files(&snapshot, view, &task, scopes, files)))
                .unwrap_or_else(|_| Err(anyhow!("the index is damaged")))
        };
        let ranking = rank(Start::Stored).or_else(|_| rank(Start::Afresh))?;
        Ok(hits::best(view, &task, &ranking, files))
    }

    fn snapshot(&self, view: &View, start: Start) -> Result<Arc<Snapshot>> {
        let mut snapshot = locked(&self.snapshot);
        if let Some(snapshot) = snapshot.as_ref().filter(|_| start == Start::Stored) {
            return Ok(snapshot.clone());
        }
        let updated = update::update(view, &self.cache, &self.progress, start)?;
        Ok(snapshot.insert(Arc::new(updated)).clone())
    }
}
