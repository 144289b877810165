//! The files and folders that a query is limited to.

use super::paths::{self, MAX_PATH_BYTES};

/// Literal paths that bound what a service returns. With none, everything is within bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scopes(Vec<String>);

impl Scopes {
    /// Each file is compared with each scope, so nobody may pass more.
    pub const MAX: usize = 1000;

    pub fn new(paths: &[String]) -> Result<Self, String> {
        if paths.len() > Self::MAX {
            return Err(format!("there are more than {} scopes", Self::MAX));
        }
        if paths.iter().any(|path| path.len() > MAX_PATH_BYTES) {
            return Err(format!("a scope is over {MAX_PATH_BYTES} bytes long"));
        }
        // A scope outside the roots holds nothing, and no file has the path `..`.
        let normalise = |path: &String| paths::normalise(path).unwrap_or_else(|| "..".into());
        Ok(Self(paths.iter().map(normalise).collect()))
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `path` is at or below a scope.
    pub fn contains(&self, path: &str) -> bool {
        self.is_everything() || self.0.iter().any(|scope| holds(scope, path))
    }

    /// Whether `path` or anything below it is within a scope.
    pub fn overlaps(&self, path: &str) -> bool {
        self.contains(path) || self.0.iter().any(|scope| holds(path, scope))
    }
}

/// The empty path is the project, which does not hold the outside folders.
fn holds(folder: &str, path: &str) -> bool {
    match path.strip_prefix(folder) {
        Some(_) if folder.is_empty() => !path.starts_with('/'),
        Some(rest) => rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}
