//! Follows some lines of a file back through the commits that changed them.
//!
//! Old versions are read only to compare them. None of their text leaves this module, since it may
//! hold secrets that were removed later. Where one cannot be read, as in a partial clone, the walk
//! goes on with the commits that changed the file at all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Error, Result, bail, ensure};
use gix::bstr::{BStr, BString, ByteSlice};
use gix::{ObjectId, Repository};
use indexmap::{IndexMap, IndexSet};
use proagent_view::repository::is_work_tree;
use proagent_view::{View, join};

use super::log::{MAX_COMMITS, OBJECT_CACHE_BYTES};
use super::nodes::{Node, Nodes};
use super::tracked::{Step, Tracked};
use super::versions::{Origin, OutOfTime, TooLarge, Version, Versions};
use super::{Commit, History, NoHistory, commit, gaps, moves};
use crate::Clock;
use crate::paths::extension;

const MAX_CHANGES: usize = 1000;

/// The most files of one commit that are searched for lines that it moved.
const MAX_MOVE_SOURCES: usize = 100;

/// The first three fields are those of `lineage` in the WIT package.
pub struct Lineage {
    pub changes: Vec<LineChange>,
    pub uncommitted: Vec<u32>,
    pub cut_short: Option<String>,
    /// The folder of the repository that the commits are in, if that is not the project's.
    pub nested: Option<String>,
}

/// The fields are those of `change` in the WIT package. One that adds and removes nothing changed
/// the file, in lines that are not known.
pub struct LineChange {
    pub commit: Commit,
    pub added: u32,
    pub removed: u32,
    pub surviving: Vec<u32>,
}

/// Orders the versions that are still to be visited: by their commit's time and id, and their path.
type Key = (i64, ObjectId, BString);

/// The commit's parents, each with its version of the same path.
type Parents = Vec<(Node, Option<Version>)>;

struct Walk<'a> {
    view: &'a View,
    repository: &'a Repository,
    clock: &'a dyn Clock,
    /// Leads from the top of the work tree to the project root.
    prefix: &'a [u8],
    /// Leads from the project root to the top of the work tree, if that is inside the project.
    folder: &'a str,
    versions: Versions<'a>,
    nodes: Nodes,
    /// The lines that are still to be followed.
    waiting: BTreeMap<Key, (Node, Version, Tracked)>,
    /// The files that are still to be followed as a whole, and the first error that led to that.
    waiting_files: BTreeMap<Key, (Node, Version)>,
    unread: Option<Error>,
    visits: usize,
    changes: IndexMap<ObjectId, LineChange>,
    /// Each reason why the history is not complete.
    gaps: IndexSet<String>,
}

impl History {
    /// The history of the lines `first` to `last` of the visible file at `path`, which holds `text`.
    /// Once the time is up, the commits found so far are returned.
    pub fn trace(
        &self,
        path: &str,
        text: &str,
        [first, last]: [u32; 2],
        clock: &dyn Clock,
    ) -> Result<Lineage> {
        let _span = tracing::debug_span!("trace_lines").entered();
        self.check_allowed()?;
        let count = text.lines().count() as u32;
        if first == 0 || first > last.min(count) {
            bail!(NoHistory(format!(
                "lines {first} to {last} are not in the file, which has {count}"
            )));
        } else if path.starts_with('/') {
            bail!(NoHistory("a folder outside the project has no history here".into()));
        }
        let nested = self.nested_repository(path)?;
        let ((mut repository, head), prefix, path) = match nested {
            Some(folder) => {
                (super::open(&self.view.root().join(folder))?, &[][..], &path[folder.len() + 1..])
            }
            None => ((self.repository()?, self.head()?), self.location()?.1, path),
        };
        repository.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
        let key = if nested.is_none() { Some(&self.opened()?.key) } else { None };
        let mut walk = Walk {
            view: &self.view,
            repository: &repository,
            clock,
            prefix,
            folder: nested.unwrap_or_default(),
            versions: Versions::new(&repository, clock),
            nodes: key.map(|key| self.store.take_nodes(key)).unwrap_or_default(),
            waiting: BTreeMap::new(),
            waiting_files: BTreeMap::new(),
            unread: None,
            visits: 0,
            changes: IndexMap::new(),
            gaps: IndexSet::new(),
        };
        let uncommitted = walk.start(head, path, text, &Tracked::new(first, last.min(count)))?;
        let outcome = walk.run();
        let cut_short = walk.explain(outcome.err())?;
        if let Some(key) = key {
            self.store.keep_nodes(key, walk.nodes);
        }
        let changes = walk.changes.into_values().collect();
        Ok(Lineage { changes, uncommitted, cut_short, nested: nested.map(String::from) })
    }

    /// The innermost folder on the way to `path` that is a repository, such as a submodule.
    fn nested_repository<'a>(&self, path: &'a str) -> Result<Option<&'a str>, NoHistory> {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        match folders.find(|folder| is_work_tree(&self.view.root().join(folder))) {
            Some(folder) if !self.view.root().join(folder).join(".git").exists() => {
                Err(NoHistory(format!("`{folder}` is a repository of its own, and not git's")))
            }
            found => Ok(found),
        }
    }
}

impl Walk<'_> {
    /// Goes from the file on disk to the checked-out commit, and returns the lines that differ.
    fn start(
        &mut self,
        head: Option<ObjectId>,
        path: &str,
        text: &str,
        today: &Tracked,
    ) -> Result<Vec<u32>> {
        let path = BString::from([self.prefix, path.as_bytes()].concat());
        if let Some(head) = head {
            let head = self.nodes.get(self.repository, head)?;
            let committed = self.versions.at(head.tree, path.as_bstr())?;
            if let Some(version) = committed.or_else(|| self.renamed_since(&head, &path, text)) {
                match self.versions.text(version.blob) {
                    Ok(committed) => {
                        let step = today.step_back(&committed, text);
                        self.enqueue(head, version, step.before);
                        return Ok(step.written);
                    }
                    Err(error) => {
                        self.unread = Some(error);
                        self.enqueue_file(head, version);
                        return Ok(Vec::new());
                    }
                }
            }
        }
        Ok(today.step_back("", text).written)
    }

    /// The committed file that the one on disk was renamed from, if that is visible.
    fn renamed_since(&mut self, head: &Node, path: &BString, text: &str) -> Option<Version> {
        let is_gone = |path: &BStr| {
            let inside = self.project_path(path);
            inside.is_some_and(|it| self.view.root().join(it).symlink_metadata().is_err())
        };
        match self.versions.before_uncommitted_rename(head.tree, path.as_bstr(), text, is_gone) {
            Ok(Origin::Renamed(earlier)) if self.shown_path(&earlier).is_some() => Some(earlier),
            Ok(_) => None,
            Err(error) => {
                self.gaps.insert(format!("whether the file was renamed is not known: {error}"));
                None
            }
        }
    }

    fn enqueue(&mut self, node: Node, version: Version, lines: Tracked) {
        if !lines.ranges.is_empty() {
            let key = (node.time, node.id, version.path.clone());
            self.waiting.entry(key).or_insert((node, version, Tracked::default())).2.merge(lines);
        }
    }

    fn enqueue_file(&mut self, node: Node, version: Version) {
        self.waiting_files.insert((node.time, node.id, version.path.clone()), (node, version));
    }

    /// Visits the newest commit that has something waiting, until none has or a limit is met.
    fn run(&mut self) -> Result<()> {
        while let Some((_, (node, version, lines))) = self.waiting.pop_last() {
            if !self.may_go_on()? {
                return Ok(());
            }
            match self.visit(&node, &version, lines) {
                Ok(()) => {}
                Err(error) if error.is::<OutOfTime>() => return Err(error),
                Err(error) => {
                    self.unread.get_or_insert(error);
                    self.enqueue_file(node, version);
                }
            }
        }
        while let Some((_, (node, version))) = self.waiting_files.pop_last() {
            if !self.may_go_on()? {
                break;
            }
            self.visit_file(&node, &version)?;
        }
        Ok(())
    }

    fn may_go_on(&mut self) -> Result<bool> {
        ensure!(!self.clock.is_up(), OutOfTime);
        self.visits += 1;
        let limit = if self.visits > MAX_COMMITS {
            format!("only the newest {MAX_COMMITS} commits were read")
        } else if self.changes.len() == MAX_CHANGES {
            format!("only the newest {MAX_CHANGES} changes are followed")
        } else {
            return Ok(true);
        };
        self.gaps.insert(limit);
        Ok(false)
    }

    /// Says why the history is not complete, if it is not, given the error that `ended` the walk.
    /// It fails if the repository is too damaged to give any commit.
    fn explain(&mut self, ended: Option<Error>) -> Result<Option<String>> {
        let is_partial = gaps::is_partial(self.repository);
        let damaged =
            |error: &Error| format!("the repository is damaged ({error}); `git fsck` says where");
        let unsure = self.changes.values().filter(|it| it.added + it.removed == 0).count();
        if let Some(error) = self.unread.as_ref().filter(|_| unsure > 0) {
            let effect = format!(
                "for {unsure} of these commits it is known only that they changed the file, perhaps \
                 in other lines"
            );
            self.gaps.insert(if error.is::<TooLarge>() {
                format!("{error}, so {effect}")
            } else if is_partial {
                format!("{}, so {effect}; {}", gaps::NO_OLD_FILES, gaps::GET_OLD_FILES)
            } else {
                format!("{}; {effect}", damaged(error))
            });
            self.changes.sort_by_key(|_, change| Reverse(change.commit.time));
        }
        // A walk that lost its lines is never complete, even if it found no commit after that.
        if let Some(error) = ended.or(self.unread.take().filter(|_| unsure == 0)) {
            if error.is::<OutOfTime>() || error.is::<TooLarge>() {
                self.gaps.insert(error.to_string());
            } else if is_partial {
                self.gaps.insert(gaps::NO_OLD_TREES.into());
            } else {
                ensure!(!self.changes.is_empty(), damaged(&error));
                self.gaps.insert(damaged(&error));
            }
        }
        let reasons = Vec::from_iter(self.gaps.drain(..));
        Ok((!reasons.is_empty()).then(|| reasons.join(". Also, ")))
    }

    /// The commit's parents, or only the first that has this very version.
    fn parents(&mut self, node: &Node, version: &Version) -> Result<Parents> {
        let mut parents = Vec::new();
        for &id in &node.parents {
            if !self.repository.has_object(id) && gaps::is_shallow_end(self.repository, node.id) {
                self.gaps.insert(gaps::SHALLOW.into());
                continue;
            }
            let parent = self.nodes.get(self.repository, id)?;
            let earlier = self.versions.at(parent.tree, version.path.as_bstr())?;
            if earlier.as_ref() == Some(version) {
                return Ok(vec![(parent, earlier)]);
            }
            parents.push((parent, earlier));
        }
        Ok(parents)
    }

    /// Hands the file on to the commit's parents without reading it, and records if it was changed.
    fn visit_file(&mut self, node: &Node, version: &Version) -> Result<()> {
        let mut is_change = node.parents.len() <= 1;
        for (parent, mut earlier) in self.parents(node, version)? {
            if earlier.is_none() {
                let mut removed = self.versions.removed(parent.tree, node.tree)?.into_iter();
                earlier =
                    removed.find(|it| it.blob == version.blob && self.shown_path(it).is_some());
            }
            if let Some(earlier) = earlier {
                is_change &= earlier.blob != version.blob;
                self.enqueue_file(parent, earlier);
            }
        }
        if is_change {
            self.record(node, version, Step::default())?;
        }
        Ok(())
    }

    /// Hands the lines on to the commit's parents, and records what it did to them.
    fn visit(&mut self, node: &Node, version: &Version, mut lines: Tracked) -> Result<()> {
        let parents = self.parents(node, version)?;
        if let [(parent, Some(earlier))] = &parents[..]
            && earlier == version
        {
            self.enqueue(parent.clone(), version.clone(), lines);
            return Ok(());
        }

        let text = self.versions.text(version.blob)?;
        let only_parent =
            parents.first().filter(|_| node.parents.len() == 1).map(|it| it.0.clone());
        let earlier_gaps = self.gaps.len();
        let mut sources: Vec<(Node, Version, String)> = Vec::new();
        for (parent, earlier) in parents {
            let earlier = match earlier {
                Some(earlier) => Some(earlier),
                None => self.renamed_from(&parent, node, version)?,
            };
            let Some(earlier) = earlier else { continue };
            let earlier_text = self.versions.text(earlier.blob)?;
            let step = lines.step_back(&earlier_text, &text);
            // A merge that took these lines whole from one side has only that side's history.
            if !step.is_change() {
                self.enqueue(parent, earlier, step.before);
                return Ok(());
            }
            sources.push((parent, earlier, earlier_text));
        }

        let mut last_step = lines.step_back("", &text);
        let is_merge = sources.len() > 1;
        for (parent, earlier, earlier_text) in sources {
            last_step = lines.step_back(&earlier_text, &text);
            let written = BTreeSet::from_iter(&last_step.written);
            lines.unchanged.retain(|(_, today)| written.contains(today));
            self.enqueue(parent, earlier, last_step.before.clone());
        }
        if last_step.before.ranges.is_empty()
            && let Some(parent) = only_parent
            && let Some((earlier, step)) = self.moved_from(&parent, node, version, &text, &lines)
        {
            // The history goes on, even if the file as a whole could not be followed.
            self.gaps.truncate(earlier_gaps);
            last_step.written = step.written;
            self.enqueue(parent, earlier, step.before);
        }
        // A merge is a change only where it wrote lines that neither side had.
        if !is_merge || !last_step.written.is_empty() {
            self.record(node, version, last_step)?;
        }
        Ok(())
    }

    /// The file that `version` was renamed from. The history of a hidden file is hidden too.
    fn renamed_from(
        &mut self,
        parent: &Node,
        node: &Node,
        version: &Version,
    ) -> Result<Option<Version>> {
        match self.versions.before_rename(parent.tree, node.tree, version)? {
            Origin::New => {}
            Origin::Renamed(earlier) if self.shown_path(&earlier).is_some() => {
                return Ok(Some(earlier));
            }
            Origin::Renamed(_) => {
                let cause = "the lines came from a file that is hidden, or outside the project";
                self.gaps.insert(cause.into());
            }
            Origin::Rewritten(earlier) => {
                let id = node.id.to_hex_with_len(10);
                let path = self.shown_path(&earlier);
                let say = |path| {
                    format!(
                        "{id} also removed `{path}`, of which this may be a rewrite; `git log -- PATH` goes on from there"
                    )
                };
                self.gaps.extend(path.map(say));
            }
        }
        Ok(None)
    }

    /// The visible file of the same type that a commit took some `lines` of `version` from, which
    /// holds `text`. That may be the same file.
    fn moved_from(
        &mut self,
        parent: &Node,
        node: &Node,
        version: &Version,
        text: &str,
        lines: &Tracked,
    ) -> Option<(Version, Step)> {
        // A move needs a line that still stands, so without one no file need be read.
        if lines.unchanged.is_empty() {
            return None;
        }
        let path = self.shown_path(version)?;
        let is_alike = |(earlier, _): &(Version, _)| {
            self.shown_path(earlier).is_some_and(|it| extension(&it) == extension(&path))
        };
        let changed = self.versions.changed(parent.tree, node.tree).ok()?;
        let mut unread = None;
        for (earlier, now) in changed.into_iter().filter(is_alike).take(MAX_MOVE_SOURCES) {
            if self.clock.is_up() {
                unread = Some(OutOfTime.to_string());
                break;
            }
            let after = now.map_or(Ok(String::new()), |it| self.versions.text(it));
            match after.and_then(|after| Ok((self.versions.text(earlier.blob)?, after))) {
                Ok((before, after)) => {
                    if let Some(step) = moves::step_back(lines, text, &before, &after) {
                        return Some((earlier, step));
                    }
                }
                Err(error) if error.is::<TooLarge>() || !gaps::is_partial(self.repository) => {}
                Err(_) => {
                    let effect = "the lines may have been moved here from another";
                    let cause = gaps::NO_OLD_FILES;
                    let cure = gaps::GET_OLD_FILES;
                    unread = Some(format!("{cause}, so {effect}; {cure}"));
                }
            }
        }
        self.gaps.extend(unread);
        None
    }

    /// Turns a path from the top of the work tree into one from the project root.
    fn project_path(&self, path: &[u8]) -> Option<String> {
        Some(join(self.folder, path.strip_prefix(self.prefix)?.to_str().ok()?))
    }

    fn shown_path(&self, version: &Version) -> Option<String> {
        self.project_path(&version.path).filter(|path| self.view.hides(path).is_none())
    }

    fn record(&mut self, node: &Node, version: &Version, step: Step) -> Result<()> {
        let commit = Commit {
            id: node.id.to_string(),
            time: node.time,
            message: commit::message(&self.repository.find_commit(node.id)?),
            paths: self.shown_path(version).into_iter().collect(),
        };
        let change =
            LineChange { commit, added: step.added, removed: step.removed, surviving: Vec::new() };
        // A commit is met twice where a clock was wrong, and its children seem older than it.
        let surviving = &mut self.changes.entry(node.id).or_insert(change).surviving;
        surviving.extend(step.written);
        surviving.sort_unstable();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicI32, Ordering};

    use proagent_base::progress::Progress;
    use proagent_base::storage::Cache;
    use proagent_view::Policy;

    use super::*;
    use crate::history::HistoryStore;

    /// Its time is up once it has been asked this often.
    struct Countdown(AtomicI32);

    impl Clock for Countdown {
        fn pause_for(&self, _: &str, work: &mut dyn FnMut()) {
            work();
        }

        fn is_up(&self) -> bool {
            self.0.fetch_sub(1, Ordering::Relaxed) <= 0
        }
    }

    #[test]
    fn a_walk_that_runs_out_of_time_gives_the_commits_that_it_has() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let git = |line: &str| {
            let mut git = std::process::Command::new("git");
            git.args(["-c", "user.name=T", "-c", "user.email=t@example.com"]);
            git.env("GIT_CONFIG_GLOBAL", root.join("none")).current_dir(&root);
            assert!(git.args(line.split(' ')).output().unwrap().status.success(), "{line}");
        };
        git("init");
        for text in ["a", "b", "c", "d"] {
            std::fs::write(root.join("file"), text).unwrap();
            git("add file");
            git(&format!("commit -m {text}"));
        }
        let store = HistoryStore::new(Cache::unavailable(), Progress::default(), false);
        let view = View::new(&root, &[], Policy::default());
        let history = History::new(Arc::new(store), Arc::new(view));
        let trace = |steps: i32| {
            let lineage = history.trace("file", "d", [1, 1], &Countdown(steps.into())).unwrap();
            let found = String::from_iter(lineage.changes.into_iter().map(|it| it.commit.message));
            (found, lineage.cut_short)
        };
        assert_eq!(trace(100), ("dcba".into(), None));
        assert_eq!(trace(2), ("dc".into(), Some(OutOfTime.to_string())));
        assert_eq!(trace(0), (String::new(), Some(OutOfTime.to_string())));
    }
}
