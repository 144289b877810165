//! Keeps fetched plugins in the cache, so that later queries need no network. What is read back
//! is checked against the pin every time.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use proagent_base::error::Result;
use proagent_base::storage::{self, CacheEntry};

use super::entry::Entry;
use super::files::Files;
use super::{Loader, RemoteSpec};
use crate::plugin::Plugin;
use crate::project::Pin;

const FILES: &str = "files";

/// Holds the entry file's path, and then any program's after a NUL. It is written last, so it also marks
/// the rest as whole.
const RECORD: &str = "entry-1";

fn cache_entry(loader: &Loader, spec: &RemoteSpec, pin: &Pin) -> Option<CacheEntry> {
    let version = pin.commit.as_ref().unwrap_or(&pin.sha256);
    loader.cache.git_entry(&storage::key(&[spec.to_string().as_bytes(), version.as_bytes()]))
}

/// None if it is not there, or does not match the pin.
pub fn open(loader: &Loader, spec: &RemoteSpec, pin: &Pin) -> Option<Plugin> {
    let cached = cache_entry(loader, spec, pin)?;
    let record = String::from_utf8(storage::read_checksummed(&cached.path.join(RECORD))?).ok()?;
    let mut paths = record.split('\0').map(String::from);
    let entry = Entry { file: paths.next()?, bin: paths.next(), bin_problem: None };
    let mut files = Files { entry, contents: BTreeMap::new() };
    read_into(&mut files, &cached.path.join(FILES), "")
        .ok()
        .filter(|()| files.sha256() == pin.sha256)?;
    cached.touch();
    files.into_plugin(spec.to_string(), pin.sha256.clone(), Some(&cached.path.join(FILES))).ok()
}

/// While another process is writing the same entry, the plugin runs from a temporary folder instead.
pub fn keep(loader: &Loader, spec: &RemoteSpec, pin: &Pin, files: Files) -> Result<Plugin> {
    let claimed =
        cache_entry(loader, spec, pin).and_then(|it| Some((it.lock_within(Duration::ZERO)?, it)));
    // Replacing what is already there would pull it from under a query that is running.
    if let Some(plugin) = open(loader, spec, pin) {
        return Ok(plugin);
    }
    let kept = claimed.and_then(|(lock, cached)| {
        let folder = cached.path.join(FILES);
        cached.remove_except(|_| false);
        let Entry { file, bin, .. } = &files.entry;
        let paths = bin.as_ref().map_or(file.clone(), |bin| format!("{file}\0{bin}"));
        let record = || storage::write_checksummed(&cached.path.join(RECORD), paths.as_bytes());
        let written = loader.cache.record_write(files.write(&folder).and_then(|()| record()));
        if written.is_none() {
            cached.discard(lock);
        }
        written.map(|()| folder)
    });
    files.into_plugin(spec.to_string(), pin.sha256.clone(), kept.as_deref())
}

fn read_into(files: &mut Files, folder: &Path, prefix: &str) -> io::Result<()> {
    if !storage::is_real_folder(folder) {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    for child in fs::read_dir(folder)? {
        let child = child?;
        let path = format!("{prefix}{}", child.file_name().display());
        if child.file_type()?.is_dir() {
            read_into(files, &child.path(), &format!("{path}/"))?;
        } else {
            let file = storage::open_unlinked(&child.path())?;
            files.contents.insert(path, storage::read_bounded(file, 0, u64::MAX - 1)?);
        }
    }
    Ok(())
}
