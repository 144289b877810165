//! Gets every package of a tree into the cache, and makes the tree's folder from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use futures_util::{StreamExt, TryStreamExt, stream};
use proagent_base::error::{Error, Result};
use proagent_base::limits::Limits;
use proagent_base::storage::Cache;
use proagent_base::text::first_few;
use rayon::prelude::*;

use crate::client::{Client, Http, PARALLEL_REQUESTS, off_thread};
use crate::integrity::Integrity;
use crate::quota::Quota;
use crate::store::{self, Folders, Record, StoredFile, StoredPackage};
use crate::tree::{self, PACKAGES, Package, Places, Tree};

/// A tree whose packages are all on this machine.
pub struct Fetched {
    pub tree: Arc<Tree>,
    stored: BTreeMap<Integrity, StoredPackage>,
}

/// Only the packages that the cache lacks are downloaded. `report` is told how many are done, of how many.
pub async fn fetch(
    client: &Client<impl Http>,
    cache: &Cache,
    limits: &Limits,
    mut places: Places,
    report: impl Fn(usize, usize),
) -> Result<Fetched> {
    tree::check(&places).map_err(Error::plugin)?;
    let distinct = BTreeMap::from_iter(places.values().map(|it| (it.integrity, it.clone())));
    let quota = &Arc::new(Quota::new(limits));
    let get = async |package: &Package| match get_package(client, cache, quota, package).await {
        Ok(got) => Ok((package.integrity, got)),
        Err(error) => Err(error.about(&format!("`{package}`"))),
    };
    let mut arriving = stream::iter(distinct.values()).map(get).buffer_unordered(PARALLEL_REQUESTS);
    let mut strong_hashes = BTreeMap::new();
    let mut stored = BTreeMap::new();
    while let Some((given, (strong, package))) = arriving.try_next().await? {
        strong_hashes.insert(given, strong);
        stored.insert(strong, package);
        report(strong_hashes.len(), distinct.len());
    }

    // The limits are the same whatever was in the cache, and count each copy of a package.
    let whole = Quota::new(limits);
    for package in places.values_mut() {
        package.integrity = strong_hashes[&package.integrity];
        let record: &Record = &stored[&package.integrity].record;
        whole.take(record.files.len() as u64, record.bytes())?;
    }
    Ok(Fetched { tree: Tree::new(places).map_err(Error::plugin)?.into(), stored })
}

/// Also returns the package's SHA-512.
async fn get_package(
    client: &Client<impl Http>,
    cache: &Cache,
    quota: &Arc<Quota>,
    package: &Package,
) -> Result<(Integrity, StoredPackage)> {
    let expected = package.integrity;
    let searched = cache.clone();
    if let Some(stored) = off_thread(move || store::open(&searched, &expected)).await {
        return Ok((expected, stored));
    }
    let tarball = client.tarball(package).await?;
    let (cache, quota) = (cache.clone(), quota.clone());
    off_thread(move || {
        let strong = expected.check(&tarball).ok_or_else(|| {
            Error::plugin(format!("hash mismatch: the tarball that was sent is not {expected}"))
        })?;
        Ok((strong, store::keep(&cache, &strong, &tarball, &quota)?))
    })
    .await
}

impl Fetched {
    /// Makes `folder/node_modules`, of hard links to the stored files, or else of copies.
    pub fn link_into(&self, folder: &Path) -> io::Result<()> {
        self.tree.places().par_iter().try_for_each(|(place, package)| {
            let (from, to) = (&self.stored[&package.integrity].folder, folder.join(place));
            let mut folders = Folders::below(&to);
            self.files_at(place).try_for_each(|file| {
                let (from, to) = (from.join(&file.path), folders.prepare(&file.path)?);
                match fs::hard_link(&from, &to) {
                    // A copy would be written through the link that is there, into another package.
                    Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                        fs::copy(&from, &to).map(drop)
                    }
                    linked => linked,
                }
            })
        })
    }

    /// Whether `folder` still has every file that [`Self::link_into`] made there.
    pub fn is_linked_into(&self, folder: &Path) -> bool {
        self.tree.places().par_iter().all(|(place, _)| {
            self.files_at(place).all(|file| file.is_at(&folder.join(place).join(&file.path)))
        })
    }

    /// The files of the package at `place`, without any that it brings for a place that the tree fills.
    fn files_at(&self, place: &str) -> impl Iterator<Item = &StoredFile> {
        let places = self.tree.places();
        let is_replaced = move |path: &str| {
            let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
            path.starts_with(PACKAGES)
                && ends.any(|end| places.contains_key(&format!("{place}/{}", &path[..end])))
        };
        let files = &self.stored[&places[place].integrity].record.files;
        files.iter().filter(move |file| !is_replaced(&file.path))
    }

    /// The paths of the files of the package at `place`.
    pub fn paths_at(&self, place: &str) -> impl Iterator<Item = &str> {
        self.files_at(place).map(|file| file.path.as_str())
    }

    pub fn bytes(&self) -> u64 {
        self.tree.places().values().map(|it| self.stored[&it.integrity].record.bytes()).sum()
    }

    /// What in the tree will not work as it does under Node, in sentences.
    pub fn caveats(&self) -> Vec<String> {
        let has_addon = |record: &Record| {
            record.files.iter().any(|it| it.path.ends_with(".node") || it.path == "binding.gyp")
        };
        let addons = self.names_where(has_addon).map(|names| {
            format!("native addons cannot be loaded, so whatever needs those of {names} will fail")
        });
        let scripts = self.names_where(|record| record.has_install_script);
        let scripts = scripts.map(|names| format!("the install scripts of {names} were not run"));
        addons.into_iter().chain(scripts).collect()
    }

    fn names_where(&self, applies: impl Fn(&Record) -> bool) -> Option<String> {
        let packages = self.tree.places().values();
        let found = packages.filter(|it| applies(&self.stored[&it.integrity].record));
        let names = BTreeSet::from_iter(found.map(|it| format!("`{}`", it.name)));
        (!names.is_empty()).then(|| first_few(names.into_iter()))
    }
}
