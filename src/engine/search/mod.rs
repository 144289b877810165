//! Ranked search over the visible files.
//!
//! The index ranks whole files. The best of them are then read again and ranked passage by
//! passage. Every statistic comes from the files as they are now, so an index that was brought
//! up to date answers exactly as a fresh one does.

pub mod blocks;
mod build;
mod citations;
mod corpus;
pub mod document;
mod evidence;
mod frames;
mod hits;
mod holders;
mod index;
mod manifest;
pub mod marks;
pub mod mentions;
mod outline;
pub mod passages;
mod plan;
mod quotes;
pub(super) mod rank;
mod rewritten;
mod role;
mod shard;
mod similar;
mod store;
pub mod task;
mod weights;
pub mod words;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use citations::Citation;
pub use hits::Hit;
pub use holders::Holder;
pub use quotes::Quote;
pub use role::{Role, is_prose};
pub use shard::Damaged;
pub(super) use store::IndexStore;

use super::view::{Skipped, View};
use super::{Clock, Scopes};
use crate::sync::locked;
use corpus::Corpus;
use index::Index;
use store::Discard;
use task::Task;

/// Ranking by passage reorders files, so it is given more than were asked for.
const EXTRA_CANDIDATES: usize = 20;

/// Search within one snapshot.
pub struct Search {
    store: Arc<IndexStore>,
    view: Arc<View>,
    index: Mutex<Option<Arc<Index>>>,
    is_prepared: AtomicBool,
}

impl Search {
    pub(super) fn new(store: Arc<IndexStore>, view: Arc<View>) -> Self {
        Self { store, view, index: Mutex::default(), is_prepared: AtomicBool::new(false) }
    }

    /// Brings the index up to date, unless that is done, and returns what it had to leave out.
    pub fn prepare(&self) -> Skipped {
        let skipped = self.index(Discard::None).skipped().clone();
        self.is_prepared.store(true, Ordering::Relaxed);
        skipped
    }

    /// Whether `prepare` would return at once.
    pub fn is_prepared(&self) -> bool {
        self.is_prepared.load(Ordering::Relaxed)
    }

    /// The matching passages of the best `files` files.
    pub fn find(&self, text: &str, scopes: &Scopes, files: usize) -> Result<Vec<Hit>, Damaged> {
        let task = Task::parse(text);
        let limit = files + EXTRA_CANDIDATES;
        let ranking = self.ask(|corpus| rank::files(corpus, &self.view, &task, scopes, limit))?;
        Ok(hits::best(&self.view, &task, &ranking, files))
    }

    /// The best `limit` short passages, whichever files they are in.
    pub fn passages(&self, text: &str, scopes: &Scopes, limit: usize) -> Result<Vec<Hit>, Damaged> {
        let (task, view) = (Task::parse(text), &self.view);
        let ranking =
            self.ask(|corpus| rank::files(corpus, view, &task, scopes, evidence::FILES))?;
        Ok(evidence::best(view, (&task, text), &ranking, &self.citations(text, scopes), limit))
    }

    /// The places that hold all or most of `text`, word for word.
    pub fn quotes(
        &self,
        text: &str,
        scopes: &Scopes,
        limit: usize,
        clock: &dyn Clock,
    ) -> Result<Vec<Quote>, Damaged> {
        self.ask(|corpus| quotes::quotes(corpus, &self.view, text, scopes, limit, clock))
    }

    /// The files that `text` points to.
    pub fn citations(&self, text: &str, scopes: &Scopes) -> Vec<Citation> {
        citations::citations(self.view.listing(), text, scopes)
    }

    /// The files within `scopes` that may hold `name`, in path order.
    pub fn holders(
        &self,
        name: &str,
        qualifier: Option<&str>,
        scopes: &Scopes,
    ) -> Result<Vec<Holder>, Damaged> {
        self.ask(|corpus| holders::holders(corpus, name, qualifier, scopes))
    }

    /// The source files that seem to define `name`, in path order.
    pub fn definers(&self, name: &str) -> Result<Vec<String>, Damaged> {
        self.ask(|corpus| {
            let files = holders::definers(corpus, name)?.into_iter();
            let sources = files.filter(|&file| corpus.role(file) == Role::Source);
            let mut paths: Vec<String> = sources.map(|file| corpus.path(file).into()).collect();
            paths.sort();
            Ok(paths)
        })
    }

    /// The defined names that are much like `name`, the nearest first.
    pub fn similar_names(&self, name: &str, scopes: &Scopes) -> Result<Vec<String>, Damaged> {
        self.ask(|corpus| similar::names(corpus, &self.view, name, scopes))
    }

    /// The role of each file of the view's listing, in its order. None if it is not indexed.
    pub fn roles(&self) -> Vec<Option<Role>> {
        let index = self.index(Discard::None);
        index.files.iter().map(|record| Some(record.as_ref()?.place()?.role)).collect()
    }

    /// Puts a question to the index. One that proves to be damaged is built again.
    fn ask<T>(&self, question: impl Fn(&Corpus) -> Result<T, Damaged>) -> Result<T, Damaged> {
        let ask = |discard| question(self.index(discard).corpus());
        ask(Discard::None)
            .or_else(|damaged| ask(Discard::Shard(damaged.shard)))
            .or_else(|_| ask(Discard::All))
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
