//! Makes a plugin of files that proagent has fetched or copied into a folder, where they never change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proagent_base::error::Result;
use proagent_base::storage;
use proagent_view::{IgnoreOverride, Mount, Policy};
use tempfile::TempDir;

use super::entry::{self, Entry};
use super::files::nowhere_to_write;
use super::{bundle, component, data, script};
use crate::plugin::{Data, Plugin, Script};

pub struct Written {
    /// Canonical.
    folder: PathBuf,
    /// Holds the folder if it is not in the cache.
    temporary: Option<TempDir>,
    policy: Policy,
    /// The hash of all the files.
    sha256: String,
}

impl Written {
    pub fn new(
        folder: &Path,
        temporary: Option<TempDir>,
        policy: Policy,
        sha256: String,
    ) -> Result<Self> {
        let folder = dunce::canonicalize(folder).map_err(nowhere_to_write)?;
        Ok(Self { folder, temporary, policy, sha256 })
    }

    pub fn script(self, label: String, entry: &Entry) -> Result<Plugin> {
        let Self { folder, temporary, policy, sha256 } = self;
        let module = folder.join(&entry.file);
        let script = Script {
            bin: entry.bin.as_ref().map(|bin| format!("{}/{bin}", script::PLUGIN)),
            pinned: Some(script::PLUGIN.into()),
            _temporary: temporary,
            ..script::mounted_script(&folder, &module, policy, IgnoreOverride::All, sha256)?
        };
        let caveats = entry.bin_problem.iter().map(|problem| format!("the package {problem}"));
        Ok(Plugin { caveats: caveats.collect(), ..bundle::javascript(label, script)? })
    }

    /// `bytes` are those of the entry.
    pub fn component(self, label: String, entry: &Entry, bytes: Vec<u8>) -> Plugin {
        let folder = self.folder.join(entry::data_folder(&entry.file));
        let data = storage::is_real_folder(&folder).then(|| Data {
            version: self.sha256,
            mount: Arc::new(Mount::new(data::DATA.into(), &folder, self.policy)),
            path: String::new(),
            ignore_override: IgnoreOverride::All,
            _temporary: self.temporary,
        });
        Plugin { data, ..component::plugin(label, bytes) }
    }
}
