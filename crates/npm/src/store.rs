//! Keeps each package in the cache, unpacked, under the hash of its tarball. A package never changes.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, Cache, CacheEntry, Sealed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::integrity::Integrity;
use crate::quota::Quota;
use crate::tarball;

const INSTALL_SCRIPTS: [&str; 3] = ["preinstall", "install", "postinstall"];

pub type StoredPackage = Sealed<Record>;

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    pub files: Vec<StoredFile>,
    pub has_install_script: bool,
}

#[derive(Deserialize, Serialize)]
pub struct StoredFile {
    pub path: String,
    pub size: u64,
    checksum: u32,
}

impl StoredFile {
    /// Whether `path` has this file's contents.
    pub fn is_at(&self, path: &Path) -> bool {
        let bytes = storage::read_regular(path, self.size);
        bytes.is_ok_and(|it| it.len() as u64 == self.size && crc32fast::hash(&it) == self.checksum)
    }
}

impl Record {
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }
}

/// None for a SHA-1, since two packages can be made to share one.
fn entry_of(cache: &Cache, integrity: &Integrity) -> Option<CacheEntry> {
    let Integrity::Sha512(hash) = integrity else { return None };
    cache.package_entry(&hex::encode(&hash[..32]))
}

/// None if the package is not there, or any file of it is damaged.
pub fn open(cache: &Cache, integrity: &Integrity) -> Option<StoredPackage> {
    Sealed::open(&entry_of(cache, integrity)?).filter(is_intact)
}

/// Unpacks a tarball that has been checked against `integrity`.
pub fn keep(
    cache: &Cache,
    integrity: &Integrity,
    tarball: &[u8],
    quota: &Quota,
) -> Result<StoredPackage> {
    Sealed::make(entry_of(cache, integrity), is_intact, |folder| {
        let record = unpack(tarball, folder, quota)?;
        let bytes = record.bytes();
        Ok((record, bytes))
    })
}

fn is_intact(package: &StoredPackage) -> bool {
    package.record.files.iter().all(|file| file.is_at(&package.folder.join(&file.path)))
}

fn unpack(tarball: &[u8], folder: &Path, quota: &Quota) -> Result<Record> {
    let mut record = Record::default();
    let mut folders = Folders::below(folder);
    tarball::read(tarball, quota, |path, contents| {
        let file = folders.prepare(path).and_then(fs::File::create_new);
        file.and_then(|mut file| file.write_all(contents))
            .map_err(|error| Error::system("write a package's files", &error))?;
        if path == "package.json" {
            record.has_install_script = has_install_script(contents);
        }
        let (size, checksum) = (contents.len() as u64, crc32fast::hash(contents));
        record.files.push(StoredFile { path: path.into(), size, checksum });
        Ok(())
    })?;
    Ok(record)
}

fn has_install_script(manifest: &[u8]) -> bool {
    let manifest: Value = serde_json::from_slice(manifest).unwrap_or_default();
    INSTALL_SCRIPTS.iter().any(|name| manifest["scripts"][name].is_string())
}

/// Makes the folders that files go in, each only once.
pub struct Folders<'a> {
    top: &'a Path,
    made: HashSet<PathBuf>,
}

impl<'a> Folders<'a> {
    pub fn below(top: &'a Path) -> Self {
        Self { top, made: HashSet::new() }
    }

    /// Where the file at `path` can now be made.
    pub fn prepare(&mut self, path: &str) -> io::Result<PathBuf> {
        let file = self.top.join(path);
        let folder = file.parent().unwrap_or(self.top);
        if self.made.insert(folder.into()) {
            fs::create_dir_all(folder)?;
        }
        Ok(file)
    }
}
