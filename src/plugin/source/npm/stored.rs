//! Keeps a plugin that has packages as one folder in the cache. Its thousands of files are checked when the
//! folder is made. A query reads only a record of it, and so relies on the cache being the user's own.

use std::path::Path;

use proagent_base::error::Result;
use proagent_base::storage::{self, CacheEntry, Sealed};
use proagent_npm::{Fetched, PACKAGES};
use proagent_view::Policy;
use serde::{Deserialize, Serialize};

use crate::plugin::Plugin;
use crate::plugin::source::entry::Entry;
use crate::plugin::source::files::{Files, nowhere_to_write};
use crate::plugin::source::written::Written;
use crate::plugin::source::{Loader, RemoteSpec, component};
use crate::project::Pin;

#[derive(Deserialize, Serialize)]
struct Record {
    entry: Entry,
    caveats: Vec<String>,
    glance: Glance,
}

/// What a few system calls can tell of the folder. Most damage by a cleaner or a crash changes it.
#[derive(Deserialize, PartialEq, Serialize)]
struct Glance {
    entry_bytes: Option<u64>,
    bin_bytes: Option<u64>,
    packages_at_top: usize,
}

impl Glance {
    fn at(folder: &Path, entry: &Entry) -> Self {
        let size = |path: &String| Some(folder.join(path).metadata().ok()?.len());
        Self {
            entry_bytes: size(&entry.file),
            bin_bytes: entry.bin.as_ref().and_then(size),
            packages_at_top: storage::children(&folder.join(PACKAGES)).count(),
        }
    }
}

fn cache_entry(loader: &Loader, spec: &RemoteSpec, pin: &Pin) -> Option<CacheEntry> {
    // Two ranges that give the same packages share a folder.
    let source = match spec {
        RemoteSpec::Npm(spec) => spec.address().into(),
        _ => spec.to_string(),
    };
    let parts = [&source, pin.commit.as_deref().unwrap_or_default(), &pin.sha256];
    loader.cache.tree_entry(&storage::key(&parts.map(str::as_bytes)))
}

/// None if it is not there, or is seen to be damaged.
pub fn open(loader: &Loader, spec: &RemoteSpec, pin: &Pin) -> Option<Plugin> {
    let stored = Sealed::open(&cache_entry(loader, spec, pin)?).filter(looks_whole)?;
    to_plugin(stored, spec, pin).ok()
}

/// Makes the folder from `packages` and any `own_files`. `find_entry` is then given that folder.
pub fn keep(
    loader: &Loader,
    spec: &RemoteSpec,
    pin: &Pin,
    packages: &Fetched,
    own_files: Option<&Files>,
    find_entry: impl Fn(&Path) -> Result<Entry>,
) -> Result<Plugin> {
    let is_intact = |stored: &Sealed<Record>| {
        looks_whole(stored)
            && packages.is_linked_into(&stored.folder)
            && own_files.is_none_or(|files| files.are_in(&stored.folder))
    };
    let stored = Sealed::make(cache_entry(loader, spec, pin), is_intact, |folder| {
        let _span = tracing::debug_span!("link_packages").entered();
        own_files.map_or(Ok(()), |files| files.write(folder)).map_err(nowhere_to_write)?;
        packages.link_into(folder).map_err(nowhere_to_write)?;
        let entry = find_entry(folder)?;
        let record =
            Record { glance: Glance::at(folder, &entry), entry, caveats: packages.caveats() };
        Ok((record, packages.bytes() + own_files.map_or(0, Files::bytes)))
    })?;
    to_plugin(stored, spec, pin)
}

fn looks_whole(Sealed { folder, record, .. }: &Sealed<Record>) -> bool {
    Glance::at(folder, &record.entry) == record.glance
}

fn to_plugin(stored: Sealed<Record>, spec: &RemoteSpec, pin: &Pin) -> Result<Plugin> {
    let Sealed { folder, record: Record { entry, caveats, .. }, temporary } = stored;
    let label = spec.to_string();
    let policy = Policy { is_published: true, ..Policy::default() };
    let written = Written::new(&folder, temporary, policy, pin.sha256.clone())?;
    let mut plugin = if entry.is_script() {
        written.script(label, &entry)?
    } else {
        let bytes = component::read(&folder.join(&entry.file), &label)?;
        written.component(label, &entry, bytes)
    };
    plugin.caveats.extend(caveats);
    Ok(plugin)
}
