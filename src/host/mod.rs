//! The library's entry point. It picks the frameworks for a query, runs them side by side, and has
//! their replies reviewed.

mod accepted;
mod adapters;
mod dependencies;
mod disk_check;
mod globs;
mod grants;
mod idle;
mod languages;
mod listing;
mod loading;
mod navigation;
mod needs;
mod notices;
mod permit;
mod request;
pub(crate) mod review;
mod run;
mod selected_plugin;
mod selection;
pub(crate) mod tools;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use accepted::{Accepted, Changed};
pub(crate) use adapters::bounding_paths;
pub use listing::{Framework, Origin};
pub(crate) use navigation::DEFAULT_NAVIGATOR;
pub use navigation::Navigation;
pub(crate) use needs::NeedFix;
pub use needs::{Need, NeedKind};
pub(crate) use notices::about_replaced_characters;
pub(crate) use permit::Permit;
use proagent_base::answer::{Answer, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_base::limits::Limits;
use proagent_base::progress::Progress;
use proagent_base::storage::{self, Cache};
use proagent_base::text::unused_name;
use proagent_code::{Engine, Snapshot};
use proagent_view::{Policy, Scopes};
pub use request::{Query, Remote};
pub(crate) use request::{Settings, trial_request};
pub(crate) use run::{Described, Job, Outcome, Run};
pub(crate) use selected_plugin::SelectedPlugin;
pub(crate) use selection::DEFAULT_FRAMEWORK;

use crate::plugin::sandbox::{Purpose, Sandbox, Trace};
use crate::plugin::source::Registry;
use crate::project::{self, Approvals, Project};

/// How to open a [`Host`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The project's folder. By default, the nearest one at or above the current folder that has
    /// a `proagent.toml`, a session or a `.git`, or else the current folder.
    pub root: Option<PathBuf>,
    /// What each framework may use.
    pub limits: Limits,
    /// Keeps the project's files, its index and plugin instances in memory between queries, and has
    /// the system report changes where it can. It costs memory, and suits a host that answers many.
    pub keeps_warm: bool,
    /// Goes on as if the project had installed no adapters, and so without their limits.
    pub ignores_project_adapters: bool,
}

/// Answers queries about one project. Each call sees the project's files as they are then.
///
/// Its methods block, and may be called from many threads at once. Clones share everything.
#[derive(Clone)]
pub struct Host {
    root: Arc<Path>,
    current: Arc<Path>,
    /// The folder that the work is in, from which adapters are looked for upwards.
    working_folder: Arc<Path>,
    limits: Limits,
    registry: Arc<Registry>,
    cache: Cache,
    progress: Progress,
    engine: Arc<Engine>,
    sandbox: Arc<Sandbox>,
    /// None for a host that keeps no instance between queries.
    idle: Option<Arc<idle::IdleInstances>>,
    fetches: Arc<loading::Fetches>,
    /// Whether a plugin that has to be fetched is waited for, up to the limits on a fetch.
    is_patient: bool,
    ignores_project_adapters: bool,
}

impl Host {
    /// Finds the project. Nothing is fetched, compiled or indexed until a call needs it.
    pub fn open(options: Options) -> Result<Self> {
        Self::open_from(project::current_folder()?, options)
    }

    /// As if the canonical folder `current` were the current one.
    pub(crate) fn open_from(current: PathBuf, options: Options) -> Result<Self> {
        let root = project::find_root(options.root.as_deref(), &current)?;
        let cache = Cache::new(&root);
        let progress = Progress::default();
        Ok(Self {
            engine: Arc::new(Engine::new(&root, &cache, &progress, options.keeps_warm)),
            root: root.into(),
            working_folder: current.as_path().into(),
            current: current.into(),
            limits: options.limits,
            registry: Arc::new(Registry::load()?),
            sandbox: Arc::new(Sandbox::new(cache.clone(), progress.clone())),
            idle: options.keeps_warm.then(Arc::default),
            fetches: Arc::default(),
            is_patient: false,
            ignores_project_adapters: options.ignores_project_adapters,
            cache,
            progress,
        })
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// This host, for a caller whose paths start at the root, as those in results do.
    pub(crate) fn with_paths_from_root(self) -> Self {
        Self { current: self.root.clone(), ..self }
    }

    /// Where a path that the user typed starts from.
    pub(crate) fn current_folder(&self) -> &Path {
        &self.current
    }

    pub(crate) fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.cache
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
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
        let _span = tracing::debug_span!("query").entered();
        let project = Project::load(&self.root)?;
        let snapshot = self.with_dependencies(&project, self.snapshot(&project)?, query)?;
        self.retrieve_from(&project, snapshot, query, || self.select_for(&project, query))
    }

    /// `select` gives the frameworks to ask, and any notices of those that it has left out.
    pub(crate) fn retrieve_from(
        &self,
        project: &Project,
        snapshot: Arc<Snapshot>,
        query: &Query,
        select: impl FnOnce() -> Result<(Vec<SelectedPlugin>, Vec<Diagnostic>)>,
    ) -> Result<Vec<(Answer, Trace)>> {
        let (request, mut shared_notices) = query.to_request(self, &snapshot.view)?;
        let scopes = Scopes::new(&request.scopes).map_err(Error::invalid_input)?;
        let (selection, notices) = select()?;
        shared_notices.extend(notices);

        // A slow fetch holds up nothing that the caller would rather have, if it is alone or asked for.
        let is_asked_for = selection.len() == 1 || !query.specs.is_empty();
        let mut host = if is_asked_for { self.patient() } else { self.clone() };
        let mut purpose = if query.is_cold { Purpose::ColdQuery } else { Purpose::Query };
        if snapshot.view.shows_dependencies() {
            // No plugin may remember them in the next query.
            (host.idle, purpose) = (None, Purpose::QueryWithoutCache);
        }
        let start = |selected: SelectedPlugin| {
            let request = match &selected.permit {
                Some(permit) => self.request_for(&permit.grant, &snapshot.view, &request, query),
                None => request.clone(),
            };
            let cancellation = query.cancellation.clone();
            host.start(selected, &snapshot, Job { request, purpose, cancellation })
        };
        let runtime = selection.iter().find_map(|selected| selected.location().ok()?.runtime());
        let runs: Vec<_> = selection.into_iter().map(start).collect();
        self.sandbox.prepare(runtime.as_ref());
        let mut replies = Vec::<review::Reply>::new();
        let mut records = Vec::new();
        for Outcome { mut reply, report, trace } in runs.into_iter().map(Run::finish) {
            let is_taken = |name: &str| replies.iter().any(|earlier| earlier.framework == name);
            reply.framework = unused_name(&reply.framework, is_taken);
            records.push((report, trace, reply.outcome.is_ok()));
            replies.push(reply);
        }

        let view = &snapshot.view;
        shared_notices.extend(notices::about_the_view(project, view));
        shared_notices.extend_from_slice(snapshot.syntax.problems());
        let notices_for = |position: usize, answer: &Answer| {
            let (report, _, has_answered) = &records[position];
            let mut notices = notices::about_the_answer(answer, report, view, &scopes, &query.task);
            notices.extend(shared_notices.iter().filter(|_| *has_answered).cloned());
            notices
        };
        let mut answers = review::review(
            replies,
            view,
            query.max_bytes as usize,
            self.limits.timeout,
            notices_for,
        );
        review::annotate(&mut answers, &snapshot, query, self.limits.timeout);
        self.cache.evict();
        if view.is_listed() {
            // Freeing the listing of a large tree takes a tenth of the query's time.
            std::thread::Builder::new().spawn(move || drop(snapshot)).ok();
        }
        Ok(answers.into_iter().zip(records.into_iter().map(|(_, trace, _)| trace)).collect())
    }

    /// The project as frameworks may see it now.
    pub(crate) fn snapshot(&self, project: &Project) -> Result<Arc<Snapshot>> {
        self.snapshot_without(project, None)
    }

    /// The same, without one more file. Its path is canonical.
    pub(crate) fn snapshot_without(
        &self,
        project: &Project,
        excluded_file: Option<PathBuf>,
    ) -> Result<Arc<Snapshot>> {
        let policy = Policy { excluded_file, ..self.policy(&project.approvals)? };
        let outside = project.outside_folders().0;
        let languages = self.languages(project);
        Ok(Arc::new(self.engine.snapshot(&outside, policy, languages)))
    }

    /// What the user's approvals and the project's adapters add to the view's rules.
    pub(crate) fn policy(&self, approvals: &Approvals) -> Result<Policy> {
        // The index would otherwise index itself, and show one project's files to another.
        let own_folders = [storage::cache_folder(), storage::state_folder()].into_iter().flatten();
        let own_folders = own_folders.map(|folder| storage::canonical_or_planned(&folder));
        Ok(Policy {
            allow_read: approvals.granted.allow_read.iter().cloned().collect(),
            not_secret: approvals.granted.not_secret.iter().cloned().collect(),
            // Either may be the project's root, which cannot be hidden as a whole.
            excluded: own_folders
                .flat_map(|it| {
                    [it.join(storage::CACHE_SUBFOLDER), it.join(project::APPROVALS_SUBFOLDER), it]
                })
                .collect(),
            adapter_filters: self.adapter_filters()?.into(),
            ..Policy::default()
        })
    }
}
