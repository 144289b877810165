//! The disk beneath everything that is kept: whole-file writes, locks, and the user's cache.

mod cache;
mod evict;
mod lock;

use std::fs::{self, DirBuilder, File};
use std::hash::Hash;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

pub use cache::{Cache, Entry};
pub use lock::{Lock, PATIENCE};

pub const MIB: u64 = 1024 * 1024;

/// The cache folder, whether or not it exists. None when the user has no home.
pub fn cache_folder() -> Option<PathBuf> {
    user_folder("PROAGENT_CACHE_DIR", |base| base.cache_dir())
}

/// The folder of approvals, whether or not it exists. None when the user has no home.
pub fn state_folder() -> Option<PathBuf> {
    user_folder("PROAGENT_STATE_DIR", |base| base.state_dir().unwrap_or_else(|| base.data_dir()))
}

fn user_folder(variable: &str, usual: fn(&dyn BaseStrategy) -> PathBuf) -> Option<PathBuf> {
    match std::env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(chosen) => std::path::absolute(chosen).ok(),
        // A relative home would put the folder inside whichever project is current.
        None => Some(usual(&etcetera::choose_base_strategy().ok()?).join("proagent"))
            .filter(|folder| folder.is_absolute()),
    }
}

/// A file name that stands for `parts`.
pub fn key(parts: &[&[u8]]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..16])
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn path_key(path: &Path) -> String {
    key(&[path.as_os_str().as_encoded_bytes()])
}

/// Replaces a disposable file, whole or not at all, adding a checksum for [`read_sealed`].
pub fn write_sealed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.write_all(&xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes())?;
    if path.is_dir() {
        fs::remove_dir_all(path)?;
    }
    file.persist(path)?;
    Ok(())
}

/// Returns what [`write_sealed`] wrote, or none if the file is missing or damaged.
pub fn read_sealed(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let seal = bytes.split_off(bytes.len().checked_sub(8)?);
    (seal == xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes()).then_some(bytes)
}

/// Checks what [`write_sealed`] wrote, without holding it in memory.
pub fn is_sealed(mut file: &File) -> io::Result<bool> {
    let Some(mut left) = file.metadata()?.len().checked_sub(8) else { return Ok(false) };
    let mut hash = xxhash_rust::xxh3::Xxh3Default::new();
    let mut buffer = vec![0; 64 * 1024];
    while left > 0 {
        let chunk = &mut buffer[..left.min(64 * 1024) as usize];
        file.read_exact(chunk)?;
        hash.update(chunk);
        left -= chunk.len() as u64;
    }
    let mut seal = [0; 8];
    file.read_exact(&mut seal)?;
    Ok(seal == hash.digest().to_le_bytes())
}

/// Reads a file that anyone may have made: never a pipe or a device, and never past `max_bytes`.
pub fn read_regular(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    read_bounded(File::open(path)?, metadata.len(), max_bytes)
}

pub fn read_bounded(file: File, size: u64, max_bytes: u64) -> io::Result<Vec<u8>> {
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

/// Makes a folder, and any missing parent, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Removes whatever is at `path`, if anything is.
pub fn remove(path: &Path) -> io::Result<()> {
    let removed = fs::symlink_metadata(path).and_then(|metadata| match metadata.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    });
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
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
/// folders too large to read for a checksum on every query. None if not all can be seen.
pub fn fingerprint(path: &Path) -> Option<u64> {
    const MAX_DEPTH: usize = 100;
    let metadata = fs::symlink_metadata(path).ok().filter(|_| path.iter().count() < MAX_DEPTH)?;
    if metadata.is_dir() {
        return children(path)
            .try_fold(1, |sum: u64, child| Some(sum.wrapping_add(fingerprint(&child)?)));
    }
    let mut hash = xxhash_rust::xxh3::Xxh3Default::new();
    (path.file_name(), metadata.len(), metadata.modified().ok()).hash(&mut hash);
    Some(hash.digest())
}

/// A folder for what the cache cannot take. Only this user can enter it.
pub fn temporary_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("proagent-").tempdir()
}

/// The way from `folder` down to `path`, with `/`. None if there is none, or it is not Unicode.
pub fn path_below(folder: &Path, path: &Path) -> Option<String> {
    let names = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_str());
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// The canonical form of an absolute path, whose end need not exist yet.
pub fn canonical_or_planned(path: &Path) -> PathBuf {
    let resolve =
        |start: &Path| Some(dunce::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into()).components().collect()
}
