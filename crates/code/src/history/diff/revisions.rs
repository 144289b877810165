//! Works out which two commits a range means.

use anyhow::{Result, bail};
use gix::{ObjectId, Repository};
use proagent_base::text::one_line;

use crate::history::{NoHistory, gaps};

const MAX_REVISION_BYTES: usize = 500;

/// The commits before and after the change. A first commit has none before it. The whole is none
/// if `range` is a single revision that names no commit.
pub fn ends(
    repository: &Repository,
    head: Option<ObjectId>,
    range: &str,
) -> Result<Option<(Option<ObjectId>, ObjectId)>> {
    let Some((left, right)) = range.split_once("..") else {
        let Some(commit) = find(repository, head, range) else { return Ok(None) };
        return Ok(Some((parent(repository, commit)?, commit)));
    };
    let cause =
        if repository.is_shallow()? { format!("; {}", gaps::SHALLOW) } else { String::new() };
    let end = |revision: &str| {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let unknown = || NoHistory(format!("`{}` is no commit{cause}", one_line(revision, 100)));
        find(repository, head, revision).ok_or_else(unknown)
    };
    let Some(right) = right.strip_prefix('.') else {
        return Ok(Some((Some(end(left)?), end(right)?)));
    };
    let after = end(right)?;
    match repository.merge_base(end(left)?, after)? {
        Some(base) => Ok(Some((Some(base.detach()), after))),
        None => bail!(NoHistory(format!("the two ends have no commit in common{cause}"))),
    }
}

/// The commit that a revision names. Git's `:PATH` and `^{/TEXT}` name none here, since whether they
/// are found would tell of hidden files and of masked messages.
fn find(repository: &Repository, head: Option<ObjectId>, revision: &str) -> Option<ObjectId> {
    if revision.len() > MAX_REVISION_BYTES || revision.contains(':') || revision.contains("^{/") {
        return None;
    }
    // Every framework in a query sees the same checked-out commit.
    let revision = match revision.strip_prefix("HEAD") {
        Some(rest) if rest.is_empty() || rest.starts_with(['~', '^']) => format!("{}{rest}", head?),
        _ => revision.into(),
    };
    let object = repository.rev_parse_single(revision.as_str()).ok()?.object().ok()?;
    Some(object.peel_to_commit().ok()?.id)
}

/// The first parent, so that a merge's change is what it brought in.
fn parent(repository: &Repository, commit: ObjectId) -> Result<Option<ObjectId>> {
    let parent = repository.find_commit(commit)?.parent_ids().next().map(|it| it.detach());
    if parent.is_some_and(|it| !repository.has_object(it)) {
        bail!(NoHistory(format!("what that commit changed is not known: {}", gaps::SHALLOW)));
    }
    Ok(parent)
}
