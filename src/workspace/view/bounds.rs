//! How far a project's installed adapters narrow the view.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Hidden;

/// Every path is literal, and starts at the project root.
#[derive(Default, PartialEq)]
pub struct Bounds {
    root: PathBuf,
    excluded: Vec<Exclusion>,
    /// If there are any, everything else is hidden.
    readable: Vec<Vec<String>>,
    /// The most authoritative first.
    preferred: Vec<Vec<String>>,
}

#[derive(PartialEq)]
struct Exclusion {
    names: Vec<String>,
    is_at_any_depth: bool,
    reason: Arc<str>,
}

impl Bounds {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// A lone name is excluded at any depth. `source` is the file that says so.
    pub fn exclude(&mut self, path: &str, source: &str) {
        self.excluded.push(Exclusion {
            names: names(path),
            is_at_any_depth: !path.trim_end_matches(SEPARATORS).contains(SEPARATORS),
            reason: format!("is in the `ignoredPaths` of `{source}`").into(),
        });
    }

    pub fn admit(&mut self, path: &str) {
        self.readable.push(names(path));
    }

    pub fn prefer(&mut self, path: &str) {
        self.preferred.push(names(path));
    }

    /// Lower is more authoritative.
    pub fn precedence(&self, path: &str) -> usize {
        let path = names(path);
        self.preferred.iter().position(|it| path.starts_with(it)).unwrap_or(usize::MAX)
    }

    pub(super) fn hides(&self, folder: &Path, name: &str, is_folder: bool) -> Option<Hidden> {
        let above = folder.strip_prefix(&self.root).ok()?.iter().map(|it| it.to_string_lossy());
        let path: Vec<String> = above.chain([name.into()]).map(|it| composed(&it)).collect();
        let excludes = |rule: &&Exclusion| match &rule.names[..] {
            [name] if rule.is_at_any_depth => path.contains(name),
            names => path.starts_with(names),
        };
        // A rule for `dist` or `node_modules` is not meant to break the packages that scripts load.
        let is_firm =
            |rule: &&Exclusion| rule.names.iter().rev().skip(1).any(|name| name == "node_modules");
        if let Some(rule) = self.excluded.iter().filter(excludes).max_by_key(is_firm) {
            return Some(Hidden::Adapter { reason: rule.reason.clone(), is_firm: is_firm(&rule) });
        }
        let admits = |it: &Vec<String>| path.starts_with(it) || is_folder && it.starts_with(&path);
        let reason = "is outside the `safeReadPaths` of the project's adapters";
        (!self.readable.is_empty() && !self.readable.iter().any(admits))
            .then(|| Hidden::Adapter { reason: reason.into(), is_firm: false })
    }
}

/// A colleague on Windows may have written the path.
const SEPARATORS: [char; 2] = ['/', '\\'];

fn names(path: &str) -> Vec<String> {
    path.split(SEPARATORS).filter(|name| !matches!(*name, "" | ".")).map(composed).collect()
}

/// macOS may store an accent apart from its letter, where an editor saves the two as one.
fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}
