//! A plugin's own files, held in memory so that what is hashed is what runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::storage;
use proagent_view::{IgnoreOverride, Mount, Policy};
use sha2::{Digest, Sha256};

use super::{bundle, component, data, entry, script};
use crate::plugin::{Data, MAX_COMPONENT_BYTES, Plugin};

/// Folders and files together. A small pack, or a few links, can describe billions.
pub const MAX_ENTRIES: usize = 20_000;

/// A component with its data, or a module with everything in its folder.
pub struct Files {
    pub entry: String,
    pub contents: BTreeMap<String, Vec<u8>>,
}

impl Files {
    pub fn of_component(bytes: Vec<u8>) -> Self {
        let entry = "plugin.wasm".to_owned();
        Self { contents: [(entry.clone(), bytes)].into(), entry }
    }

    fn is_lone_component(&self) -> bool {
        !entry::is_script(&self.entry) && self.contents.len() <= 1
    }

    /// For a component without data, the hash of its bytes. Otherwise that of every path and file.
    pub fn sha256(&self) -> String {
        if self.is_lone_component() {
            return storage::sha256(self.contents.get(&self.entry).map_or(&[], Vec::as_slice));
        }
        let mut hash = Sha256::new();
        for (path, bytes) in &self.contents {
            hash.update(format!("{}  {path}\n", storage::sha256(bytes)));
        }
        hex::encode(hash.finalize())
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
        let mut _temporary = None;
        let folder = match folder {
            Some(folder) => folder,
            None => {
                let made =
                    _temporary.insert(storage::temporary_folder().map_err(nowhere_to_write)?);
                self.write(made.path()).map_err(nowhere_to_write)?;
                made.path()
            }
        };
        let folder = dunce::canonicalize(folder).map_err(nowhere_to_write)?;
        let policy = Policy { is_plugins_own: true, ..Policy::default() };
        let ignore_override = IgnoreOverride::All;
        if entry::is_script(&self.entry) {
            let entry = folder.join(&self.entry);
            let mut script =
                script::mounted_script(&folder, &entry, policy, ignore_override, sha256)?;
            script._temporary = _temporary;
            return bundle::javascript(label, script);
        }
        let folder = folder.join(entry::data_folder(&self.entry));
        let mount = Arc::new(Mount::new(data::DATA.into(), &folder, policy));
        let data =
            Data { version: sha256, mount, path: String::new(), ignore_override, _temporary };
        let bytes = self.take_component(&label)?;
        Ok(Plugin { data: Some(data), ..component::plugin(label, bytes) })
    }

    fn take_component(&mut self, label: &str) -> Result<Vec<u8>> {
        let bytes = self.contents.remove(&self.entry).unwrap_or_default();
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
