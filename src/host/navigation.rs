//! The questions about the code itself, and which frameworks they are put to.

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::Result;
use proagent_view::View;

use super::{Host, SelectedPlugin, globs};
use crate::project::Project;

/// The bundled framework that answers them all, unless one of the project's does.
pub const DEFAULT_NAVIGATOR: &str = "symbols";

/// A question about the code itself. Each is a capability that any framework may declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Navigation {
    /// Every definition and use of a name.
    References,
    /// The definitions that one calls.
    Callees,
    /// A file's definitions, or a map of a folder.
    Outline,
    /// The text of a definition, a file or some lines.
    Read,
    /// The commits that made some lines what they are.
    History,
    /// What a change touches, and the tests to run. Its target may also be a range of commits, or
    /// empty for the uncommitted changes.
    Impact,
}

impl Navigation {
    /// The capability that a framework declares to answer it.
    pub fn capability(self) -> &'static str {
        // `impact` is older, and is asked of files.
        if self == Self::Impact { "change-impact" } else { self.command() }
    }

    /// Whether it is an error to give nothing to look for.
    pub(crate) fn needs_target(self) -> bool {
        !matches!(self, Self::Outline | Self::Impact)
    }

    /// The name of the command, and of the tool.
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Callees => "callees",
            Self::References => "references",
            Self::Outline => "outline",
            Self::Read => "read",
            Self::History => "history",
            Self::Impact => "impact",
        }
    }
}

impl Host {
    /// The project's frameworks that declare the capability, or else the bundled one. A notice names
    /// each that might have declared it, and does not load.
    pub(super) fn select_navigators(
        &self,
        project: &Project,
        navigation: Navigation,
    ) -> Result<(Vec<SelectedPlugin>, Vec<Diagnostic>)> {
        let mut configured = self.configured(project);
        let capability = navigation.capability();
        configured.retain(|selected| selected.permit.is_none() && !selected.entry.is_server);
        let summaries = self.summarise_all(project, &configured)?;
        let mut chosen = Vec::new();
        let mut notices = Vec::new();
        for (selected, framework) in configured.iter().zip(summaries) {
            if framework.capabilities.iter().any(|declared| declared == capability) {
                chosen.push(selected.clone());
            } else if framework.capabilities.is_empty() {
                let opening = format!("`{}` was not asked", framework.name);
                let failures = framework.diagnostics.iter();
                notices.extend(failures.map(|it| it.as_notice(Code::Skipped, &opening)));
            }
        }
        if chosen.is_empty() {
            chosen.push(SelectedPlugin::of_listed(self.registry.built_in(DEFAULT_NAVIGATOR)));
        }
        Ok((chosen, notices))
    }

    /// The targets of `task`, which has one on each line, with their paths spelled as in results.
    pub(super) fn with_targets_spelled(
        &self,
        view: &View,
        navigation: Navigation,
        task: &str,
    ) -> String {
        let spell = |target: &str| {
            // These ask about a definition, and a folder may well have its name.
            let is_name = matches!(navigation, Navigation::References | Navigation::Callees)
                && !target.contains(':');
            if is_name { target.into() } else { self.with_path_from_root(view, target) }
        };
        if navigation == Navigation::Outline {
            return self.with_path_from_root(view, task);
        }
        Vec::from_iter(task.lines().filter(|it| !it.trim().is_empty()).map(spell)).join("\n")
    }

    /// A target with its path spelled as in results, if it begins with one that exists, or with a glob
    /// that matches just one file.
    fn with_path_from_root(&self, view: &View, target: &str) -> String {
        /// A Windows path has a colon of its own, and a name may have several.
        const MAX_COLONS: usize = 3;
        let target = target.trim();
        let colons = target.match_indices(':').map(|(at, _)| at).take(MAX_COLONS);
        for end in std::iter::once(target.len()).chain(colons).filter(|&end| end > 0) {
            let path = self.display_path(view, &target[..end]);
            let path = path.filter(|path| view.find(path).is_ok());
            if let Some(path) = path.or_else(|| globs::only_file(self, view, &target[..end])) {
                return format!("{}{}", if path.is_empty() { "." } else { &path }, &target[end..]);
            }
        }
        if target.is_empty() { ".".into() } else { target.into() }
    }
}
