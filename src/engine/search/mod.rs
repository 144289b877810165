//! Ranked search over the visible files.
//!
//! The index ranks whole files. The best of them are then read again and ranked passage by
//! passage. Every statistic comes from the files as they are now, so an index that was brought
//! up to date answers exactly as a fresh one does.

mod build;
mod corpus;
pub mod document;
mod hits;
mod index;
mod manifest;
pub mod mentions;
mod outline;
pub mod passages;
mod plan;
pub(super) mod rank;
mod role;
mod shard;
mod store;
pub mod task;
mod weights;
pub mod words;

use std::sync::{Arc, Mutex};

pub use hits::Hit;
pub use shard::Damaged;
pub(super) use store::IndexStore;

use super::Scopes;
use super::view::{Skipped, View};
use crate::sync::locked;
use index::Index;
use store::Discard;
use task::Task;

/// Search within one snapshot.
pub struct Search {
    store: Arc<IndexStore>,
    view: Arc<View>,
    index: Mutex<Option<Arc<Index>>>,
}

impl Search {
    pub(super) fn new(store: Arc<IndexStore>, view: Arc<View>) -> Self {
        Self { store, view, index: Mutex::default() }
    }

    /// Brings the index up to date, unless that is done, and returns what it had to leave out.
    pub fn prepare(&self) -> Skipped {
        self.index(Discard::None).skipped().clone()
    }

    /// The matching passages of the best `files` files.
    pub fn find(&self, text: &str, scopes: &Scopes, files: usize) -> Result<Vec<Hit>, Damaged> {
        let task = Task::parse(text);
        let rank =
            |discard| rank::files(self.index(discard).corpus(), &self.view, &task, scopes, files);
        let ranking = rank(Discard::None)
            .or_else(|damaged| rank(Discard::Shard(damaged.shard)))
            .or_else(|_| rank(Discard::All))?;
        Ok(hits::best(&self.view, &task, &ranking, files))
    }

    fn index(&self, discard: Discard) -> Arc<Index> {
        let mut index = locked(&self.index);
        if discard != Discard::None {
            tracing::debug!("the index is damaged, and is built again");
            *index = None;
        }
        index.get_or_insert_with(|| self.store.index(&self.view, discard)).clone()
    }
}
