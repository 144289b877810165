//! A caller's question, and the checks that it passes before any guest sees it.

use indexmap::IndexSet;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_base::facts::ReferenceKind;
use proagent_base::grant::Grant;
use proagent_base::limits::MAX_TASK_BYTES;
use proagent_base::remedy::Remedy;
use proagent_base::storage::canonical_or_planned;
use proagent_base::text::one_line;
use proagent_view::{Absent, MAX_PATH_BYTES, Scopes, View, normalise};

use super::{Host, Navigation, globs};
use crate::plugin::{Cancellation, Request};

pub type Settings = serde_json::Map<String, serde_json::Value>;

/// Whether a query is put to the frameworks that the user has granted the network. Such a framework
/// can send the task to its hosts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remote {
    /// It is not, so the task stays on this machine.
    #[default]
    Never,
    /// They are asked along with the others.
    Also,
    /// They alone are asked.
    Only,
}

/// A request for context.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Plain text: a name, a question or a whole bug report.
    pub task: String,
    /// The names of the frameworks to ask, in place of the project's own. Each must be one that the
    /// project uses or that is bundled, so they are safe to take from a model.
    pub frameworks: Vec<String>,
    /// Like `frameworks`, but any name, path or URL.
    ///
    /// These count as typed by the user, and are fetched and loaded without approval. Never take
    /// them from a model or from a project's files.
    pub specs: Vec<String>,
    /// The files and folders to look in, or globs for them. Empty means everywhere.
    pub scopes: Vec<String>,
    /// The most bytes of snippet text, for all frameworks together.
    pub max_bytes: u32,
    /// 0 asks for the tight answer, and higher values for wider ones.
    pub depth: Option<u32>,
    /// Asks only the frameworks that declare this capability, and tells them to use it.
    pub capability: Option<String>,
    /// For [`Navigation::References`]: lists only the lines with these roles. Empty means the usual ones.
    pub only: Vec<ReferenceKind>,
    /// Whether the task may leave this machine, through a framework that has a grant for the network.
    pub remote: Remote,
    /// What the user has granted the one framework in `specs`, for this query alone.
    pub(crate) grant: Option<Grant>,
    /// Settings that the user has typed for that framework, on top of the project's.
    pub(crate) settings: Settings,
    /// Whether each framework is to start with an empty `/cache`.
    pub(crate) is_cold: bool,
    pub(crate) navigation: Option<Navigation>,
    pub(crate) cancellation: Cancellation,
}

impl Query {
    pub(crate) const DEFAULT_MAX_BYTES: u32 = 16_384;

    /// A query to the project's own frameworks, with a budget of 16,384 bytes.
    pub fn new(task: impl Into<String>) -> Self {
        Self {
            task: task.into(),
            frameworks: Vec::new(),
            scopes: Vec::new(),
            max_bytes: Self::DEFAULT_MAX_BYTES,
            depth: None,
            capability: None,
            only: Vec::new(),
            specs: Vec::new(),
            remote: Remote::Never,
            grant: None,
            settings: Settings::new(),
            is_cold: false,
            navigation: None,
            cancellation: Cancellation::default(),
        }
    }

    /// A question about a name, a path, `PATH:NAME`, `PATH:LINE` or `PATH:FIRST-LAST`. It is put to
    /// the project's frameworks that declare its capability, or else to the bundled `symbols`.
    /// Where the question takes several targets, they stand one to a line.
    pub fn navigate(navigation: Navigation, target: impl Into<String>) -> Self {
        let capability = Some(navigation.capability().into());
        Self { capability, navigation: Some(navigation), ..Self::new(target) }
    }

    /// What the guests are asked, and a notice for each scope that holds nothing.
    pub(super) fn to_request(
        &self,
        host: &Host,
        view: &View,
    ) -> Result<(Request, Vec<Diagnostic>)> {
        if self.task.len() > MAX_TASK_BYTES {
            let message = format!(
                "the task is {} bytes long, and the limit is {MAX_TASK_BYTES}",
                self.task.len()
            );
            return Err(
                Error::invalid_input(message).with_hint("keep the part that describes the problem")
            );
        }
        if let Some(navigation) = self.navigation.filter(|it| it.needs_target())
            && self.task.trim().is_empty()
        {
            let message = format!("`{}` was given nothing to look for", navigation.command());
            return Err(
                Error::invalid_input(message).with_hint("give a name, such as `Charge.settle`")
            );
        }
        let (scopes, notices) = host.resolve_scopes(view, &self.scopes)?;
        let task = match self.navigation {
            None => self.task.clone(),
            Some(navigation) => host.with_targets_spelled(view, navigation, &self.task),
        };
        let capability = self.capability.clone();
        let Self { max_bytes, depth, .. } = *self;
        let roles = self.only.clone();
        Ok((Request { task, scopes, max_bytes, depth, capability, roles }, notices))
    }
}

/// A plain query for trying a plugin out.
pub fn trial_request(task: &str) -> Request {
    let max_bytes = Query::DEFAULT_MAX_BYTES;
    Request {
        task: task.into(),
        scopes: Vec::new(),
        max_bytes,
        depth: None,
        capability: None,
        roles: Vec::new(),
    }
}

impl Host {
    /// The literal paths that the scopes stand for, and a notice for each that holds nothing.
    fn resolve_scopes(
        &self,
        view: &View,
        given: &[String],
    ) -> Result<(Vec<String>, Vec<Diagnostic>)> {
        if given.len() > Scopes::MAX_TYPED {
            return Err(Error::invalid_input(format!(
                "there are more than {} scopes",
                Scopes::MAX_TYPED
            )));
        }
        Scopes::new(given).map_err(Error::invalid_input)?;
        let (mut scopes, mut notices) = (IndexSet::new(), Vec::new());
        for typed in given {
            let verb = match globs::expand(self, view, typed)? {
                Some(paths) if !paths.is_empty() => {
                    scopes.extend(paths);
                    continue;
                }
                Some(_) => "matches",
                None => "names",
            };
            let shown = one_line(typed, 300);
            let scope = self.literal_scope(view, typed).ok_or_else(|| {
                Error::invalid_input(format!("the scope `{shown}` is outside the project"))
                    .with_remedy(Remedy::AddFolder(None))
            })?;
            let problem = match view.find(&scope) {
                Err(_) => Some(format!("{verb} no visible file or folder")),
                // Such as a folder of pnpm's links, which no listing follows.
                Ok(_) if view.is_in_dependency(&scope) && view.count_files(&scope, 0) == 0 => {
                    Some("holds no visible file; if it holds links to packages, name one".into())
                }
                Ok(_) => None,
            };
            let message = problem.map(|problem| format!("the scope `{shown}` {problem}"));
            notices.extend(message.map(|message| Diagnostic::new(Code::Warning, message)));
            scopes.insert(scope);
        }
        Ok((Vec::from_iter(scopes), notices))
    }

    /// How a plugin is given a scope that is no glob. None if it is outside every root.
    pub(super) fn literal_scope(&self, view: &View, typed: &str) -> Option<String> {
        let scope = self.display_path(view, typed)?;
        let scope = view.find(&scope).map_or(scope, |found| found.path);
        Some(if scope.is_empty() { ".".into() } else { scope })
    }

    /// How results spell a path that the user typed. None if it is outside every root.
    ///
    /// People type paths from the current folder, and agents pass on the ones in results, which
    /// start at the root. Either works.
    pub(crate) fn display_path(&self, view: &View, typed: &str) -> Option<String> {
        if typed.len() > MAX_PATH_BYTES {
            return None;
        }
        let typed = typed.replace(std::path::MAIN_SEPARATOR, "/");
        let from_here = self.current.join(&typed);
        // The last name stays as typed: it may be a link, which the view has to judge.
        let real = match from_here.parent().zip(from_here.file_name()) {
            Some((folder, name)) => canonical_or_planned(folder).join(name),
            None => canonical_or_planned(&from_here),
        };
        let from_here = view.display_path(&real).and_then(|path| normalise(&path));
        let as_cited =
            normalise(&typed).filter(|path| !matches!(view.find(path), Err(Absent::Outside)));
        if real.symlink_metadata().is_ok() {
            from_here.or(as_cited)
        } else {
            as_cited.or(from_here)
        }
    }
}
