//! The files and folders that a query is limited to.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::paths::{self, MAX_PATH_BYTES};

/// Literal paths that bound what a service returns. With none, everything is within bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scopes {
    sorted: Vec<String>,
    /// The same again, since every file of a project may be checked against thousands.
    set: FxHashSet<String>,
}

impl Hash for Scopes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sorted.hash(state);
    }
}

impl Scopes {
    /// The most that a caller may give. A glob among them can stand for any number.
    pub const MAX_TYPED: usize = 1000;

    pub fn new(paths: &[String]) -> Result<Self, String> {
        if paths.iter().any(|path| path.len() > MAX_PATH_BYTES) {
            return Err(format!("a scope is over {MAX_PATH_BYTES} bytes long"));
        }
        // A scope outside the roots holds nothing, and no file has the path `..`.
        let normalise = |path: &String| paths::normalise(path).unwrap_or_else(|| "..".into());
        let mut scopes = Vec::from_iter(paths.iter().map(normalise));
        scopes.sort_unstable();
        Ok(Self { set: scopes.iter().cloned().collect(), sorted: scopes })
    }

    pub fn is_everything(&self) -> bool {
        self.sorted.is_empty()
    }

    /// Whether `path` is at or below a scope.
    pub fn contains(&self, path: &str) -> bool {
        self.is_everything() || self.is_below_a_scope(path) || self.set.contains(path)
    }

    fn is_below_a_scope(&self, path: &str) -> bool {
        // The empty path is the project, which does not hold the outside folders.
        let is_in_project = self.sorted[0].is_empty() && !path.starts_with('/');
        let mut ends = memchr::memchr_iter(b'/', path.as_bytes()).filter(|&at| at > 0);
        is_in_project || ends.any(|at| self.set.contains(&path[..at]))
    }

    /// Whether `path` or anything below it is within a scope.
    pub fn overlaps(&self, path: &str) -> bool {
        if path.is_empty() {
            return self.is_everything() || self.sorted.iter().any(|scope| !scope.starts_with('/'));
        }
        let prefix = format!("{path}/");
        let next = self.sorted.get(self.sorted.partition_point(|scope| *scope < prefix));
        self.contains(path) || next.is_some_and(|scope| scope.starts_with(&prefix))
    }
}
