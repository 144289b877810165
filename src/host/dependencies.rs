//! Shows the installed dependencies that a query names, for that query alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_view::{Extent, Scopes, View};

use super::{Host, Navigation, Query, globs};
use crate::project::Project;

/// The most files of dependencies in one query. Their index is built each time, and not kept.
const MAX_FILES: usize = 20_000;

impl Host {
    /// `snapshot`, with what the query's scopes and targets name in installed dependencies.
    pub(super) fn with_dependencies(
        &self,
        project: &Project,
        snapshot: Arc<Snapshot>,
        query: &Query,
    ) -> Result<Arc<Snapshot>> {
        let paths = Vec::from_iter(self.dependencies_named(&snapshot.view, query));
        if paths.is_empty() {
            return Ok(snapshot);
        }
        let wider = self.engine.with_dependencies(&snapshot, &paths, self.languages(project));
        let mut files = 0;
        for path in &paths {
            files += wider.view.count_files(path, MAX_FILES);
            if files > MAX_FILES {
                let path = one_line(path, 300);
                let message = format!(
                    "with `{path}`, this call would read over {MAX_FILES} files of dependencies"
                );
                return Err(Error::invalid_input(message)
                    .with_hint("give one package, or a folder in one, as the scope"));
            }
        }
        Ok(Arc::new(wider))
    }

    fn dependencies_named(&self, view: &View, query: &Query) -> BTreeSet<String> {
        let at = |typed: &str, extent| match self.display_path(view, typed) {
            Some(path) => view.dependencies_at(&path, extent),
            None => Vec::new(),
        };
        let at_or_matching = |typed: &str, extent| {
            let start = globs::literal_start(typed);
            if start == typed || self.current.join(typed).exists() {
                return at(typed, extent);
            }
            let may_match = !at(start, Extent::Path).is_empty();
            let reached = if may_match { globs::reached(self, view, typed) } else { Vec::new() };
            reached.iter().flat_map(|it| view.dependencies_at(it, extent)).collect()
        };
        let scopes = query.scopes.iter().take(Scopes::MAX_TYPED);
        let mut paths = BTreeSet::from_iter(scopes.flat_map(|it| at_or_matching(it, Extent::Path)));
        // Reading needs only the file, and relations need what it imports.
        let is_reading = matches!(query.navigation, Some(Navigation::Read | Navigation::Outline));
        let is_narrow = is_reading || query.navigation.is_none() || !query.scopes.is_empty();
        let extent = if is_narrow { Extent::Path } else { Extent::Package };
        for target in targets(query).into_iter().take(Scopes::MAX_TYPED) {
            // A name or some lines may follow the path.
            let end = target.rfind('/').and_then(|at| Some(at + target[at..].find([':', '#'])?));
            paths.extend(at_or_matching(&target[..end.unwrap_or(target.len())], extent));
        }
        paths
    }
}

/// What may be a path in the task. A path among other words, as in a traceback, asks for nothing,
/// and a bare word such as `vendor` may be a name.
fn targets(query: &Query) -> Vec<String> {
    let task = query.task.trim().replace(std::path::MAIN_SEPARATOR, "/");
    let is_prose = query.navigation.is_none() && task.contains(char::is_whitespace);
    let lines = task.lines().filter(|line| !is_prose && line.contains('/'));
    lines.map(|line| line.trim().trim_matches('`').into()).collect()
}
