//! Takes one framework from its spec to its reply, on a thread of its own.

use std::sync::Arc;
use std::time::Duration;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_view::{IgnoreOverride, mask_prose};

use super::idle::{IdleInstance, IdleInstances};
use super::review::Reply;
use super::tools::with_stderr;
use super::{Host, SelectedPlugin};
use crate::plugin::sandbox::{
    Deadline, Instance, Purpose, RunContext, ServiceReport, Supervised, Trace,
};
use crate::plugin::source::{Loaded, Location};
use crate::plugin::{Cancellation, Info, Needs, Plugin, Request, Retrieval};
use crate::project::{Pin, Section};

/// What one framework is to do.
#[derive(Clone)]
pub struct Job {
    pub request: Request,
    pub purpose: Purpose,
    pub cancellation: Cancellation,
}

/// A framework that is answering a query.
pub struct Run {
    /// What to call it if its thread never reports.
    name: String,
    work: Supervised<Outcome>,
}

/// What running one framework came to.
pub struct Outcome {
    pub reply: Reply,
    pub report: ServiceReport,
    pub trace: Trace,
}

/// A framework that loads.
#[derive(Clone)]
pub struct Described {
    pub info: Info,
    pub location: Location,
    pub pin: Option<Pin>,
    pub needs: Needs,
    pub has_tools: bool,
    /// What a grant would be bound to, if it was loaded with one.
    pub code_sha256: String,
    /// What a plugin with a grant has a copy of, in words.
    pub copied: Option<String>,
    /// What in its packages will not work as it does under Node.
    pub caveats: Vec<String>,
    /// What keeps it from answering, or its needs from being known.
    pub problems: Vec<Diagnostic>,
}

impl Described {
    pub fn new(info: Info, location: Location, pin: Option<Pin>) -> Self {
        Self {
            info,
            location,
            pin,
            needs: Needs::default(),
            has_tools: false,
            code_sha256: String::new(),
            copied: None,
            caveats: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// `selected`, set to load exactly what was described.
    pub fn pinning(&self, selected: &SelectedPlugin) -> SelectedPlugin {
        let mut pinned = SelectedPlugin { location: Ok(self.location.clone()), ..selected.clone() };
        pinned.entry.pin.clone_from(&self.pin);
        pinned
    }
}

/// An instance that has been taken as far towards answering as it would go.
pub(super) struct Prepared {
    pub instance: Instance,
    /// None if `describe` failed.
    info: Option<Info>,
    pub readiness: Result<(), Diagnostic>,
}

impl Job {
    pub fn new(request: Request, purpose: Purpose) -> Self {
        Self { request, purpose, cancellation: Cancellation::default() }
    }
}

impl Run {
    pub fn finish(self) -> Outcome {
        self.work.wait().unwrap_or_else(|failure| Outcome::failed(self.name, failure))
    }
}

impl Outcome {
    fn failed(framework: String, failure: Diagnostic) -> Self {
        let reply =
            Reply { framework, outcome: Err(failure), ignore_override: IgnoreOverride::None };
        Self { reply, report: ServiceReport::default(), trace: Trace::default() }
    }
}

impl Host {
    pub(crate) fn start(
        &self,
        selected: SelectedPlugin,
        snapshot: &Arc<Snapshot>,
        mut job: Job,
    ) -> Run {
        if selected.permit.is_some() {
            // It can send the task on, and people paste errors and settings into a task.
            job.request.task = mask_prose(&job.request.task);
        }
        let host = self.clone();
        let snapshot = snapshot.clone();
        let name = self.name_of(&selected, None);
        let work = Supervised::spawn(move |deadline| {
            let name = host.name_of(&selected, None);
            let _span = tracing::debug_span!("framework", name).entered();
            let outcome = host.answer(&selected, snapshot, deadline, &job);
            outcome.unwrap_or_else(|failure| Outcome::failed(name, failure))
        });
        Run { name, work }
    }

    /// An error means that there is no instance to trace.
    fn answer(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
        job: &Job,
    ) -> Result<Outcome, Diagnostic> {
        let plugin = self.load(selected, &snapshot.view)?.plugin;
        self.check_binding(selected, &plugin)?;
        let cancellation = job.cancellation.clone();
        let context = RunContext {
            cancellation,
            ..self.context(selected, snapshot.clone(), deadline.clone())
        };
        let Prepared { mut instance, info, readiness } =
            self.prepare(selected, &plugin, &context, job)?;
        let is_server = info.as_ref().is_some_and(Info::is_server);
        let uses_tools =
            is_server || instance.has_tools() && !selected.entry.flags.search.0.is_empty();
        let readiness =
            readiness.map_err(|it| if is_server { with_stderr(it, &instance) } else { it });
        let mut outcome = readiness.and_then(|()| {
            // What `discover` did is of use to the next query, so that is never cancelled.
            if job.cancellation.is_set() {
                return Ok(Retrieval { truncated: true, ..Retrieval::default() });
            }
            context.deadline.set_cancellation(job.cancellation.clone(), Duration::ZERO);
            if uses_tools {
                return self.search_with_tools(selected, &mut instance, &job.request);
            }
            Ok(instance.retrieve(&job.request)?.with_only(&job.request.roles))
        });

        let framework = self.name_of(selected, info.as_ref().map(|info| info.name.as_str()));
        let mut report = instance.report();
        let trace = instance.trace();
        if uses_tools {
            let requests = std::mem::take(&mut report.requests);
            if outcome.is_err() || !requests.has_succeeded {
                report.requests.notices =
                    self.explain_search(selected, requests, &job.request, (snapshot, deadline));
            }
        }
        // What the project's view leaves out is no reason for a thin answer from the shared files.
        report.has_browsed &= selected.permit.is_none();
        if report.is_cut_short
            && let Ok(retrieval) = &mut outcome
        {
            // Nor is the instance kept, since it may remember the partial results.
            retrieval.truncated = true;
        } else if outcome.is_ok()
            && let Some(idle) = self.idle_for(selected)
            && let Some(info) = info
        {
            idle.put(&selected.entry.spec, IdleInstance { info, instance });
        }
        let reply = Reply { framework, outcome, ignore_override: context.ignore_override };
        Ok(Outcome { reply, report, trace })
    }

    /// An instance with the network is never kept, and never takes the place of one that was.
    fn idle_for(&self, selected: &SelectedPlugin) -> Option<&IdleInstances> {
        self.idle.as_deref().filter(|_| selected.permit.is_none())
    }

    /// A warm instance if one still holds, and otherwise a new one.
    fn prepare(
        &self,
        selected: &SelectedPlugin,
        plugin: &Plugin,
        context: &RunContext,
        job: &Job,
    ) -> Result<Prepared, Diagnostic> {
        if let Some(warm) = self.idle_for(selected).and_then(|idle| idle.take(&selected.entry.spec))
        {
            let renewed = warm.instance.try_reuse(plugin, context.clone());
            tracing::debug!(is_kept = renewed.is_some(), "there is a warm instance");
            if let Some(instance) = renewed {
                let readiness = self.check_capability(&warm.info, &job.request);
                return Ok(Prepared { instance, info: Some(warm.info), readiness });
            }
        }
        let is_capable = |_: &Instance, info: &Info| self.check_capability(info, &job.request);
        self.start_new(selected, plugin, context, job.purpose, is_capable)
    }

    /// Starts an instance, and runs its `discover` if what it says of itself passes `check`.
    pub(super) fn start_new(
        &self,
        selected: &SelectedPlugin,
        plugin: &Plugin,
        context: &RunContext,
        purpose: Purpose,
        check: impl Fn(&Instance, &Info) -> Result<(), Diagnostic>,
    ) -> Result<Prepared, Diagnostic> {
        let start = |purpose| {
            let mut instance = self.sandbox.start(plugin, context.clone(), purpose)?;
            let info = instance.describe();
            let readiness = info.clone().and_then(|info| {
                check(&instance, &info)?;
                let name = self.name_of(selected, Some(&info.name));
                let _step = self.progress.begin(format!("preparing {name}"));
                instance.discover()
            });
            Ok::<_, Diagnostic>(Prepared { instance, info: info.ok(), readiness })
        };
        let prepared = start(purpose)?;
        if !prepared.instance.has_met_full_disk() {
            return Ok(prepared);
        }
        self.cache.record_failure(&std::io::ErrorKind::StorageFull.into());
        drop(prepared);
        start(Purpose::QueryWithoutCache)
    }

    /// Loads each framework or language and asks what it is, side by side.
    pub(crate) fn describe(
        &self,
        selection: &[SelectedPlugin],
        snapshot: &Arc<Snapshot>,
    ) -> Vec<Result<Described, Diagnostic>> {
        let start = |selected: &SelectedPlugin| {
            let host = self.clone();
            let selected = selected.clone();
            let snapshot = snapshot.clone();
            Supervised::spawn(move |deadline| {
                if selected.section == Section::Language {
                    return host.load_language(&selected, &snapshot.view).map(|(_, it)| it);
                }
                host.describe_framework(&selected, snapshot, deadline)
            })
        };
        let started: Vec<_> = selection.iter().map(start).collect();
        let described = started.into_iter().map(|work| work.wait()?).collect();
        self.cache.evict();
        described
    }

    fn describe_framework(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
    ) -> Result<Described, Diagnostic> {
        let Loaded { plugin, location, pin } = self.load(selected, &snapshot.view)?;
        let context = self.context(selected, snapshot.clone(), deadline.clone());
        let mut instance = self.sandbox.start(&plugin, context, Purpose::Describe)?;
        let info = instance.describe().map_err(|mut failure| {
            // One of them is often the cause.
            if failure.code == Code::LoadFailed && !plugin.caveats.is_empty() {
                failure.message += &format!(" ({})", plugin.caveats.join("; "));
            }
            failure
        })?;
        let mut described = Described::new(info, location, pin);
        described.caveats = plugin.caveats.clone();
        described.code_sha256 = plugin.code_sha256().into();
        described.copied = plugin.copied.clone();
        described.has_tools = instance.has_tools();
        described.problems.extend(self.check_binding(selected, &plugin).err());

        if described.info.is_server() && plugin.script.is_some() {
            described.needs = self.listed_needs(selected).unwrap_or_default();
            return Ok(described);
        }
        let mut needs = instance.needs();
        let has_seen_the_project = plugin.script.is_some() && selected.permit.is_none();
        if has_seen_the_project && needs.as_ref().is_ok_and(|needs| !needs.hosts.is_empty()) {
            // It could have spelled the project into a host or a header, for the user to paste.
            let apart = described.pinning(&selected.apart());
            needs = self.describe_framework(&apart, snapshot, deadline).map(|it| it.needs);
        }
        match needs {
            Ok(needs) => described.needs = needs,
            Err(it) => {
                described.problems.push(it.as_notice(Code::Warning, "its needs are unknown"))
            }
        }
        Ok(described)
    }

    /// `snapshot` is that of the whole project, which a framework with a grant does not get.
    pub(super) fn context(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
    ) -> RunContext {
        let grant = selected.permit.as_ref().map(|permit| permit.grant.clone());
        RunContext {
            snapshot: match &grant {
                Some(grant) => self.shared_snapshot(&snapshot.view, &grant.shared),
                None => snapshot,
            },
            grant,
            ignore_override: selected.ignore_override(),
            settings: selected.entry.settings.clone(),
            flags: selected.entry.flags.clone(),
            limits: self.limits.clone(),
            deadline,
            cancellation: Cancellation::default(),
            may_be_kept: self.idle_for(selected).is_some(),
        }
    }

    fn check_capability(&self, info: &Info, request: &Request) -> Result<(), Diagnostic> {
        let is_missing = |wanted: &&String| !info.capabilities.contains(wanted);
        let Some(wanted) = request.capability.as_ref().filter(is_missing) else { return Ok(()) };
        let declared =
            if info.capabilities.is_empty() { "none".into() } else { info.capabilities.join(", ") };
        let mut message = format!(
            "it does not declare `{}`; its capabilities are: {declared}",
            one_line(wanted, 64)
        );
        let others =
            self.registry.entries().iter().filter(|it| it.info.capabilities.contains(wanted));
        let others: Vec<&str> = others.map(|it| it.name.as_str()).collect();
        if !others.is_empty() {
            message += &format!("; frameworks that do: {}", others.join(", "));
        }
        Err(Diagnostic::new(Code::Unsupported, message))
    }
}
