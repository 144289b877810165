//! Applies the project's installed adapters, which can only narrow the view.

use std::path::Path;

use proagent_adapters::{Adapter, Report};
use proagent_base::error::{Error, ErrorKind, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage::is_too_wide;
use proagent_base::text::count;
use proagent_view::AdapterFilter;
use proagent_view::repository::is_linked_worktree;

use super::Host;
use crate::plugin::source::relative_spec;

/// The skill whose job is ours. Read paths that were granted for other work do not bound it.
const OWN_SKILL: &str = "repo-map";

impl Host {
    pub(crate) fn adapters(&self) -> Result<Vec<Adapter>, Report> {
        Ok(self.installations()?.into_iter().flat_map(|(_, adapters)| adapters).collect())
    }

    /// An invalid installation is an error, because the project meant to allow less than all.
    pub(super) fn adapter_filters(&self) -> Result<Vec<AdapterFilter>> {
        let installations = self.installations().map_err(|report| invalid(&report))?;
        Ok(installations.iter().map(|(folder, adapters)| filter_of(folder, adapters)).collect())
    }

    /// Each declaration at or above the current folder, so that working from a submodule or a
    /// package lifts nothing. Files are named from the root.
    fn installations(&self) -> Result<Vec<(&Path, Vec<Adapter>)>, Report> {
        let is_inside = self.working_folder.starts_with(&self.root);
        let start = if is_inside { &self.working_folder } else { &self.root };
        let mut found = Vec::new();
        for folder in start.ancestors().filter(|_| !self.ignores_project_adapters) {
            if folder != &*self.root && is_too_wide(folder) {
                break;
            }
            let rename = |file: &mut String| {
                *file =
                    relative_spec(&folder.join(&*file), &self.root).trim_start_matches("./").into();
            };
            let mut installed = proagent_adapters::installed(folder).map_err(|mut report| {
                report.problems.iter_mut().for_each(|problem| rename(&mut problem.file));
                report
            })?;
            installed.iter_mut().flatten().for_each(|adapter| rename(&mut adapter.file));
            found.extend(installed.map(|adapters| (folder, adapters)));
            // A worktree has its own copy, and the paths of the checkout around it are not its own.
            if self.root.starts_with(folder) && is_linked_worktree(folder) {
                break;
            }
        }
        Ok(found)
    }
}

fn filter_of(folder: &Path, adapters: &[Adapter]) -> AdapterFilter {
    let mut filter = AdapterFilter::new(folder);
    for adapter in adapters {
        for path in &adapter.ignored_paths {
            filter.exclude(path, &adapter.file);
        }
        for path in bounding_paths(adapter) {
            filter.allow(path);
        }
        for path in &adapter.documentation_precedence {
            filter.prefer(path);
        }
    }
    filter
}

/// The adapter's read paths, if they apply to retrieval.
pub fn bounding_paths(adapter: &Adapter) -> &[String] {
    if adapter.skills.iter().any(|it| it == OWN_SKILL) { &adapter.safe_read_paths } else { &[] }
}

fn invalid(report: &Report) -> Error {
    let first =
        report.problems.first().map(|it| format!("`{}`: {} ({})", it.file, it.message, it.code));
    let problems = count(report.problems.len(), "problem");
    let message = format!(
        "the project's adapters are invalid: {} ({problems} in all)",
        first.unwrap_or_default()
    );
    Error::of_kind(ErrorKind::ProjectAdapters, message).with_remedy(Remedy::MendAdapters)
}
