//! Finds the visible files that may differ from the checked-out commit. Git's index vouches for
//! most, so few have to be read.

use std::cell::LazyCell;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, stat};
use proagent_view::repository::{is_work_tree, read_index};
use proagent_view::{Absent, FileMeta, Node, View};
use rustc_hash::FxHashMap;

use super::trees::TreeChanges;
use super::{Comparison, Pair, Side};

impl Comparison<'_> {
    pub(super) fn uncommitted(
        &self,
        head: Option<ObjectId>,
        gaps: &mut Vec<String>,
    ) -> Result<Vec<Pair>> {
        let TreeChanges { files, submodules: mut nested } = self.tree_changes(head, None)?;
        let committed = files.into_iter().filter_map(|pair| pair.before);
        let mut committed: FxHashMap<String, Side> =
            committed.map(|side| (side.path.clone(), side)).collect();
        let index = read_index(self.repository.index_path(), self.repository.object_hash());
        let index = Index { file: index, prefix: self.prefix };
        // What git ignores is no change, even if the user has let plugins read it.
        let usual_policy = || self.view.policy_sharing(&[String::new()]);
        let usual_view = LazyCell::new(|| View::new(self.view.root(), &[], usual_policy()));
        let mut is_repository: FxHashMap<&str, bool> = FxHashMap::default();

        let mut pairs = Vec::new();
        for file in self.view.listing().files.iter().filter(|it| !it.path.starts_with('/')) {
            let path = &*file.path;
            let before = committed.remove(path);
            if let Some(before) = &before {
                if index.blob_on_disk(path, &file.meta) == before.blob {
                    continue;
                }
            } else if let Some(folder) = folders_above(path).find(|folder| {
                let check = || is_work_tree(&self.view.root().join(folder));
                *is_repository.entry(folder).or_insert_with(check)
            }) {
                nested.push(folder.into());
                continue;
            } else if index.entry(path).is_none() && usual_view.hides(path).is_some() {
                continue;
            }
            pairs.push(Pair { before, after: Some(Side { path: path.into(), blob: None }) });
        }
        for (path, side) in committed {
            let is_gone = match self.view.find(&path) {
                Ok(found) => !matches!(found.node, Node::File(_)),
                Err(absent) => matches!(absent, Absent::Missing | Absent::NotAFolder),
            };
            if is_gone && !index.is_left_off_disk(&path) {
                pairs.push(Pair { before: Some(side), after: None });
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
    file: Option<gix::index::File>,
    prefix: &'a [u8],
}

impl Index<'_> {
    fn entry(&self, path: &str) -> Option<&gix::index::Entry> {
        self.file.as_ref()?.entry_by_path([self.prefix, path.as_bytes()].concat().as_bstr())
    }

    /// What the file holds, if it has not been touched since git last looked at it.
    fn blob_on_disk(&self, path: &str, meta: &FileMeta) -> Option<ObjectId> {
        let entry = self.entry(path)?;
        let written = self.file.as_ref()?.timestamp();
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
        let mut entries = folders.chain([path]).filter_map(|it| self.entry(it));
        entries.any(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }
}

/// Some builds of git record whole seconds only.
fn is_same_time(recorded: stat::Time, nanoseconds: i64) -> bool {
    let (seconds, rest) = (nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000);
    i64::from(recorded.secs) == seconds
        && (recorded.nsecs == 0 || i64::from(recorded.nsecs) == rest)
}
