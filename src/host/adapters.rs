//! Applies the project's installed adapters, which can only narrow the view.

use std::sync::Arc;

use super::Host;
use crate::error::{Error, Result};
use crate::project_adapters::{self, Adapter, Report};
use crate::text::count;
use crate::workspace::view::Bounds;

/// The skill whose job is ours. Read paths that were granted for other work do not bound it.
const OWN_SKILL: &str = "repo-map";

impl Host {
    pub(crate) fn adapters(&self) -> Result<Vec<Adapter>, Report> {
        match self.ignores_project_adapters {
            true => Ok(Vec::new()),
            false => project_adapters::installed(&self.root).map(Option::unwrap_or_default),
        }
    }

    /// An invalid installation is an error, because the project meant to allow less than all.
    pub(super) fn bounds(&self) -> Result<Option<Arc<Bounds>>> {
        let adapters = self.adapters().map_err(|report| invalid(&report))?;
        let mut bounds = Bounds::new(&self.root);
        for adapter in &adapters {
            adapter.ignored_paths.iter().for_each(|path| bounds.exclude(path, &adapter.file));
            bounding_paths(adapter).iter().for_each(|path| bounds.admit(path));
            adapter.documentation_precedence.iter().for_each(|path| bounds.prefer(path));
        }
        Ok((!adapters.is_empty()).then(|| bounds.into()))
    }
}

/// The adapter's read paths, if they apply to retrieval.
pub fn bounding_paths(adapter: &Adapter) -> &[String] {
    if adapter.skills.iter().any(|it| it == OWN_SKILL) { &adapter.safe_read_paths } else { &[] }
}

fn invalid(report: &Report) -> Error {
    let first =
        report.problems.first().map(|it| format!("`{}`: {} ({})", it.file, it.message, it.code));
    Error::new(format!("the project's adapters are invalid: {}", first.unwrap_or_default()))
        .with_hint(format!(
            "`proagent adapters validate --installation` shows the {}; \
             `--no-project-adapters` goes on without their limits",
            count(report.problems.len(), "problem")
        ))
}
