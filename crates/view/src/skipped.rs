//! The paths that the host could not read, so that an answer can say what it has not covered.

use std::collections::BTreeMap;

use proagent_base::text::{count, first_few, one_line};

use super::scopes::Scopes;

/// Each path, with why it was skipped.
#[derive(Clone, Default)]
pub struct Skipped(BTreeMap<String, Reason>);

#[derive(Clone)]
struct Reason {
    cause: String,
    /// Whether the file is unlikely to be missed, as a large fixture is.
    is_minor: bool,
}

impl Skipped {
    pub fn insert(&mut self, path: &str, cause: &str) {
        self.0.insert(path.into(), Reason { cause: cause.into(), is_minor: false });
    }

    /// Adds a path that is worth naming only when little else is found.
    pub fn insert_minor(&mut self, path: &str, cause: &str) {
        self.0.insert(path.into(), Reason { cause: cause.into(), is_minor: true });
    }

    /// Adds those of `more` that are within `scopes`.
    pub fn add(&mut self, more: &Self, scopes: &Scopes) {
        let in_scope = more.0.iter().filter(|(path, _)| scopes.overlaps(path) || *path == ".");
        self.0.extend(in_scope.map(|(path, reason)| (path.clone(), reason.clone())));
    }

    /// One sentence that counts the paths and gives a few examples. None if there are none, or if
    /// all are minor and the answer is not thin.
    pub fn summary(&self, is_answer_thin: bool) -> Option<String> {
        if self.0.values().all(|reason| reason.is_minor && !is_answer_thin) {
            return None;
        }
        let mut paths: Vec<_> = self.0.iter().collect();
        paths.sort_by_key(|(_, reason)| reason.is_minor);
        let examples =
            paths.iter().map(|(path, it)| format!("`{}` ({})", one_line(path, 200), it.cause));
        Some(format!("could not read {}: {}", count(paths.len(), "path"), first_few(examples)))
    }
}
