//! Converting between real paths.

use std::path::{Path, PathBuf};

/// The way from `folder` down to `path`, with `/`. None if there is none, or it is not Unicode.
pub fn path_below(folder: &Path, path: &Path) -> Option<String> {
    let names = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_str());
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// The canonical form of a path, whose end need not exist yet.
pub fn canonical_or_planned(path: &Path) -> PathBuf {
    let path = &std::path::absolute(path).unwrap_or_else(|_| path.into());
    // Trying each ancestor in turn would take time for the square of their number.
    let ancestors: Vec<&Path> = path.ancestors().collect();
    let missing = ancestors.partition_point(|ancestor| !ancestor.exists());
    let resolved = ancestors.get(missing).and_then(|existing| {
        Some(dunce::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?))
    });
    resolved.as_deref().unwrap_or(path).components().collect()
}
