//! What a clone may lack of its history, and how to get it.

use gix::{ObjectId, Repository};

pub const SHALLOW: &str = "the clone is shallow, so older commits are missing and the oldest one may \
    stand for them; `git fetch --unshallow` gets them";

pub const NO_OLD_FILES: &str = "this is a partial clone, which lacks older versions of files";

/// Git has the first command since version 2.49.
pub const GET_OLD_FILES: &str =
    "`git backfill` gets them, or with an older git `git fetch --refetch --no-filter`";

/// `git backfill` is for files only.
pub const NO_OLD_TREES: &str = "this is a partial clone, which lacks the lists of files of older \
    commits, so what those changed is not known; `git fetch --refetch --no-filter` gets them";

/// Whether the clone was made with a filter, so that a missing object is no sign of damage.
pub fn is_partial(repository: &Repository) -> bool {
    let settings = repository.config_snapshot();
    let mut remotes = settings.sections_by_name("remote").into_iter().flatten();
    settings.string("extensions.partialClone").is_some()
        || remotes.any(|remote| remote.value("promisor").is_some())
}

/// Whether a shallow clone ends at this commit.
pub fn is_shallow_end(repository: &Repository, commit: ObjectId) -> bool {
    let ends = repository.shallow_commits().ok().flatten();
    ends.is_some_and(|ends| ends.iter().any(|end| *end == commit))
}

/// Whether a commit is known to change something, though perhaps not what.
pub fn changes_its_tree(repository: &Repository, id: ObjectId) -> bool {
    let compare = || {
        let commit = repository.find_commit(id).ok()?;
        let before = match commit.parent_ids().next() {
            Some(parent) => repository.find_commit(parent).ok()?.tree_id().ok()?.detach(),
            None => repository.object_hash().empty_tree(),
        };
        Some(commit.tree_id().ok()? != before)
    };
    compare().unwrap_or(false)
}
