//! Keeps the cache small. An entry is removed only under its lock, so never while it is written.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::files::is_in_use;
use super::lock::LOCK_FILE;
use super::{Lock, is_real_folder, read_checksummed, remove, usage};

/// Holds the path of the project that a folder of entries is for.
pub const ROOT_FILE: &str = "root";

/// Holds the size of an entry that never changes, so that its many files need not be counted.
pub const SIZE_FILE: &str = "size";

/// The folders whose entries all projects share.
const SHARED_FOLDERS: [&str; 4] = ["code", "git", "packages", "trees"];

pub fn vanished_projects(root: &Path) {
    for project in children(&root.join("projects")) {
        // Without a marker the project may be one that another process is just now adding.
        let Some(marker) = read_checksummed(&project.join(ROOT_FILE)) else { continue };
        if matches!(fs::exists(&*String::from_utf8_lossy(&marker)), Ok(false)) {
            remove_project(&project).ok();
        }
    }
}

/// Removes the entries used longest ago until the rest fit, sparing those `in_use`.
pub fn down_to(root: &Path, max_bytes: u64, in_use: &[PathBuf]) {
    let projects = children(&root.join("projects"));
    let mut entries: Vec<(SystemTime, u64, PathBuf)> = shared_entries(root)
        .chain(projects.flat_map(|project| project_entries(&project)))
        .map(|entry| (last_used(&entry), size_of(&entry), entry))
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
    for (_, bytes, entry) in entries {
        if total <= max_bytes {
            break;
        }
        if !in_use.contains(&entry) && remove_entry(&entry).unwrap_or(false) {
            total -= bytes;
        }
    }
}

pub fn everything(root: &Path) -> io::Result<u64> {
    if !is_real_folder(root) {
        return Ok(0);
    }
    let before = space_taken(root);
    for entry in shared_entries(root) {
        remove_entry(&entry)?;
    }
    for project in children(&root.join("projects")) {
        remove_project(&project)?;
    }
    // What is left shows whose the cache is. Work that is under way must stay that user's.
    if shared_entries(root).chain(children(&root.join("projects"))).next().is_none() {
        children(root).try_for_each(|child| remove(&child))?;
    }
    Ok(before.saturating_sub(space_taken(root)))
}

/// What a folder holds. A link holds nothing, so that nothing outside the cache is ever removed.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    is_real_folder(folder).then(|| super::children(folder)).into_iter().flatten()
}

fn shared_entries(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    SHARED_FOLDERS.map(|name| root.join(name)).into_iter().flat_map(|folder| children(&folder))
}

/// A file that is in a package and in a tree counts in both, since either may outlive the other.
fn size_of(entry: &Path) -> u64 {
    let recorded = read_checksummed(&entry.join(SIZE_FILE)).and_then(|it| it.try_into().ok());
    recorded.map_or_else(|| usage(entry).0, u64::from_le_bytes)
}

/// The bytes at and below `path`, where a file's bytes are shared among its hard links.
fn space_taken(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => children(path).map(|it| space_taken(&it)).sum(),
        #[cfg(unix)]
        Ok(metadata) => metadata.len() / std::os::unix::fs::MetadataExt::nlink(&metadata).max(1),
        #[cfg(not(unix))]
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    }
}

fn project_entries(project: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(project).filter(|child| !child.ends_with(ROOT_FILE))
}

fn last_used(entry: &Path) -> SystemTime {
    let metadata = fs::metadata(entry.join(LOCK_FILE)).or_else(|_| fs::metadata(entry));
    metadata.and_then(|metadata| metadata.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}

fn remove_project(project: &Path) -> io::Result<()> {
    let mut emptied = true;
    for entry in project_entries(project) {
        emptied &= remove_entry(&entry)?;
    }
    if emptied {
        if is_real_folder(project) {
            remove(&project.join(ROOT_FILE)).ok();
        }
        // This fails if another process has just made a new entry, which then stays.
        fs::remove_dir(project).or_else(|_| fs::remove_file(project)).ok();
    }
    Ok(())
}

/// Returns false if the entry is busy.
pub fn remove_entry(entry: &Path) -> io::Result<bool> {
    if !is_real_folder(entry) {
        return remove(entry).map(|()| true);
    }
    let lock_file = entry.join(LOCK_FILE);
    let lock = match Lock::try_acquire(&lock_file) {
        Ok(None) => return Ok(false),
        taken => taken.ok().flatten(),
    };
    // Files go before folders, so that a kill leaves nothing that marks a part as whole. The lock
    // goes last: once it has, another process may start to fill the folder again.
    let mut doomed = Vec::from_iter(children(entry).filter(|child| *child != lock_file));
    doomed.sort_by_key(|child| is_real_folder(child));
    for child in doomed {
        match remove(&child) {
            Err(error) if is_in_use(&error) => return Ok(false),
            removed => removed?,
        }
    }
    match lock {
        Some(lock) => lock.remove()?,
        None => remove(&lock_file)?,
    }
    fs::remove_dir(entry).ok();
    Ok(true)
}
