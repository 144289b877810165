//! The project's git history, with hidden paths left out.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use gix::bstr::ByteSlice;
use gix::diff::tree::recorder::Change;
use gix::objs::TreeRefIter;
use gix::revision::walk::Sorting;
use gix::traverse::commit::simple::CommitTimeOrder;
use gix::{ObjectId, Repository};

use super::Scopes;
use super::view::View;
use crate::locked;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// Each commit's tree is read twice, as itself and as a parent.
const OBJECT_CACHE_BYTES: usize = 16 * 1024 * 1024;

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    pub time: i64,
    pub message: String,
    pub paths: Vec<String>,
}

/// Remembers what it has read, so that paging through a long history stays linear.
#[derive(Default)]
pub struct History(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// Newest first. None stands for a commit that changes only hidden files.
    commits: Vec<Option<Commit>>,
    is_whole: bool,
    is_hidden: HashMap<String, bool>,
}

impl History {
    pub fn head(&self, view: &View) -> Result<Option<String>> {
        let (repository, _) = view.repository()?;
        Ok(head(&repository)?.map(|id| id.to_string()))
    }

    /// Gives up as soon as `is_overdue` says so.
    pub fn log(
        &self,
        view: &View,
        scopes: &Scopes,
        skip: usize,
        limit: usize,
        is_overdue: impl Fn() -> bool,
    ) -> Result<Vec<Commit>> {
        let in_scope = |commit: &&Commit| {
            scopes.is_everything() || commit.paths.iter().any(|path| scopes.contains(path))
        };
        let mut seen = locked(&self.0);
        let mut found = seen.commits.iter().flatten().filter(in_scope).count();
        if found < skip + limit && !seen.is_whole {
            let (mut repository, prefix) = view.repository()?;
            repository.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
            let newest_first = Sorting::ByCommitTime(CommitTimeOrder::NewestFirst);
            let walk = repository.rev_walk(head(&repository)?).sorting(newest_first).all()?;
            let mut walk = walk.skip(seen.commits.len());
            while found < skip + limit {
                if is_overdue() {
                    bail!("reading the history took too long");
                }
                let Some(info) = walk.next() else {
                    seen.is_whole = true;
                    break;
                };
                let commit = seen.read(view, &repository, &prefix, info?.id)?;
                found += commit.iter().filter(in_scope).count();
                seen.commits.push(commit);
            }
        }
        Ok(seen.commits.iter().flatten().filter(in_scope).skip(skip).take(limit).cloned().collect())
    }
}

fn head(repository: &Repository) -> Result<Option<ObjectId>> {
    Ok(repository.head()?.try_peel_to_id()?.map(|id| id.detach()))
}

impl Seen {
    /// `prefix` leads from the top of the work tree to the project root.
    fn read(
        &mut self,
        view: &View,
        repository: &Repository,
        prefix: &[u8],
        id: ObjectId,
    ) -> Result<Option<Commit>> {
        let commit = repository.find_commit(id)?;
        let changes = changes(repository, &commit).with_context(|| format!("cannot read {id}"))?;
        let mut paths: Vec<String> = changes
            .iter()
            .filter_map(|change| {
                let (Change::Addition { path, entry_mode, .. }
                | Change::Deletion { path, entry_mode, .. }
                | Change::Modification { path, entry_mode, .. }) = change;
                let path = path.strip_prefix(prefix)?.to_str().ok()?;
                entry_mode.is_no_tree().then(|| path.to_owned())
            })
            .filter(|path| {
                let judge = || view.hides(path).is_some();
                !*self.is_hidden.entry(path.clone()).or_insert_with(judge)
            })
            .collect();
        if paths.is_empty() && !changes.is_empty() {
            return Ok(None);
        }
        paths.sort();
        paths.dedup();
        let message = commit.message_raw_sloppy();
        let message = message[..message.len().min(MAX_MESSAGE_BYTES)].to_vec();
        Ok(Some(Commit {
            id: id.to_string(),
            time: commit.time().map_or(0, |time| time.seconds),
            message: crate::text::decode(message).unwrap_or_default().trim_end().into(),
            paths,
        }))
    }
}

fn changes(repository: &Repository, commit: &gix::Commit) -> Result<Vec<Change>> {
    let parents: Vec<_> = commit.parent_ids().collect();
    let before = match parents[..] {
        [] => repository.empty_tree(),
        [parent] if repository.has_object(parent) => repository.find_commit(parent)?.tree()?,
        // A merge repeats its branch's changes, and a shallow clone lacks the parent.
        _ => return Ok(Vec::new()),
    };
    let after = commit.tree()?;
    let mut recorder = gix::diff::tree::Recorder::default();
    gix::diff::tree(
        TreeRefIter::from_bytes(&before.data, repository.object_hash()),
        TreeRefIter::from_bytes(&after.data, repository.object_hash()),
        gix::diff::tree::State::default(),
        &repository.objects,
        &mut recorder,
    )?;
    Ok(recorder.records)
}
