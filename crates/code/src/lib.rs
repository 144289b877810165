//! One open project: what is visible in it, and the index, syntax and history that derive from that.
//!
//! The [`Engine`] outlives a query. It hands each query a [`Snapshot`], which shares with the one
//! before it all that has not changed. Nothing here knows of WebAssembly.

mod disk_check;
pub mod document;
pub mod history;
pub mod outline;
pub mod paths;
pub mod search;
pub mod syntax;
mod word_bounds;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use disk_check::DiskChecks;
use history::{History, HistoryStore};
use parking_lot::Mutex;
use proagent_base::progress::Progress;
use proagent_base::storage::Cache;
use proagent_view::{LiveView, Policy, View};
use search::{IndexStore, Search};
use syntax::language::Languages;
use syntax::{Syntax, SyntaxStore};

pub struct Engine {
    root: PathBuf,
    /// None for a host that keeps nothing in memory between queries.
    live_view: Option<Mutex<LiveView>>,
    disk_checks: DiskChecks,
    index: Arc<IndexStore>,
    history: Arc<HistoryStore>,
    syntax: Arc<SyntaxStore>,
}

/// The project as one query sees it. Each part does nothing until it is first asked.
pub struct Snapshot {
    pub view: Arc<View>,
    pub search: Search,
    pub history: History,
    pub syntax: Syntax,
}

/// The time that a caller has for work that may be long.
pub trait Clock: Sync {
    /// Does work that is needed only once, and so does not count against the caller's time.
    fn pause_for(&self, activity: &str, work: &mut dyn FnMut());

    /// Whether the caller's time is up. What is returned after that may be incomplete.
    fn is_up(&self) -> bool;
}

impl Engine {
    /// `root` is canonical. An engine that `keeps_warm` holds what it has read, and watches it.
    pub fn new(root: &Path, cache: &Cache, progress: &Progress, keeps_warm: bool) -> Self {
        Self {
            root: root.into(),
            live_view: keeps_warm.then(Mutex::default),
            disk_checks: DiskChecks::default(),
            index: Arc::new(IndexStore::new(cache.clone(), progress.clone(), keeps_warm)),
            history: Arc::new(HistoryStore::new(cache.clone(), progress.clone(), keeps_warm)),
            syntax: Arc::new(SyntaxStore::new(cache.clone())),
        }
    }

    /// Whether the cache has an index of the project, however old.
    pub fn has_stored_index(&self) -> bool {
        self.index.has_stored(&self.root)
    }

    /// The project as it is now, with these outside folders and under this policy.
    pub fn snapshot(
        &self,
        outside: &[PathBuf],
        policy: Policy,
        languages: Arc<dyn Languages>,
    ) -> Snapshot {
        let view = match &self.live_view {
            Some(state) => state.lock().refresh(&self.root, outside, &policy),
            None => Arc::new(View::new(&self.root, outside, policy)),
        };
        Snapshot {
            search: Search::new(self.index.clone(), view.clone()),
            history: History::new(self.history.clone(), view.clone()),
            syntax: Syntax::new(self.syntax.clone(), view.clone(), languages),
            view,
        }
    }

    /// `project` with these paths of installed dependencies. Nothing that is read of them is stored.
    pub fn with_dependencies(
        &self,
        project: &Snapshot,
        paths: &[String],
        languages: Arc<dyn Languages>,
    ) -> Snapshot {
        let view = Arc::new(project.view.with_dependencies(paths));
        let syntax = Arc::new(SyntaxStore::new(Cache::unavailable()));
        Snapshot {
            search: project.search.extended_to(view.clone()),
            history: History::new(self.history.clone(), view.clone()),
            syntax: Syntax::new(syntax, view.clone(), languages),
            view,
        }
    }
}

#[cfg(test)]
mod tests {
    use proagent_view::Scopes;

    use super::*;

    struct NoLanguages;

    impl Languages for NoLanguages {
        fn fingerprint(&self) -> String {
            String::new()
        }

        fn catalogue(&self, _: &View) -> syntax::language::Catalogue {
            Default::default()
        }
    }

    fn snapshot_of(engine: &Engine) -> Snapshot {
        engine.snapshot(&[], Policy::default(), Arc::new(NoLanguages))
    }

    fn git(root: &Path, line: &str) {
        let mut command = std::process::Command::new("git");
        assert!(command.current_dir(root).args(line.split(' ')).output().unwrap().status.success());
    }

    /// An engine that keeps warm, on a repository whose files have settled.
    fn project() -> (tempfile::TempDir, PathBuf, Engine) {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        std::fs::create_dir(root.join("src")).unwrap();
        for (path, text) in [(".gitignore", "*.log"), ("src/a.txt", "walrus"), ("src/b.log", "")] {
            std::fs::write(root.join(path), text).unwrap();
        }
        git(&root, "init");
        git(&root, "add .");
        std::thread::sleep(std::time::Duration::from_millis(60));
        let engine = Engine::new(&root, &Cache::unavailable(), &Progress::default(), true);
        (folder, root, engine)
    }

    #[test]
    fn a_new_git_index_changes_the_view_only_if_it_tracks_other_paths() {
        let (_folder, root, engine) = project();
        let listing = || snapshot_of(&engine).view.listing().clone();
        let first = listing();
        git(&root, "update-index --chmod=+x src/a.txt");
        assert!(Arc::ptr_eq(&listing(), &first));
        git(&root, "add --force src/b.log");
        assert!(listing().position("src/b.log").is_some());
    }

    #[test]
    fn a_folder_that_is_away_while_it_is_indexed_is_found_when_it_is_back() {
        let (_folder, root, engine) = project();
        let found = |snapshot: &Snapshot| {
            snapshot.search.hits("walrus", &Scopes::default(), search::Selection::Files(9)).unwrap()
        };
        let snapshot = snapshot_of(&engine);
        snapshot.view.listing();
        std::fs::rename(root.join("src"), root.join("away")).unwrap();
        assert!(found(&snapshot).is_empty());
        std::fs::rename(root.join("away"), root.join("src")).unwrap();
        assert_eq!(found(&snapshot_of(&engine)).len(), 1);
    }
}
