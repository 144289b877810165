//! A plugin's own files, held in memory so that what is hashed is what runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use proagent_base::error::{Error, Result};
use proagent_base::storage;
use proagent_view::Policy;
use sha2::{Digest, Sha256};

use super::component;
use super::entry::Entry;
use super::written::Written;
use crate::plugin::{MAX_COMPONENT_BYTES, Plugin};

/// Folders and files together. A small pack, or a few links, can describe billions.
pub const MAX_ENTRIES: usize = 20_000;

/// A component with its data, or a module with everything in its folder.
pub struct Files {
    pub entry: Entry,
    pub contents: BTreeMap<String, Vec<u8>>,
}

impl Files {
    pub fn of_component(bytes: Vec<u8>) -> Self {
        let entry = Entry::of_file("plugin.wasm".into());
        Self { contents: [(entry.file.clone(), bytes)].into(), entry }
    }

    fn is_lone_component(&self) -> bool {
        !self.entry.is_script() && self.contents.len() <= 1
    }

    /// For a component without data, the hash of its bytes. Otherwise that of every path and file.
    pub fn sha256(&self) -> String {
        if self.is_lone_component() {
            return storage::sha256(self.contents.get(&self.entry.file).map_or(&[], Vec::as_slice));
        }
        let mut hash = Sha256::new();
        for (path, bytes) in &self.contents {
            hash.update(format!("{}  {path}\n", storage::sha256(bytes)));
        }
        hex::encode(hash.finalize())
    }

    pub fn bytes(&self) -> u64 {
        self.contents.values().map(|bytes| bytes.len() as u64).sum()
    }

    /// Whether `folder` has each of these files as it is here.
    pub fn are_in(&self, folder: &Path) -> bool {
        self.contents.iter().all(|(path, bytes)| {
            storage::read_regular(&folder.join(path), bytes.len() as u64)
                .is_ok_and(|it| it == *bytes)
        })
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        for (path, bytes) in &self.contents {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            // Two names that differ only in case must not overwrite each other.
            fs::File::create_new(path)?.write_all(bytes)?;
        }
        Ok(())
    }

    /// The plugin whose files these are, and which has this `sha256`. `folder` is where they have been
    /// written. Without one, those that it reads go to a folder that goes with it.
    pub fn into_plugin(
        mut self,
        label: String,
        sha256: String,
        folder: Option<&Path>,
    ) -> Result<Plugin> {
        if self.is_lone_component() {
            let wasm = self.take_component(&label)?.into();
            return Ok(Plugin::component(label, wasm, sha256));
        }
        let policy = Policy { is_plugins_own: true, ..Policy::default() };
        let written = match folder {
            Some(folder) => Written::new(folder, None, policy, sha256)?,
            None => {
                let temporary = storage::temporary_folder().map_err(nowhere_to_write)?;
                let folder = temporary.path().to_owned();
                self.write(&folder).map_err(nowhere_to_write)?;
                Written::new(&folder, Some(temporary), policy, sha256)?
            }
        };
        if self.entry.is_script() {
            return written.script(label, &self.entry);
        }
        let bytes = self.take_component(&label)?;
        Ok(written.component(label, &self.entry, bytes))
    }

    fn take_component(&mut self, label: &str) -> Result<Vec<u8>> {
        let bytes = self.contents.remove(&self.entry.file).unwrap_or_default();
        if bytes.len() as u64 > MAX_COMPONENT_BYTES {
            return Err(component::too_large(label));
        }
        Ok(bytes)
    }
}

pub fn nowhere_to_write(error: io::Error) -> Error {
    Error::system("write a plugin's files", &error)
        .with_hint("set PROAGENT_CACHE_DIR to a writable folder")
}
