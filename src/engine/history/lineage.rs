//! Follows some lines of a file back through the commits that changed them.
//!
//! Old versions are read only to compare them. None of their text leaves this module, since it may
//! hold secrets that were removed later.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use gix::bstr::{BStr, BString, ByteSlice};
use gix::{ObjectId, Repository};
use indexmap::IndexMap;

use super::log::{MAX_COMMITS, OBJECT_CACHE_BYTES};
use super::tracked::{Step, Tracked};
use super::versions::{Origin, Version, Versions};
use super::{Commit, History, commit, moves};
use crate::engine::Clock;
use crate::engine::paths::extension;

const MAX_CHANGES: usize = 1000;

/// The most files of one commit that are searched for lines that it moved.
const MAX_MOVE_SOURCES: usize = 100;

/// The fields are those of `lineage` in the WIT package.
#[derive(Default)]
pub struct Lineage {
    pub changes: Vec<LineChange>,
    pub uncommitted: Vec<u32>,
    pub cut_short: Option<String>,
}

/// The fields are those of `change` in the WIT package.
pub struct LineChange {
    pub commit: Commit,
    pub added: u32,
    pub removed: u32,
    pub surviving: Vec<u32>,
}

/// What the walk needs of a commit.
#[derive(Clone)]
struct Node {
    id: ObjectId,
    time: i64,
    tree: ObjectId,
    parents: Vec<ObjectId>,
}

struct Walk<'a> {
    history: &'a History,
    repository: &'a Repository,
    /// Leads from the top of the work tree to the project root.
    prefix: &'a [u8],
    versions: Versions<'a>,
    /// The lines that are still to be followed, by their commit's time and id and their file's path.
    waiting: BTreeMap<(i64, ObjectId, BString), (Node, Version, Tracked)>,
    changes: IndexMap<ObjectId, LineChange>,
    cut_short: Option<String>,
}

impl History {
    /// The history of the lines `first` to `last` of the visible file at `path`, which holds `text`.
    pub fn trace(
        &self,
        path: &str,
        text: &str,
        [first, last]: [u32; 2],
        clock: &dyn Clock,
    ) -> Result<Lineage> {
        let _span = tracing::debug_span!("trace_lines").entered();
        let count = text.lines().count() as u32;
        if first == 0 || first > last.min(count) {
            bail!("lines {first} to {last} are not in the file, which has {count}");
        } else if path.starts_with('/') {
            bail!("a folder outside the project has no history here");
        }
        let (mut repository, today) = (self.repository()?, Tracked::new(first, last.min(count)));
        repository.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
        self.check_not_nested(path)?;
        let mut walk = Walk {
            history: self,
            repository: &repository,
            prefix: self.view.git_location()?.1,
            versions: Versions::new(&repository),
            waiting: BTreeMap::new(),
            changes: IndexMap::new(),
            cut_short: None,
        };
        let uncommitted = walk.start(path, text, &today)?;
        walk.run(clock);
        let changes = walk.changes.into_values().collect();
        Ok(Lineage { changes, uncommitted, cut_short: walk.cut_short })
    }

    /// A submodule's file is in none of the project's commits, and would pass for a new one.
    fn check_not_nested(&self, path: &str) -> Result<()> {
        for (end, _) in path.match_indices('/') {
            if crate::engine::repository::is_work_tree(&self.view.root().join(&path[..end])) {
                bail!("`{}` is a repository of its own; ask from inside it", &path[..end]);
            }
        }
        Ok(())
    }
}

impl Walk<'_> {
    fn node(&self, id: ObjectId) -> Result<Node> {
        let commit = self.repository.find_commit(id)?;
        let (time, tree) = (commit.time().map_or(0, |it| it.seconds), commit.tree_id()?.detach());
        Ok(Node { id, time, tree, parents: commit.parent_ids().map(|it| it.detach()).collect() })
    }

    /// Goes from the file on disk to the checked-out commit, and returns the lines that differ.
    fn start(&mut self, path: &str, text: &str, today: &Tracked) -> Result<Vec<u32>> {
        let path = BString::from([self.prefix, path.as_bytes()].concat());
        if let Some(head) = self.history.head()? {
            let head = self.node(head)?;
            let committed = self.versions.at(head.tree, path.as_bstr())?;
            if let Some(version) = committed.or_else(|| self.renamed_since(&head, &path, text)) {
                let step = today.step_back(&self.versions.text(version.blob)?, text);
                self.enqueue(head, version, step.before);
                return Ok(step.written);
            }
        }
        Ok(today.step_back("", text).written)
    }

    /// The committed file that the one on disk was renamed from, if that is visible.
    fn renamed_since(&self, head: &Node, path: &BString, text: &str) -> Option<Version> {
        let is_gone = |path: &BStr| {
            let inside = path.strip_prefix(self.prefix).and_then(|it| it.to_str().ok());
            inside.is_some_and(|it| self.history.view.root().join(it).symlink_metadata().is_err())
        };
        match self.versions.before_uncommitted_rename(head.tree, path.as_bstr(), text, is_gone) {
            Ok(Origin::Renamed(earlier)) if self.shown_path(&earlier).is_some() => Some(earlier),
            _ => None,
        }
    }

    fn enqueue(&mut self, node: Node, version: Version, lines: Tracked) {
        if !lines.ranges.is_empty() {
            let key = (node.time, node.id, version.path.clone());
            self.waiting.entry(key).or_insert((node, version, Tracked::default())).2.merge(lines);
        }
    }

    /// Visits the newest commit that has lines waiting, until none has.
    fn run(&mut self, clock: &dyn Clock) {
        let mut visits = 0;
        while let Some((_, (node, version, lines))) = self.waiting.pop_last() {
            visits += 1;
            let problem = if visits > MAX_COMMITS || clock.is_up() {
                Some(format!("only the newest {} commits were read", visits - 1))
            } else if self.changes.len() == MAX_CHANGES {
                Some(format!("only the newest {MAX_CHANGES} changes are followed"))
            } else {
                let visited = self.visit(&node, &version, lines);
                visited.err().map(|it| {
                    format!("an older version cannot be read, as in a partial clone: {it}")
                })
            };
            if problem.is_some() {
                self.cut_short = problem;
                return;
            }
        }
    }

    /// Hands the lines on to the commit's parents, and records what it did to them.
    fn visit(&mut self, node: &Node, version: &Version, mut lines: Tracked) -> Result<()> {
        let mut parents = Vec::new();
        for &id in &node.parents {
            if !self.repository.has_object(id) {
                self.cut_short = Some("the clone is shallow, so the oldest change may stand for earlier ones; `git fetch --unshallow` gets them".into());
                continue;
            }
            let parent = self.node(id)?;
            let earlier = self.versions.at(parent.tree, version.path.as_bstr())?;
            if earlier.as_ref() == Some(version) {
                self.enqueue(parent, version.clone(), lines);
                return Ok(());
            }
            parents.push((parent, earlier));
        }

        let text = self.versions.text(version.blob)?;
        let only_parent =
            parents.first().filter(|_| node.parents.len() == 1).map(|it| it.0.clone());
        let earlier_problem = self.cut_short.clone();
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
            self.cut_short = earlier_problem;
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
                self.cut_short = Some(cause.into());
            }
            Origin::Rewritten(earlier) => {
                let (id, path) = (node.id.to_hex_with_len(10), self.shown_path(&earlier));
                let say = |path| {
                    format!(
                        "{id} also removed `{path}`, of which this may be a rewrite; `git log -- PATH` goes on from there"
                    )
                };
                self.cut_short = path.map(say).or(self.cut_short.take());
            }
        }
        Ok(None)
    }

    /// The visible file of the same type that a commit took some `lines` of `version` from, which
    /// holds `text`. That may be the same file. One that cannot be read is passed over.
    fn moved_from(
        &self,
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
        changed.into_iter().filter(is_alike).take(MAX_MOVE_SOURCES).find_map(|(earlier, now)| {
            let before = self.versions.text(earlier.blob).ok()?;
            let after = now.map_or(Ok(String::new()), |it| self.versions.text(it)).ok()?;
            Some((earlier, moves::step_back(lines, text, &before, &after)?))
        })
    }

    fn shown_path(&self, version: &Version) -> Option<String> {
        let path = version.path.strip_prefix(self.prefix)?.to_str().ok()?;
        self.history.view.hides(path).is_none().then(|| path.into())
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
