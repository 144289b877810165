//! The library's entry point. It picks the frameworks for a query, runs them side by side, and has
//! their replies reviewed.

mod adapters;
mod choice;
mod listing;
mod request;
pub(crate) mod review;
mod run;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use adapters::bounding_paths;
pub(crate) use choice::{Choice, DEFAULT_FRAMEWORK};
pub use listing::{Framework, Origin};
pub use request::Query;
pub(crate) use request::trial_query;
pub(crate) use run::{Described, Request, Run};

use crate::answer::{Answer, Code, Diagnostic};
use crate::engine::Workspace;
use crate::engine::view::{Policy, View};
use crate::error::Result;
use crate::limits::Limits;
use crate::plugin::sandbox::{Purpose, Sandbox, Trace};
use crate::plugin::source::Registry;
use crate::progress::Progress;
use crate::project::{self, Project};
use crate::storage::{self, Cache};
use crate::text::unused_name;

/// How to open a [`Host`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The project's folder. By default, the nearest one at or above the current folder that has
    /// a `proagent.toml`, a session or a `.git`, or else the current folder.
    pub root: Option<PathBuf>,
    /// What each framework may use.
    pub limits: Limits,
    /// Keeps plugin instances and the index in memory between queries, for as long as the files
    /// that they read stay the same. It costs memory, and suits a host that answers many.
    pub keeps_warm: bool,
    /// Goes on as if the project had installed no adapters, and so without their limits.
    pub ignores_project_adapters: bool,
}

/// Answers queries about one project. Each call sees the project's files as they are then.
///
/// Its methods block, and may be called from many threads at once. Clones share everything.
#[derive(Clone)]
pub struct Host {
    pub(crate) root: Arc<Path>,
    /// Where a path that the user typed starts from.
    pub(crate) current: Arc<Path>,
    /// The folder that the work is in, from which adapters are looked for upwards.
    pub(crate) working_folder: Arc<Path>,
    pub(crate) limits: Limits,
    pub(crate) registry: Arc<Registry>,
    pub(crate) cache: Cache,
    pub(crate) progress: Progress,
    sandbox: Arc<Sandbox>,
    idle: Option<Arc<warm::Idle>>,
    ignores_project_adapters: bool,
}

impl Host {
    /// Finds the project. Nothing is fetched, compiled or indexed until a call needs it.
    pub fn open(options: Options) -> Result<Self> {
        Self::open_from(project::current_folder()?, options)
    }

    /// As if the canonical folder `current` were the current one.
    pub(crate) fn open_from(current: PathBuf, options: Options) -> Result<Self> {
        let (cache, progress) = (Cache::default(), Progress::default());
        Ok(Self {
            root: project::find_root(options.root.as_deref(), &current)?.into(),
            working_folder: current.as_path().into(),
            current: current.into(),
            limits: options.limits,
            registry: Arc::new(Registry::load()?),
            sandbox: Arc::new(Sandbox::new(cache.clone(), progress.clone())),
            idle: options.keeps_warm.then(Arc::default),
            ignores_project_adapters: options.ignores_project_adapters,
            cache,
            progress,
        })
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Asks each framework, and returns one answer for each, in order.
    ///
    /// A framework that fails gives an empty answer with a diagnostic. An error means that the
    /// query itself, or one of the project's stored files, cannot be used.
    pub fn retrieve(&self, query: &Query) -> Result<Vec<Answer>> {
        Ok(self.retrieve_traced(query)?.into_iter().map(|(answer, _)| answer).collect())
    }

    /// Problems that affect speed but no result, such as a cache that cannot be written.
    pub fn warnings(&self) -> Vec<String> {
        self.cache.warning().into_iter().collect()
    }

    pub(crate) fn retrieve_traced(&self, query: &Query) -> Result<Vec<(Answer, Trace)>> {
        let project = Project::load(&self.root)?;
        let workspace = self.workspace(&project)?;
        let (request, mut notices) = query.to_request(self, &workspace.view)?;
        let cancellation = query.cancellation.clone();
        let request = Request { query: request, purpose: Purpose::Query, cancellation };
        let mut choices = self.choose_known(&project, &query.frameworks)?;
        if choices.is_empty() || !query.specs.is_empty() {
            choices.extend(self.choose(&project, &query.specs)?);
        }

        let started: Vec<_> = choices
            .into_iter()
            .map(|choice| self.start(choice, &workspace, request.clone()))
            .collect();
        self.sandbox.prepare();
        let (mut replies, traces): (Vec<_>, Vec<_>) = started.into_iter().map(Run::finish).unzip();

        notices.extend(view_notices(&project, &workspace.view));
        let mut names: Vec<String> = Vec::new();
        for reply in &mut replies {
            reply.framework =
                unused_name(&reply.framework, |name| names.iter().any(|taken| taken == name));
            names.push(reply.framework.clone());
            reply.notices.extend(notices.iter().filter(|_| reply.outcome.is_ok()).cloned());
            if workspace.view.is_narrowed()
                && reply.outcome.as_ref().is_ok_and(|it| it.snippets.is_empty())
            {
                let message =
                    "the project's adapters hide some files; `proagent status` says which";
                reply.notices.push(Diagnostic::new(Code::Skipped, message));
            }
        }
        let answers =
            review::review(replies, &workspace.view, query.max_bytes as usize, self.limits.timeout);
        self.cache.tidy();
        // Freeing the listing of a large tree takes a tenth of the query's time.
        std::thread::Builder::new().spawn(move || drop(workspace)).ok();
        Ok(answers.into_iter().zip(traces).collect())
    }

    pub(crate) fn workspace(&self, project: &Project) -> Result<Arc<Workspace>> {
        // The index would otherwise index itself, and show one project's files to another.
        let own_folders = [storage::cache_folder(), storage::state_folder()].into_iter().flatten();
        let policy = Policy {
            allow_read: project.approvals.granted.allow_read.iter().cloned().collect(),
            excluded: own_folders.map(|folder| storage::canonical_or_planned(&folder)).collect(),
            only: None,
            bounds: self.bounds()?.into(),
        };
        let view = View::new(&self.root, &project.outside_folders().0, policy);
        Ok(Arc::new(Workspace::new(view, self.cache.clone(), self.progress.clone())))
    }
}

/// Why the view holds less than the user may expect.
fn view_notices(project: &Project, view: &View) -> Vec<Diagnostic> {
    let unapproved = project.outside_folders().1.into_iter().map(|folder| {
        let folder = folder.display();
        format!("the outside folder `{folder}` is not approved; allow it with `proagent init --context {folder}`")
    });
    let ignored = view.mounts().iter().filter_map(|mount| {
        let (rule, folder) = (mount.root_hidden_by()?, mount.real_path().display());
        Some(format!(
            "the whole of `{folder}` {rule}; allow it with `proagent init --allow-read {folder}`"
        ))
    });
    unapproved.chain(ignored).map(|message| Diagnostic::new(Code::Skipped, message)).collect()
}
