//! Reading, measuring and removing files that anyone may have made.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::MIB;

/// Reads a file that anyone may have made: never a pipe or a device, and never past `max_bytes`.
pub fn read_regular(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    read_bounded(File::open(path)?, metadata.len(), max_bytes)
}

/// Reads an open file, which was `size` bytes long a moment ago.
pub fn read_bounded(file: impl Read, size: u64, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= max_bytes {
        bytes.reserve_exact(size as usize + 1);
        file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > max_bytes {
        let message = format!("over the size limit of {} MiB", max_bytes / MIB);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Opens a regular file of our own. A link or a pipe in its place was put there by someone else.
pub fn open_unlinked(path: &Path) -> io::Result<File> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// Reads once from `offset`, and returns the number of bytes read. That may not fill `buffer`.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Renames a file, replacing any that has the new name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_in_use(|| fs::rename(from, to))
}

/// Windows can refuse to touch a file that another program has open, such as a reader or a virus
/// scanner, or one that is removed but still open. That usually passes in a moment.
pub(super) fn retry_while_in_use<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const PATIENCE: Duration = Duration::from_millis(500);
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
    }
}

/// Whether an error may be how Windows says that another program has the file open.
pub(super) fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const DELETE_PENDING: i32 = 303;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | DELETE_PENDING))
}

/// Removes whatever is at `path`, if anything is.
pub fn remove(path: &Path) -> io::Result<()> {
    let removed = if is_real_folder(path) {
        fs::remove_dir_all(path)
    } else if cfg!(windows) && path.is_symlink() {
        // There a link to a folder is itself a folder.
        fs::remove_file(path).or_else(|_| fs::remove_dir(path))
    } else {
        fs::remove_file(path)
    };
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Whether `path` is a folder, and not a link to one.
pub fn is_real_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

/// What a folder holds; nothing if it cannot be read.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The bytes in the files at and below `path`, and the number of entries below it.
pub fn usage(path: &Path) -> (u64, usize) {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => children(path)
            .map(|child| usage(&child))
            .fold((0, 0), |(bytes, entries), child| (bytes + child.0, entries + child.1 + 1)),
        Ok(metadata) => (metadata.len(), 0),
        Err(_) => (0, 0),
    }
}

/// Changes if any file at or below `path` is added, written, cut short or removed. It is for
/// folders too large to read for a checksum on every query. None if not all can be seen, or if
/// there is a link, which we never make.
pub fn fingerprint(path: &Path) -> Option<u64> {
    const MAX_DEPTH: usize = 100;
    let metadata = fs::symlink_metadata(path).ok().filter(|_| path.iter().count() < MAX_DEPTH)?;
    if metadata.is_dir() {
        return children(path)
            .try_fold(1, |sum: u64, child| Some(sum.wrapping_add(fingerprint(&child)?)));
    }
    if !metadata.is_file() {
        return None;
    }
    let mut hash = xxhash_rust::xxh3::Xxh3Default::new();
    (path.file_name(), metadata.len(), metadata.modified().ok()).hash(&mut hash);
    Some(hash.digest())
}
