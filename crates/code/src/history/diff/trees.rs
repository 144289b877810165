//! Finds the visible files that differ between two commits.

use anyhow::{Result, ensure};
use gix::bstr::ByteSlice;
use gix::diff::tree::recorder::Change;
use gix::objs::tree::EntryMode;
use gix::{ObjectId, Tree};
use proagent_base::text::one_line;

use super::{Comparison, Pair, Side};
use crate::history::NoHistory;
use crate::history::commit::compare_trees_up_to;

/// Room for some two million paths.
const MAX_CHANGES_BYTES: usize = 320 * 1024 * 1024;

const MAX_NAMED_FOLDERS: usize = 5;

/// What differs between two trees, hidden or not.
#[derive(Default)]
pub struct TreeChanges {
    pub files: Vec<Pair>,
    pub submodules: Vec<String>,
}

/// Git's files may hold any name, such as `..`, which would lead to another file.
pub(super) fn is_plain(path: &str) -> bool {
    path.as_bytes().split(|&byte| byte == b'/').all(|it| !matches!(it, b"" | b"." | b".."))
}

impl Comparison<'_> {
    pub(super) fn between(
        &self,
        before: Option<ObjectId>,
        after: ObjectId,
        gaps: &mut Vec<String>,
    ) -> Result<Vec<Pair>> {
        let TreeChanges { mut files, submodules } = self.tree_changes(before, Some(after))?;
        files.retain(|pair| self.view.hides(pair.path()).is_none());
        gaps.extend(self.not_compared(submodules));
        Ok(files)
    }

    /// No commit stands for an empty tree. Links are left out, as the listing leaves them out.
    pub(super) fn tree_changes(
        &self,
        before: Option<ObjectId>,
        after: Option<ObjectId>,
    ) -> Result<TreeChanges> {
        let trees = [self.project_tree(before)?, self.project_tree(after)?];
        let (changes, is_whole) =
            compare_trees_up_to(self.repository, &trees[0], &trees[1], MAX_CHANGES_BYTES)?;
        ensure!(is_whole, NoHistory("there are too many files to compare".into()));
        let mut found = TreeChanges::default();
        for change in changes {
            let (path, before, after) = match change {
                Change::Addition { path, entry_mode, oid, .. } => {
                    (path, None, Some((entry_mode, oid)))
                }
                Change::Deletion { path, entry_mode, oid, .. } => {
                    (path, Some((entry_mode, oid)), None)
                }
                Change::Modification {
                    path,
                    previous_entry_mode,
                    previous_oid,
                    entry_mode,
                    oid,
                } => (path, Some((previous_entry_mode, previous_oid)), Some((entry_mode, oid))),
            };
            let Some(path) = path.to_str().ok().filter(|it| is_plain(it)) else { continue };
            if [before, after].iter().flatten().any(|(mode, _)| mode.is_commit()) {
                found.submodules.push(path.into());
            }
            let side = |entry: Option<(EntryMode, ObjectId)>| {
                let (_, blob) = entry.filter(|(mode, _)| mode.is_blob())?;
                Some(Side { path: path.into(), blob: Some(blob) })
            };
            let (before, after) = (side(before), side(after));
            if before.as_ref().map(|it| it.blob) != after.as_ref().map(|it| it.blob) {
                found.files.push(Pair { before, after });
            }
        }
        Ok(found)
    }

    /// The tree of the project's folder in a commit.
    fn project_tree(&self, commit: Option<ObjectId>) -> Result<Tree<'_>> {
        let Some(commit) = commit else { return Ok(self.repository.empty_tree()) };
        let top = self.repository.find_commit(commit)?.tree()?;
        let Some(folder) = self.prefix.strip_suffix(b"/") else { return Ok(top) };
        match top.lookup_entry(folder.split_str("/"))?.filter(|it| it.mode().is_tree()) {
            Some(entry) => Ok(self.repository.find_tree(entry.object_id())?),
            None => Ok(self.repository.empty_tree()),
        }
    }

    /// Says that what changed in these repositories is not known, if any is visible.
    pub(super) fn not_compared(&self, mut folders: Vec<String>) -> Option<String> {
        folders.retain(|folder| self.view.hides(folder).is_none());
        folders.sort();
        folders.dedup();
        let named = folders.iter().take(MAX_NAMED_FOLDERS);
        let named = Vec::from_iter(named.map(|it| format!("`{}`", one_line(it, 100)))).join(", ");
        let more = if folders.len() > MAX_NAMED_FOLDERS { " and others" } else { "" };
        let cause = "submodules and other nested repositories are not compared";
        (!folders.is_empty()).then(|| format!("{cause}: {named}{more}"))
    }
}
