//! Ranked search over the visible files.
//!
//! The index ranks whole files. The best of them are then read again and ranked passage by
//! passage. Every statistic comes from the files as they are now, so an index that was brought
//! up to date answers exactly as a fresh one does.

pub(super) mod bm25;
mod build;
pub mod citations;
mod corpus;
pub mod evidence;
mod file_kind;
mod holders;
mod index;
mod manifest;
pub mod marks;
mod plan;
mod quotes;
mod rank;
mod rewritten;
mod shard;
mod similar;
mod store;
pub mod task;
mod terms;
mod weights;
pub mod words;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use citations::Citation;
use evidence::Evidence;
pub use evidence::{Hit, Selection};
pub use file_kind::FileKind;
pub use holders::Holder;
use index::Index;
use parking_lot::Mutex;
use proagent_base::text::decode;
use proagent_view::{MAX_TEXT_BYTES, Scopes, Skipped, View, normalise};
pub use quotes::Quote;
use rayon::prelude::*;
pub use shard::Damaged;
use store::Discard;
pub(super) use store::IndexStore;
use task::Task;

use crate::Clock;

/// Search within one snapshot.
pub struct Search {
    store: Arc<IndexStore>,
    view: Arc<View>,
    /// The view whose index the store keeps. Anything more in `view` is indexed only in memory.
    stored_view: Arc<View>,
    index: Mutex<Option<Arc<Index>>>,
    is_prepared: AtomicBool,
    /// What was read for the last task. One answer often wants both its best passages and its best files.
    latest: Mutex<Option<Arc<(Asked, Evidence)>>>,
}

/// What the index knows of a source file.
pub struct SourceFile<'a> {
    pub path: &'a str,
    pub size: u64,
    /// Hashes of its text, and of the names that it seems to define.
    pub content: [u8; 8],
    pub definitions: u32,
}

/// A task's text and scopes, and how many files are read for it.
type Asked = (String, Scopes, usize);

impl Search {
    pub(super) fn new(store: Arc<IndexStore>, view: Arc<View>) -> Self {
        let (index, is_prepared, latest) = Default::default();
        Self { store, stored_view: view.clone(), view, index, is_prepared, latest }
    }

    /// Search within a view that has more files, of which nothing is to be stored.
    pub(super) fn extended_to(&self, view: Arc<View>) -> Self {
        Self { view, ..Self::new(self.store.clone(), self.view.clone()) }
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

    /// The passages that answer `text` best.
    pub fn hits(
        &self,
        text: &str,
        scopes: &Scopes,
        selection: Selection,
    ) -> Result<Vec<Hit>, Damaged> {
        let asked = (text.to_owned(), scopes.clone(), selection.files_to_read());
        let latest = self.latest.lock().clone().filter(|it| it.0 == asked);
        if let Some(latest) = latest {
            return Ok(latest.1.hits(selection));
        }
        let gather = |index: &Index| {
            let task = Task::parse(text);
            let ranking = rank::files(index.corpus(), &self.view, &task, scopes, asked.2)?;
            Ok(Evidence::gather(index, &self.view, task, ranking, self.citations(text, scopes)))
        };
        let evidence = self.ask(gather)?;
        let hits = evidence.hits(selection);
        *self.latest.lock() = Some(Arc::new((asked, evidence)));
        Ok(hits)
    }

    /// A listed file's text. None if it has gone, or is not text.
    pub fn text(&self, path: &str) -> Option<String> {
        // The index only makes this quicker, so it is not waited for.
        let index = self.index.try_lock().and_then(|it| it.clone());
        match index.filter(|it| it.listing.position(path).is_some()) {
            Some(index) => decode(index.bytes(&self.view, path, MAX_TEXT_BYTES)?),
            None => self.view.text(self.view.find(path)).ok(),
        }
    }

    /// The places that hold all or most of `text`, word for word.
    pub fn quotes(
        &self,
        text: &str,
        scopes: &Scopes,
        limit: usize,
        clock: &dyn Clock,
    ) -> Result<Vec<Quote>, Damaged> {
        self.ask(|index| quotes::quotes(index, &self.view, text, scopes, limit, clock))
    }

    /// The files that `text` points to.
    pub fn citations(&self, text: &str, scopes: &Scopes) -> Vec<Citation> {
        citations::citations(&self.view, text, scopes)
    }

    /// The files within `scopes` that may hold `name`, in path order.
    pub fn holders(
        &self,
        name: &str,
        qualifier: Option<&str>,
        scopes: &Scopes,
    ) -> Result<Vec<Holder>, Damaged> {
        self.ask(|index| holders::holders(index.corpus(), name, qualifier, scopes))
    }

    /// For each of `names`, the files that seem to define it and are of a wanted kind, in path order.
    pub fn definers(
        &self,
        names: &[&str],
        is_wanted: fn(FileKind) -> bool,
    ) -> Result<Vec<Vec<String>>, Damaged> {
        self.ask(|index| {
            let corpus = index.corpus();
            let of_name = |name: &&str| {
                let mut files = Vec::from_iter(holders::definers(corpus, name)?);
                files.retain(|&file| is_wanted(corpus.kind(file)));
                files.sort_unstable();
                Ok(files.into_iter().map(|file| corpus.path(file).into()).collect())
            };
            names.par_iter().map(of_name).collect()
        })
    }

    /// Those of `names` that some file within `scopes` may define. It asks only the part of the index
    /// that has such files, so for a folder it is far quicker than `definers`.
    pub fn keep_defined<T: Sync>(
        &self,
        names: &mut Vec<(&str, T)>,
        scopes: &Scopes,
    ) -> Result<(), Damaged> {
        let are_defined: Vec<bool> = self.ask(|index| {
            let part = index.corpus().shards_within(scopes);
            names.par_iter().map(|(name, _)| holders::is_defined_in(&part, name)).collect()
        })?;
        let mut are_defined = are_defined.into_iter();
        names.retain(|_| are_defined.next() == Some(true));
        Ok(())
    }

    /// The defined names that are much like `name`, the nearest first.
    pub fn similar_names(&self, name: &str, scopes: &Scopes) -> Result<Vec<String>, Damaged> {
        self.ask(|index| similar::names(index, &self.view, name, scopes))
    }

    /// The kind of the file at each path. None if it is not indexed.
    pub fn file_kinds(&self, paths: &[String]) -> Vec<Option<FileKind>> {
        let index = self.index(Discard::None);
        // Paths mostly come in the listing's order.
        let mut next = 0;
        let kind_of = |path: &String| {
            let is_next = index.listing.files.get(next).is_some_and(|it| *it.path == **path);
            let position =
                if is_next { next } else { index.listing.position(&normalise(path)?)? };
            next = position + 1;
            Some(index.files[position].as_ref()?.place()?.kind)
        };
        paths.iter().map(kind_of).collect()
    }

    /// Shows `visit` the source files, in path order.
    pub fn with_sources<T>(&self, visit: impl FnOnce(&[SourceFile]) -> T) -> T {
        let index = self.index(Discard::None);
        let sources = index.listing.files.iter().zip(&index.files).filter_map(|(file, record)| {
            let record = record.as_ref()?;
            let place = record.place().filter(|it| it.kind == FileKind::Source)?;
            Some(SourceFile {
                path: &file.path,
                size: file.meta.size,
                content: record.content,
                definitions: place.definitions,
            })
        });
        visit(&Vec::from_iter(sources))
    }

    /// Puts a question to the index. One that proves to be damaged is built again.
    fn ask<T>(&self, question: impl Fn(&Index) -> Result<T, Damaged>) -> Result<T, Damaged> {
        let ask = |discard| question(&self.index(discard));
        ask(Discard::None)
            .or_else(|damaged| ask(Discard::Shard(damaged.shard)))
            .or_else(|_| ask(Discard::All))
    }

    fn index(&self, discard: Discard) -> Arc<Index> {
        let mut index = self.index.lock();
        if discard != Discard::None {
            tracing::debug!("the index is damaged, and is built again");
            *index = None;
            *self.latest.lock() = None;
        }
        let update = || self.store.extended_index(&self.stored_view, &self.view, discard);
        index.get_or_insert_with(update).clone()
    }
}

#[cfg(test)]
mod tests {
    use proagent_base::progress::Progress;
    use proagent_base::storage::Cache;
    use proagent_view::Policy;

    use super::*;

    fn find(files: &[(String, String)], text: &str, limit: usize) -> Vec<Hit> {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        files.iter().for_each(|(path, text)| std::fs::write(root.join(path), text).unwrap());
        let keeps_warm = false;
        let store = IndexStore::new(Cache::unavailable(), Progress::default(), keeps_warm);
        let search = Search::new(store.into(), View::new(&root, &[], Policy::default()).into());
        search.hits(text, &Scopes::default(), Selection::Files(limit)).unwrap()
    }

    #[test]
    fn each_file_brings_its_five_best_passages_in_a_row() {
        let function = |number| format!("def step{number}():\n    feed(walrus)\n\n");
        let file = |number: usize| (format!("{number}.py"), (0..number).map(function).collect());
        let hits = find(&Vec::from_iter((1..=110).map(file)), "walrus", 100);
        let files: Vec<&[Hit]> = hits.chunk_by(|a, b| a.path == b.path).collect();
        assert_eq!(files.len(), 100);
        assert!(files.is_sorted_by(|a, b| a[0].score >= b[0].score));
        for of_file in files {
            assert_eq!(of_file.len(), 5);
            assert!(of_file.is_sorted_by(|a, b| a.score >= b.score));
        }
    }

    #[test]
    fn a_file_is_found_by_a_constant_an_import_or_its_path() {
        let files = [
            ("a.py", "SEAL = 1\nWALRUS = 2\n"),
            ("b.py", "import walrus\n\nprint(1)\n"),
            ("c.py", "print(1)\n"),
            ("d.md", "# Walrus\nLarge.\n"),
            ("walrus.py", "import os\n\nprint(1)\n"),
        ];
        let mut hits = find(&files.map(|(path, text)| (path.into(), text.into())), "walrus", 10);
        hits.sort_by(|a, b| a.path.cmp(&b.path));
        let found = hits.iter().map(|it| (&*it.path, it.focus, it.defines.as_deref()));
        let expected = [
            ("a.py", 2, Some("WALRUS")),
            ("b.py", 1, None),
            ("d.md", 1, None),
            ("walrus.py", 3, None),
        ];
        assert_eq!(Vec::from_iter(found), expected);
        assert!(hits.iter().all(|it| it.terms == ["walrus"] && it.coverage > 0.7));
    }
}
