//! What a clone may lack of its history, and how to get it.

use gix::{ObjectId, Repository};
use proagent_base::storage;
use xxhash_rust::xxh3::xxh3_64;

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

/// A hash that changes whenever a partial clone gets an object; none for a whole clone. A fetch
/// leaves loose objects or a pack, and marks neither as promised unless it had a filter.
pub fn fetched_objects(repository: &Repository) -> Option<u64> {
    if !is_partial(repository) {
        return None;
    }
    let folders = storage::children(repository.objects.store_ref().path());
    let files = folders.flat_map(|folder| storage::children(&folder));
    let hashes = files.map(|file| xxh3_64(file.as_os_str().as_encoded_bytes()));
    Some(hashes.fold(0, u64::wrapping_add))
}
