//! Finds the visible files that may differ from the checked-out commit. Git's index vouches for
//! most, so few have to be read.

use std::cell::LazyCell;

use anyhow::Result;
use gix::bstr::ByteSlice;
use gix::index::Entry;
use gix::index::entry::{Flags, Mode, stat};
use gix::{ObjectId, Repository};
use proagent_view::repository::{is_work_tree, read_index};
use proagent_view::{Absent, FileMeta, Node, View};
use rustc_hash::FxHashMap;

use super::trees::{TreeChanges, is_plain};
use super::{Comparison, Pair, Side};

impl Comparison<'_> {
    pub(super) fn uncommitted(
        &self,
        head: Option<ObjectId>,
        gaps: &mut Vec<String>,
    ) -> Result<Vec<Pair>> {
        let file = read_index(self.repository.index_path(), self.repository.object_hash());
        let index = Index::new(file.as_ref(), self.prefix);
        // Unless something is staged, the index has the commit's files, and no tree need be read.
        let is_all_committed = head.is_some_and(|head| index.is_same_as(self.repository, head));
        let walked = if is_all_committed { None } else { Some(self.tree_changes(head, None)?) };
        let (mut committed, mut nested): (FxHashMap<&str, ObjectId>, _) = match &walked {
            Some(TreeChanges { files, submodules }) => {
                let sides = files.iter().filter_map(|pair| pair.before.as_ref());
                (sides.filter_map(|it| Some((&*it.path, it.blob?))).collect(), submodules.clone())
            }
            None => (index.files(), index.submodules()),
        };
        let side = |path: &str, blob| Side { path: path.into(), blob };
        // What git ignores is no change, even if the user has let plugins read it.
        let usual_policy = || self.view.policy_sharing(&[String::new()]);
        let usual_view = LazyCell::new(|| View::new(self.view.root(), &[], usual_policy()));
        let mut is_repository: FxHashMap<&str, bool> = FxHashMap::default();

        let mut pairs = Vec::new();
        for file in self.view.listing().files.iter().filter(|it| !it.path.starts_with('/')) {
            let path = &*file.path;
            let before = committed.remove(path);
            if before.is_some() {
                if index.blob_on_disk(path, &file.meta) == before {
                    continue;
                }
            } else if let Some(folder) = folders_above(path).find(|folder| {
                let check = || is_work_tree(&self.view.root().join(folder));
                *is_repository.entry(folder).or_insert_with(check)
            }) {
                nested.push(folder.into());
                continue;
            } else if !index.entries.contains_key(path) && usual_view.hides(path).is_some() {
                continue;
            }
            let before = before.map(|blob| side(path, Some(blob)));
            pairs.push(Pair { before, after: Some(side(path, None)) });
        }
        for (path, blob) in committed {
            let is_gone = match self.view.find(path) {
                Ok(found) => !matches!(found.node, Node::File(_)),
                Err(absent) => matches!(absent, Absent::Missing | Absent::NotAFolder),
            };
            if is_gone && !index.is_left_off_disk(path) {
                pairs.push(Pair { before: Some(side(path, Some(blob))), after: None });
            }
        }
        gaps.extend(self.not_compared(nested));
        Ok(pairs)
    }
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// Git's index, asked by paths from the project root. Without one, every file is read.
struct Index<'a> {
    file: Option<&'a gix::index::File>,
    entries: FxHashMap<&'a str, &'a Entry>,
}

impl<'a> Index<'a> {
    fn new(file: Option<&'a gix::index::File>, prefix: &[u8]) -> Self {
        let mut entries = FxHashMap::default();
        if let Some(file) = file {
            entries.reserve(file.entries().len());
            // Of the sides of a conflict, ours says what was last on the disk.
            let own = file.entries().iter().filter(|it| matches!(it.stage_raw(), 0 | 2));
            entries.extend(own.filter_map(|entry| {
                Some((entry.path(file).strip_prefix(prefix)?.to_str().ok()?, entry))
            }));
        }
        Self { file, entries }
    }

    /// Whether git has noted that the entries make up just this commit's tree.
    fn is_same_as(&self, repository: &Repository, commit: ObjectId) -> bool {
        let Some(file) = self.file.filter(|it| !it.is_sparse()) else { return false };
        let noted = file.tree().filter(|it| it.num_entries == Some(file.entries().len() as u32));
        let tree = repository.find_commit(commit).ok().and_then(|it| it.tree_id().ok());
        noted.zip(tree).is_some_and(|(noted, tree)| noted.id == tree)
    }

    /// The regular files.
    fn files(&self) -> FxHashMap<&'a str, ObjectId> {
        let mut files = FxHashMap::with_capacity_and_hasher(self.entries.len(), Default::default());
        for (&path, entry) in &self.entries {
            if matches!(entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE) && is_plain(path) {
                files.insert(path, entry.id);
            }
        }
        files
    }

    fn submodules(&self) -> Vec<String> {
        let all = self.entries.iter().filter(|it| it.1.mode == Mode::COMMIT && is_plain(it.0));
        all.map(|(&path, _)| path.into()).collect()
    }

    /// What the file holds, if it has not been touched since git last looked at it.
    fn blob_on_disk(&self, path: &str, meta: &FileMeta) -> Option<ObjectId> {
        let entry = self.entries.get(path)?;
        let written = self.file?.timestamp();
        // A second edit in the tick in which the index was written would keep the file's times.
        let is_settled = (i64::from(entry.stat.mtime.secs), entry.stat.mtime.nsecs)
            < (
                written.unix_seconds(),
                if entry.stat.mtime.nsecs == 0 { 0 } else { written.nanoseconds() },
            );
        let is_same = entry.stat.size == meta.size as u32
            && is_same_time(entry.stat.mtime, meta.modified)
            && (cfg!(windows) || is_same_time(entry.stat.ctime, meta.changed));
        (is_settled && is_same).then_some(entry.id)
    }

    /// Whether a sparse checkout leaves the file out. A sparse index has one entry for a whole folder.
    fn is_left_off_disk(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
        let mut entries = folders.chain([path]).filter_map(|it| self.entries.get(it));
        entries.any(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }
}

/// Some builds of git record whole seconds only.
fn is_same_time(recorded: stat::Time, nanoseconds: i64) -> bool {
    let (seconds, rest) = (nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000);
    i64::from(recorded.secs) == seconds
        && (recorded.nsecs == 0 || i64::from(recorded.nsecs) == rest)
}
