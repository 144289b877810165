//! Takes one framework from its spec to its reply, on a thread of its own.

use std::sync::Arc;

use super::warm::Ready;
use super::{Choice, Host};
use crate::answer::{Code, Diagnostic};
use crate::engine::Workspace;
use crate::engine::view::Reach;
use crate::plugin::sandbox::{
    Cancellation, Clock, Grant, Info, Purpose, Query, Retrieval, Supervised, Trace,
};
use crate::plugin::source::{Loaded, Loader, Location};
use crate::project::Pin;
use crate::query::review::Reply;
use crate::text::one_line;

/// A framework that is answering a query.
pub struct Run {
    /// What to call it if its thread never reports.
    name: String,
    work: Supervised<(Reply, Trace)>,
}

/// A framework that loads.
#[derive(Clone)]
pub struct Described {
    pub info: Info,
    pub location: Location,
    pub pin: Option<Pin>,
}

impl Run {
    pub fn finish(self) -> (Reply, Trace) {
        self.work.wait().unwrap_or_else(|failure| (failed(self.name, failure), Trace::default()))
    }
}

fn failed(framework: String, failure: Diagnostic) -> Reply {
    Reply { framework, outcome: Err(failure), notices: Vec::new(), reach: Reach::Visible }
}

/// What one framework is asked.
#[derive(Clone)]
pub struct Request {
    pub query: Query,
    pub purpose: Purpose,
    pub cancellation: Cancellation,
}

impl Request {
    pub fn new(query: Query, purpose: Purpose) -> Self {
        Self { query, purpose, cancellation: Cancellation::default() }
    }
}

impl Host {
    pub(crate) fn start(
        &self,
        choice: Choice,
        workspace: &Arc<Workspace>,
        request: Request,
    ) -> Run {
        let (host, workspace, name) =
            (self.clone(), workspace.clone(), self.name_of(&choice, None));
        let work = Supervised::spawn(move |clock| {
            host.answer(&choice, host.grant(&choice, workspace, clock), request).unwrap_or_else(
                |failure| (failed(host.name_of(&choice, None), failure), Trace::default()),
            )
        });
        Run { name, work }
    }

    /// An error means that there is no instance to trace.
    fn answer(
        &self,
        choice: &Choice,
        grant: Grant,
        request: Request,
    ) -> Result<(Reply, Trace), Diagnostic> {
        let (clock, reach, spec) = (grant.clock.clone(), grant.reach, &choice.entry.spec);
        let Loaded { plugin, .. } = self.load(choice, &grant.workspace)?;
        let warm = self.idle.as_ref().and_then(|idle| idle.take(spec));
        let warm =
            warm.and_then(|it| Some((it.info, it.instance.renewed(&plugin, grant.clone())?)));
        let is_warm = warm.is_some();
        let (info, mut instance) = match warm {
            Some((info, instance)) => (Ok(info), instance),
            None => {
                let mut instance = self.sandbox.start(&plugin, grant, request.purpose)?;
                (instance.describe(), instance)
            }
        };
        let framework = self.name_of(choice, info.as_ref().ok().map(|info| info.name.as_str()));
        let outcome = info.clone().and_then(|info| {
            self.check_capability(&info, &request.query)?;
            if !is_warm {
                let _step = self.progress.begin(format!("preparing {framework}"));
                instance.discover()?;
                if self.idle.is_some() {
                    instance.note_discovered();
                }
            }
            // What came before is of use to the next query, so only this part can be cancelled.
            if request.cancellation.is_set() {
                return Ok(Retrieval {
                    snippets: Vec::new(),
                    truncated: true,
                    warnings: Vec::new(),
                });
            }
            clock.obey(request.cancellation);
            instance.retrieve(&request.query)
        });
        let (notices, trace) = (instance.notices(), instance.trace());
        if let (Some(idle), Ok(info), Ok(_)) = (&self.idle, info, &outcome) {
            idle.put(spec, Ready { info, instance });
        }
        Ok((Reply { framework, outcome, notices, reach }, trace))
    }

    /// Loads each framework and asks what it is, side by side.
    pub(crate) fn describe(
        &self,
        choices: &[Choice],
        workspace: &Arc<Workspace>,
    ) -> Vec<Result<Described, Diagnostic>> {
        let start = |choice: &Choice| {
            let (host, choice, workspace) = (self.clone(), choice.clone(), workspace.clone());
            Supervised::spawn(move |clock| {
                let loaded = host.load(&choice, &workspace)?;
                let grant = host.grant(&choice, workspace, clock);
                let mut instance = host.sandbox.start(&loaded.plugin, grant, Purpose::Describe)?;
                Ok(Described {
                    info: instance.describe()?,
                    location: loaded.location,
                    pin: loaded.pin,
                })
            })
        };
        let started: Vec<_> = choices.iter().map(start).collect();
        let described = started.into_iter().map(|work| work.wait()?).collect();
        self.cache.tidy();
        described
    }

    fn load(&self, choice: &Choice, workspace: &Workspace) -> Result<Loaded, Diagnostic> {
        let Self { cache, progress, limits, .. } = self;
        Loader { view: &workspace.view, cache, progress, limits }
            .load(choice.location()?, choice.entry.pin.as_ref())
            .map_err(|error| Diagnostic::new(Code::LoadFailed, error.with_hint_inline()))
    }

    fn grant(&self, choice: &Choice, workspace: Arc<Workspace>, clock: Arc<Clock>) -> Grant {
        let (settings, limits) = (choice.entry.settings.clone(), self.limits.clone());
        Grant { workspace, reach: choice.reach(), settings, limits, clock }
    }

    fn check_capability(&self, info: &Info, query: &Query) -> Result<(), Diagnostic> {
        let is_missing = |wanted: &&String| !info.capabilities.contains(wanted);
        let Some(wanted) = query.capability.as_ref().filter(is_missing) else { return Ok(()) };
        let declared =
            if info.capabilities.is_empty() { "none".into() } else { info.capabilities.join(", ") };
        let others =
            self.registry.entries().iter().filter(|it| it.info.capabilities.contains(wanted));
        let others = match Vec::from_iter(others.map(|it| it.name.as_str())).join(", ") {
            names if names.is_empty() => names,
            names => format!("; frameworks that do: {names}"),
        };
        let wanted = one_line(wanted, 64);
        let message =
            format!("it does not declare `{wanted}`; its capabilities are: {declared}{others}");
        Err(Diagnostic::new(Code::Unsupported, message))
    }
}
