//! The project as frameworks see it during one query: the view, and the index and history that
//! are built on it. Each part does nothing until it is first asked.

pub mod history;
pub mod search;
pub mod view;

use crate::progress::Progress;
use crate::storage::Cache;
use history::History;
use search::Index;
use view::View;

pub struct Workspace {
    pub view: View,
    pub index: Index,
    pub history: History,
}

impl Workspace {
    pub fn new(view: View, cache: Cache, progress: Progress) -> Self {
        let history = History::new(cache.clone(), progress.clone());
        Self { view, index: Index::new(cache, progress), history }
    }

    /// Takes over what `earlier` has open, as far as that still holds.
    pub fn succeed(&self, earlier: &Self) {
        if self.view.lists_the_same_as(&earlier.view) {
            self.index.adopt(&earlier.index);
        }
    }
}

/// Literal paths that bound what a service returns. With none, everything is within bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scopes(Vec<String>);

impl Scopes {
    /// Each file is compared with each scope, so a guest may not pass more.
    pub const MAX: usize = 1000;

    pub fn new(paths: &[String]) -> Result<Self, String> {
        if paths.len() > Self::MAX {
            return Err(format!("there are more than {} scopes", Self::MAX));
        }
        // A scope outside the roots holds nothing, and no file has the path `..`.
        let tidy = |path: &String| view::normalise(path).unwrap_or_else(|| "..".into());
        Ok(Self(paths.iter().map(tidy).collect()))
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, path: &str) -> bool {
        let holds = |scope: &String| match path.strip_prefix(scope.as_str()) {
            Some(_) if scope.is_empty() => !path.starts_with('/'),
            Some(rest) => rest.is_empty() || rest.starts_with('/'),
            None => false,
        };
        self.is_everything() || self.0.iter().any(holds)
    }
}
