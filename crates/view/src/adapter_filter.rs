//! The paths that a project's installed `adapter.json` files exclude, allow and prefer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proagent_base::storage::canonical_or_planned;

use super::Hidden;
use super::paths::{composed, is_same_name};

/// One declaration's paths. Each is literal, and starts at the folder that holds the declaration.
#[derive(Default, Hash)]
pub struct AdapterFilter {
    root: PathBuf,
    excluded: Vec<Exclusion>,
    /// If there are any, everything else is hidden.
    readable: Vec<Vec<String>>,
    /// The most authoritative first.
    preferred: Vec<Vec<String>>,
}

#[derive(Hash)]
struct Exclusion {
    names: Vec<String>,
    is_at_any_depth: bool,
    reason: Arc<str>,
}

impl AdapterFilter {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// A lone name is excluded at any depth. `source` is the file that says so.
    pub fn exclude(&mut self, path: &str, source: &str) {
        let is_at_any_depth = !path.trim_end_matches(SEPARATORS).contains(SEPARATORS);
        let reason: Arc<str> = format!("is in the `ignoredPaths` of `{source}`").into();
        self.excluded.push(Exclusion {
            names: names(path),
            is_at_any_depth,
            reason: reason.clone(),
        });
        let through_links =
            self.real(path).map(|names| Exclusion { names, is_at_any_depth: false, reason });
        self.excluded.extend(through_links);
    }

    /// Allows a path. Once one is allowed, all others are hidden.
    pub fn allow(&mut self, path: &str) {
        self.readable.extend([names(path)].into_iter().chain(self.real(path)));
    }

    pub fn prefer(&mut self, path: &str) {
        self.preferred.push(names(path));
    }

    /// Where a path leads, if that is somewhere else in the project.
    fn real(&self, path: &str) -> Option<Vec<String>> {
        let real = canonical_or_planned(&self.root.join(names(path).join("/")));
        self.names_of(&real).filter(|real| *real != names(path))
    }

    fn names_of(&self, real: &Path) -> Option<Vec<String>> {
        let below = real.strip_prefix(&self.root).ok()?;
        Some(below.iter().map(|name| composed(&name.to_string_lossy()).into_owned()).collect())
    }

    pub(super) fn narrows(&self) -> bool {
        !self.excluded.is_empty() || !self.readable.is_empty()
    }

    /// Lower is more authoritative.
    pub(super) fn precedence(&self, real: &Path) -> Option<usize> {
        let path = self.names_of(real)?;
        self.preferred.iter().position(|it| path.starts_with(it))
    }

    pub(super) fn hides(
        &self,
        folder: &Path,
        name: &str,
        is_folder: bool,
        ignores_case: bool,
    ) -> Option<Hidden> {
        let mut path = self.names_of(folder)?;
        path.push(composed(name).into_owned());
        let is_same =
            |(first, second): (&String, &String)| is_same_name(first, second, ignores_case);
        let excludes = |rule: &&Exclusion| match &rule.names[..] {
            [name] if rule.is_at_any_depth => path.iter().any(|step| is_same((step, name))),
            names => path.len() >= names.len() && path.iter().zip(names).all(is_same),
        };
        let strictest = self.excluded.iter().filter(excludes).max_by_key(|it| it.names_a_package());
        if let Some(rule) = strictest {
            let reason = rule.reason.clone();
            let blocks_module_loading = rule.names_a_package();
            return Some(Hidden::Adapter { reason, blocks_module_loading });
        }
        let allows = |it: &Vec<String>| path.starts_with(it) || is_folder && it.starts_with(&path);
        if self.readable.is_empty() || self.readable.iter().any(allows) {
            return None;
        }
        let reason = "is outside the `safeReadPaths` of the project's adapters".into();
        Some(Hidden::Adapter { reason, blocks_module_loading: false })
    }
}

impl Exclusion {
    /// Whether the rule names something inside `node_modules`. One for `dist`, or for the whole of
    /// `node_modules`, is not meant to break the packages that JavaScript plugins load.
    fn names_a_package(&self) -> bool {
        self.names.iter().rev().skip(1).any(|name| name == "node_modules")
    }
}

/// A colleague on Windows may have written the path.
const SEPARATORS: [char; 2] = ['/', '\\'];

fn names(path: &str) -> Vec<String> {
    let names = path.split(SEPARATORS).filter(|name| !matches!(*name, "" | "."));
    names.map(|name| composed(name).into_owned()).collect()
}
