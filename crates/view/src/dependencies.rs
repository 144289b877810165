//! Finds the installed dependencies that a caller names, so that one view can show them.
//!
//! This only proposes paths. The view that is made for them applies every rule but git's.

use std::path::PathBuf;

use super::folder::{Folder, Kind};
use super::{Found, IgnoreOverride, Node, Policy, Resolver, View, join};

/// The folders into which package managers install, apart from Python's.
const HOMES: [&str; 2] = ["node_modules", "vendor"];

const SITE_PACKAGES: &str = "site-packages";

/// The usual names of a Python environment.
const ENVIRONMENTS: [&str; 2] = [".venv", "venv"];

/// What marks a Python environment under any name.
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

/// The files beside which dependencies are installed, and how many of them are looked at.
const MANIFESTS: [&str; 4] =
    ["composer.json", "package.json", "pyproject.toml", "requirements.txt"];
const MAX_MANIFESTS: usize = 50;

/// How much to show for a path in a dependency.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// What it names, or its package if it names nothing.
    Path,
    Package,
}

impl View {
    /// The ignored paths that must be shown for `path` to be visible: what it leads to, and the
    /// links on the way. There are none unless they are in installed dependencies.
    pub fn dependencies_at(&self, path: &str, extent: Extent) -> Vec<String> {
        let needs_lifting = match self.find(path) {
            // A folder can be ignored from within, as an environment often is.
            Ok(found) => self.count_files(&found.path, 0) == 0,
            Err(absent) => absent.forbids_naming(),
        };
        if path.starts_with('/') || !needs_lifting {
            return Vec::new();
        }
        let mut resolver = Resolver::new(&self.mounts[0], IgnoreOverride::All);
        let found = resolver.find(path);
        let mut paths = resolver.visited;
        let Some(last) = paths.last().cloned() else { return paths };
        paths.retain(|it| self.root().join(it).is_symlink() && self.home_of(it).is_some());
        match (found, self.home_of(&last)) {
            (Ok(_), Some(_)) if extent == Extent::Path => paths.push(last),
            (Ok(_), Some(home)) => paths.push(package_of(&last, home).into()),
            (Ok(_), None) => paths.extend(self.site_packages_below(&last)),
            // With the package in view, the answer can offer a file that is named alike.
            (Err(_), Some(home)) => paths.push(package_of(&last, home).into()),
            (Err(_), None) => {}
        }
        paths
    }

    /// The paths of what a folder holds, ignored or not, apart from links to folders.
    pub fn entries_even_if_ignored(&self, folder: &str) -> Vec<String> {
        let Some(Found { path, .. }) = self.find_even_if_ignored(folder) else { return Vec::new() };
        let entries = Resolver::new(&self.mounts[0], IgnoreOverride::All).list(&path);
        entries.into_iter().flatten().map(|(name, _)| join(folder, &name)).collect()
    }

    /// A view like this one, in which git's ignore rules do not hide these paths of the project.
    pub fn with_dependencies(&self, paths: &[String]) -> Self {
        let dependencies: Vec<PathBuf> = paths.iter().map(|it| self.root().join(it)).collect();
        let outside = Vec::from_iter(self.mounts[1..].iter().map(|it| it.real_path().into()));
        Self::new(self.root(), &outside, Policy { dependencies, ..self.mounts[0].policy.clone() })
    }

    /// Whether [`with_dependencies`](Self::with_dependencies) made this view.
    pub fn shows_dependencies(&self) -> bool {
        !self.mounts[0].policy.dependencies.is_empty()
    }

    /// The folders of installed packages that stand at the top of the project or beside a manifest,
    /// unless any dependency is shown.
    pub fn hidden_homes(&self) -> Vec<String> {
        if self.shows_dependencies() {
            return Vec::new();
        }
        let paths = self.listing().files.iter().filter_map(|file| file.path.rsplit_once('/'));
        let beside = paths.filter(|(_, name)| MANIFESTS.contains(name)).map(|(folder, _)| folder);
        let folders = [""].into_iter().chain(beside).take(MAX_MANIFESTS);
        let homes =
            folders.flat_map(|it| HOMES.iter().chain(&ENVIRONMENTS).map(|name| join(it, name)));
        let homes = homes.filter(|it| self.root().join(it).is_dir());
        homes.flat_map(|it| self.dependencies_at(&it, Extent::Path)).collect()
    }

    /// Whether a file is visible on account of [`with_dependencies`](Self::with_dependencies).
    pub fn is_in_dependency(&self, path: &str) -> bool {
        let dependencies = &self.mounts[0].policy.dependencies;
        dependencies.iter().any(|it| self.root().join(path).starts_with(it))
    }

    /// The number of visible files at or below `path`. Counting stops soon after `enough`.
    pub fn count_files(&self, path: &str, enough: usize) -> usize {
        let found = Resolver::new(&self.mounts[0], IgnoreOverride::None).find_link(path);
        let top = match found.map(|found| found.node) {
            Ok(Node::Folder(folder)) => folder,
            Ok(Node::File(_)) => return 1,
            _ => return 0,
        };
        let (mut waiting, mut count): (Vec<&Folder>, _) = (vec![&top], 0);
        while let Some(folder) = waiting.pop().filter(|_| count <= enough) {
            let entries = folder.contents().into_iter().flat_map(|it| &it.entries);
            for entry in entries.filter(|entry| entry.hidden.is_none()) {
                count += usize::from(matches!(entry.kind, Kind::File(_)));
                waiting.extend(entry.folder().map(|it| &**it));
            }
        }
        count
    }

    /// The start of the real path `path` that is a folder of installed packages.
    ///
    /// A `vendor` inside some other ignored folder is none: that folder may be private.
    fn home_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.map(|end| &path[..end]).find(|start| {
            let (above, name) = start.rsplit_once('/').unwrap_or(("", start));
            HOMES.contains(&name) && self.hides(above).is_none()
                || name == SITE_PACKAGES && self.is_in_environment(above)
        })
    }

    /// Whether a folder is a Python environment, or one such as `lib/python3.12` in it.
    fn is_in_environment(&self, folder: &str) -> bool {
        let folders = std::iter::successors(Some(folder), |it| Some(it.rsplit_once('/')?.0));
        folders.take(3).any(|folder| {
            folder.rsplit('/').next().is_some_and(|name| ENVIRONMENTS.contains(&name))
                || ENVIRONMENT_MARKS.iter().any(|it| self.root().join(folder).join(it).exists())
        })
    }

    /// The packages of an environment. The rest of it stays hidden, since people put their
    /// credentials into its scripts.
    fn site_packages_below(&self, folder: &str) -> Vec<String> {
        if !self.is_in_environment(folder) {
            return Vec::new();
        }
        let mut holders = vec![folder.to_owned(), join(folder, "Lib")];
        holders.extend(self.entries_even_if_ignored(folder));
        holders.extend(self.entries_even_if_ignored(&join(folder, "lib")));
        let found =
            holders.iter().filter_map(|it| self.find_even_if_ignored(&join(it, SITE_PACKAGES)));
        found.map(|it| it.path).filter(|path| self.home_of(path).is_some()).collect()
    }

    fn find_even_if_ignored(&self, path: &str) -> Option<Found> {
        self.find_with(path, IgnoreOverride::All).ok()
    }
}

/// The start of `path` that is one package, or all of it if it is shorter.
fn package_of<'a>(path: &'a str, home: &str) -> &'a str {
    // Packages for Node hold further ones.
    let nested = path.rfind("/node_modules/").map_or(0, |at| at + "/node_modules".len());
    let Some(inside) = path.get(home.len().max(nested) + 1..) else { return path };
    let names = match inside.split('/').next() {
        Some(scope) if scope.starts_with('@') => 2,
        // Go has a host and an owner before a package's name, and Bundler has more.
        Some(host) if home.ends_with("vendor") && host.contains('.') => 3,
        Some("bundle") if home.ends_with("vendor") => 5,
        // Composer has an owner.
        _ if home.ends_with("vendor") => 2,
        _ => 1,
    };
    let beyond = inside.match_indices('/').nth(names - 1).map_or(0, |(at, _)| inside.len() - at);
    &path[..path.len() - beyond]
}
