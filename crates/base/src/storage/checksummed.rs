//! Small files of the cache. Each ends in a checksum, so that damage reads as absence.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::{MIB, open_unlinked, read_bounded};

/// Far more than the largest, which lists a project's files.
const MAX_BYTES: u64 = 2048 * MIB;

/// Replaces a file, whole or not at all.
pub fn write_checksummed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_whole(path, &[bytes, &xxh3_64(bytes).to_le_bytes()])
}

/// Returns what [`write_checksummed`] wrote, or none if the file is missing or damaged.
pub fn read_checksummed(path: &Path) -> Option<Vec<u8>> {
    let file = open_unlinked(path).ok()?;
    let size = file.metadata().ok()?.len();
    let mut bytes = read_bounded(file, size, MAX_BYTES).ok()?;
    let checksum = bytes.split_off(bytes.len().checked_sub(8)?);
    (checksum == xxh3_64(&bytes).to_le_bytes()).then_some(bytes)
}

/// Replaces whatever is at `path` by a rename, so that no reader ever sees a part.
pub fn write_whole(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    for part in parts {
        file.write_all(part)?;
    }
    if path.is_dir() {
        fs::remove_dir_all(path)?;
    }
    replace_with(file, path)
}

/// Renames a temporary file to `path`. On Windows `tempfile`'s own rename fails while anyone is reading
/// the old file, where the standard library's succeeds.
fn replace_with(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let temporary = file.into_temp_path().keep()?;
    super::rename(&temporary, path).inspect_err(|_| {
        fs::remove_file(&temporary).ok();
    })
}
