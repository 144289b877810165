//! The runtime's own files in `/cache`.
//!
//! The host gives each build of the runtime its own `/cache`, so they need no format version.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

use crate::vfs::{self, File, Kind, OpenFlags};

/// The folder in `/cache` that holds them, and that the adapter's listings leave out.
const FOLDER: &str = ".runtime";

fn path(name: &str) -> String {
    format!("{}/{FOLDER}/{name}", vfs::CACHE)
}

/// Lists what the adapter keeps in `/cache`.
pub fn adapter_entries() -> vfs::Result<Vec<(String, Kind)>> {
    let mut entries = vfs::list(vfs::CACHE)?;
    entries.retain(|(name, _)| name != FOLDER);
    Ok(entries)
}

/// Opens a stored file.
pub fn open(name: &str) -> Option<File> {
    File::open(&path(name)).ok()
}

/// Removes a stored file, if it exists.
pub fn remove(name: &str) {
    if vfs::stat(&path(name), false).is_ok() {
        _ = vfs::remove_file(&path(name));
    }
}

/// Stores what `fill` writes, whole or not at all. Failure only costs time, so it is not reported.
pub fn replace<T>(name: &str, fill: impl FnOnce(&File) -> vfs::Result<T>) -> Option<T> {
    // With no `/cache`, the host would count the attempt as the adapter's forbidden write.
    vfs::stat(vfs::CACHE, false).ok()?;
    _ = vfs::create_folder(&format!("{}/{FOLDER}", vfs::CACHE));
    // The host's lock on `/cache` makes one temporary name enough.
    let temporary = path("partial");
    let stored = File::edit(&temporary, OpenFlags::CREATE | OpenFlags::TRUNCATE)
        .and_then(|file| fill(&file))
        .and_then(|result| vfs::rename(&temporary, &path(name)).map(|()| result));
    if stored.is_err() {
        remove("partial");
    }
    stored.ok()
}

/// Stores a value with a checksum.
pub fn save(name: &str, value: &impl Serialize) {
    if let Ok(mut bytes) = postcard::to_allocvec(value) {
        bytes.extend(xxh64(&bytes, 0).to_le_bytes());
        replace(name, |file| file.write(0, &bytes));
    }
}

/// Returns a stored value, unless it is missing or damaged.
pub fn load<T: DeserializeOwned>(name: &str) -> Option<T> {
    let bytes = vfs::read(&path(name)).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    (xxh64(body, 0) == u64::from_le_bytes(*checksum)).then(|| postcard::from_bytes(body).ok())?
}
