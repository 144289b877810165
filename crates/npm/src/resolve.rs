//! Chooses a version of every package that a spec needs, with Deno's resolver.
//!
//! That resolver stops at any dependency that it cannot have, even an optional one. So such dependencies
//! are cut out and it is run again. What needs one of them is then left out if it is optional, and is an
//! error if it is not.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use deno_npm::registry::{
    NpmPackageInfo, NpmPackageVersionDistInfoIntegrity, NpmPackageVersionInfo, NpmRegistryApi,
    NpmRegistryPackageInfoLoadError,
};
use deno_npm::resolution::{
    AddPkgReqsOptions, NpmResolutionError, NpmResolutionSnapshot, NpmVersionResolver, Reporter,
};
use deno_npm::{NpmPackageId, NpmResolutionPackage};
use deno_semver::VersionReq;
use deno_semver::package::{PackageNv, PackageReq};
use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;

use crate::client::{Client, Http, Versions};
use crate::integrity::Integrity;
use crate::layout::{Node, lay_out};
use crate::name::{is_from_registry, not_from_registry, target_of};
use crate::spec::NpmSpec;
use crate::tree::{Package, Places};

/// Where each package goes, for the newest versions that `spec` allows.
pub async fn resolve(client: &Client<impl Http>, spec: &NpmSpec) -> Result<Places> {
    let wanted = PackageReq { name: spec.name().into(), version_req: spec.requirement() };
    let mut source = Source { client, edited: HashMap::new(), failure: RefCell::default() };
    client.versions(spec.name()).await?;
    if let Some(problem) = source.problem_with(spec.name(), wanted.version_req.version_text()) {
        return Err(Error::plugin(problem));
    }
    let snapshot = source.solve(&wanted).await?;
    let root =
        snapshot.resolve_pkg_from_pkg_req(&wanted).map_err(|it| Error::plugin(it.to_string()))?;

    let unusable = source.unusable(&snapshot);
    if let Some(problem) = unusable.get(&root.id) {
        return Err(Error::plugin(problem.clone()));
    }
    let (graph, packages) = source.graph(&snapshot, root, &unusable);
    let places = lay_out(&graph, spec.name()).map_err(Error::plugin)?;
    places.into_iter().map(|(place, node)| Ok((place, to_package(packages[node])?))).collect()
}

/// The registries, as the resolver sees them.
struct Source<'a, H> {
    client: &'a Client<H>,
    /// The lists of versions from which dependencies have been cut.
    edited: HashMap<String, Arc<NpmPackageInfo>>,
    /// The first request that failed. The resolver ignores some failures, which would change the lock.
    failure: RefCell<Option<Error>>,
}

/// The versions that the resolver has looked at.
#[derive(Debug, Default)]
struct Visited(Mutex<BTreeSet<PackageNv>>);

impl Reporter for Visited {
    fn on_resolved(&self, _: &PackageReq, release: &PackageNv) {
        self.0.lock().expect("nothing panics under the lock").insert(release.clone());
    }
}

#[async_trait::async_trait(?Send)]
impl<H: Http> NpmRegistryApi for Source<'_, H> {
    async fn package_info(
        &self,
        name: &str,
    ) -> Result<Arc<NpmPackageInfo>, NpmRegistryPackageInfoLoadError> {
        let versions: Versions = match self.edited.get(name) {
            Some(edited) => Some(edited.clone()),
            None if self.failure.borrow().is_some() => None,
            None => self.client.versions(name).await.unwrap_or_else(|error| {
                self.failure.borrow_mut().get_or_insert(error);
                None
            }),
        };
        versions
            .ok_or(NpmRegistryPackageInfoLoadError::PackageNotExists { package_name: name.into() })
    }
}

impl<H: Http> Source<'_, H> {
    async fn solve(&mut self, wanted: &PackageReq) -> Result<NpmResolutionSnapshot> {
        loop {
            let options = AddPkgReqsOptions {
                package_reqs: std::slice::from_ref(wanted),
                version_resolver: &NpmVersionResolver::default(),
                should_dedup: true,
            };
            let visited = Visited::default();
            let solved =
                NpmResolutionSnapshot::default().add_pkg_reqs(self, options, Some(&visited));
            let solved = solved.await.into_result();
            if let Some(failure) = self.failure.take() {
                return Err(failure);
            }
            let error = match solved {
                Ok(snapshot) => return Ok(snapshot),
                Err(error) => error,
            };
            let mut suspects = visited.0.into_inner().unwrap_or_default();
            if let NpmResolutionError::DependencyEntry(entry) = &error {
                suspects.insert(entry.parent_nv.clone());
            }
            if suspects.iter().filter(|it| self.cut_dependencies(it)).count() == 0 {
                return Err(Error::plugin(one_line(&error.to_string(), 400)));
            }
        }
    }

    /// Reads one version as it was published.
    fn published<T: Default>(
        &self,
        release: &PackageNv,
        read: impl FnOnce(&NpmPackageVersionInfo) -> T,
    ) -> T {
        let versions = self.client.known_versions(&release.name).flatten();
        versions.and_then(|it| it.versions.get(&release.version).map(read)).unwrap_or_default()
    }

    /// Why the dependency `"key": "value"` cannot be had, if that is known by now.
    fn problem_with(&self, key: &str, value: &str) -> Option<String> {
        if !is_from_registry(key, value) {
            return Some(not_from_registry(key, value));
        }
        let (name, range) = target_of(key, value);
        let no_match =
            || format!("`{name}` has no version that matches `{}`", one_line(range, 100));
        let Ok(wanted) = VersionReq::parse_from_npm(range) else { return Some(no_match()) };
        let Some(versions) = self.client.known_versions(name)? else {
            return Some(self.client.no_such_package(name));
        };
        let resolver = NpmVersionResolver::default();
        let resolver = resolver.get_for_package(&versions);
        resolver.resolve_best_package_version_info(&wanted, [].iter()).is_err().then(no_match)
    }

    /// Removes the dependencies of `release` that cannot be had. False if there is none left to remove.
    fn cut_dependencies(&mut self, release: &PackageNv) -> bool {
        let edited = self.edited.get(release.name.as_str()).cloned();
        let Some(versions) = edited.or_else(|| self.client.known_versions(&release.name)?) else {
            return false;
        };
        let Some(before) = versions.versions.get(&release.version) else { return false };
        let mut after = before.clone();
        let NpmPackageVersionInfo {
            dependencies, optional_dependencies, peer_dependencies, ..
        } = &mut after;
        for list in [dependencies, optional_dependencies, peer_dependencies] {
            list.retain(|key, value| self.problem_with(key, value).is_none());
        }
        let has_changed = after != *before;
        if has_changed {
            let mut edited = NpmPackageInfo::clone(&versions);
            edited.versions.insert(release.version.clone(), after);
            self.edited.insert(release.name.to_string(), edited.into());
        }
        has_changed
    }

    /// The names of the packages without which `release` cannot run, with what it asks of each.
    fn required_by(&self, release: &PackageNv) -> BTreeMap<String, String> {
        self.published(release, |info| {
            let is_required = |key| {
                !info.optional_dependencies.contains_key(key)
                    && !info.bundle_dependencies().contains(key)
            };
            let required = info.dependencies.iter().filter(|(key, _)| is_required(*key));
            required.map(|(key, value)| (key.to_string(), value.to_string())).collect()
        })
    }

    /// The packages that need something that cannot be had, at any remove, and why.
    fn unusable<'a>(
        &self,
        snapshot: &'a NpmResolutionSnapshot,
    ) -> BTreeMap<&'a NpmPackageId, String> {
        let mut packages = Vec::from_iter(snapshot.all_packages_for_every_system());
        packages.sort_by_key(|it| &it.id);
        let required = Vec::from_iter(packages.iter().map(|it| self.required_by(&it.id.nv)));
        let mut unusable: BTreeMap<&NpmPackageId, String> = BTreeMap::new();
        loop {
            let known = unusable.len();
            for (package, required) in packages.iter().zip(&required) {
                let problem =
                    |(key, value): (&String, &String)| match package.dependencies.get(key.as_str())
                    {
                        Some(id) if is_from_registry(key, value) => unusable.get(id).cloned(),
                        _ => Some(format!(
                            "`{}` needs a package that proagent cannot get: {}",
                            package.id.nv,
                            self.problem_with(key, value)?
                        )),
                    };
                if let Some(problem) = required.iter().find_map(problem) {
                    unusable.entry(&package.id).or_insert(problem);
                }
            }
            if unusable.len() == known {
                return unusable;
            }
        }
    }

    /// What `root` reaches, itself first. Optional packages for one platform are left out, so that the
    /// tree is the same everywhere. They hold native code, which could not run.
    fn graph<'a>(
        &self,
        snapshot: &'a NpmResolutionSnapshot,
        root: &'a NpmResolutionPackage,
        unusable: &BTreeMap<&NpmPackageId, String>,
    ) -> (Vec<Node>, Vec<&'a NpmResolutionPackage>) {
        let mut packages = vec![root];
        let mut indices = HashMap::from([(&root.id, 0)]);
        let mut graph = Vec::new();
        while let Some(&package) = packages.get(graph.len()) {
            let mut node = self.published(&package.id.nv, |info| Node {
                peers: info.peer_dependencies.keys().map(ToString::to_string).collect(),
                bundled: info.bundle_dependencies().iter().map(ToString::to_string).collect(),
                ..Node::default()
            });
            for (key, id) in BTreeMap::from_iter(&package.dependencies) {
                let Some(dependency) = snapshot.package_from_id(id) else { continue };
                let is_optional = package.optional_dependencies.contains(key)
                    || package.optional_peer_dependencies.contains(key);
                let is_native =
                    !dependency.system.os.is_empty() || !dependency.system.cpu.is_empty();
                if is_optional && is_native
                    || unusable.contains_key(id)
                    || node.bundled.contains(key.as_str())
                {
                    continue;
                }
                let index = *indices.entry(id).or_insert_with(|| {
                    packages.push(dependency);
                    packages.len() - 1
                });
                node.dependencies.insert(key.to_string(), index);
            }
            graph.push(node);
        }
        (graph, packages)
    }
}

fn to_package(resolved: &NpmResolutionPackage) -> Result<Package> {
    let release = &resolved.id.nv;
    let integrity = resolved.dist.as_ref().and_then(|dist| match dist.integrity() {
        NpmPackageVersionDistInfoIntegrity::LegacySha1Hex(hex) => Integrity::from_sha1_in_hex(hex),
        other => Integrity::parse(&other.for_lockfile()?),
    });
    let integrity = integrity.ok_or_else(|| {
        Error::plugin(format!("the registry gives no SHA-512 or SHA-1 for `{release}`"))
    })?;
    Ok(Package { name: release.name.to_string(), version: release.version.to_string(), integrity })
}
