//! Takes one framework from its spec to its reply, on a thread of its own.

use std::sync::Arc;

use super::{Choice, Host};
use crate::answer::{Code, Diagnostic};
use crate::project::Pin;
use crate::review::Reply;
use crate::sandbox::{Clock, Grant, Info, Instance, Purpose, Query, Retrieval, Supervised, Trace};
use crate::source::{Loaded, Loader, Location};
use crate::text::one_line;
use crate::workspace::Workspace;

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
    Reply { framework, outcome: Err(failure), notices: Vec::new() }
}

impl Host {
    pub(crate) fn start(
        &self,
        choice: Choice,
        workspace: &Arc<Workspace>,
        query: Query,
        purpose: Purpose,
    ) -> Run {
        let (host, workspace, name) =
            (self.clone(), workspace.clone(), self.name_of(&choice, None));
        let work = Supervised::spawn(move |clock| {
            match host.instantiate(&choice, workspace, clock, purpose) {
                Ok((_loaded, mut instance)) => {
                    let info = instance.describe();
                    let framework =
                        host.name_of(&choice, info.as_ref().ok().map(|info| info.name.as_str()));
                    let outcome = info.and_then(|info| ask(&mut instance, &info, &query));
                    (Reply { framework, outcome, notices: instance.notices() }, instance.trace())
                }
                Err(failure) => (failed(host.name_of(&choice, None), failure), Trace::default()),
            }
        });
        Run { name, work }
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
                let (loaded, mut instance) =
                    host.instantiate(&choice, workspace, clock, Purpose::Describe)?;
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

    fn instantiate(
        &self,
        choice: &Choice,
        workspace: Arc<Workspace>,
        clock: Arc<Clock>,
        purpose: Purpose,
    ) -> Result<(Loaded, Instance), Diagnostic> {
        let location = choice.location()?;
        let Self { cache, progress, limits, .. } = self;
        let loaded = Loader { view: &workspace.view, cache, progress, limits }
            .load(location, choice.entry.pin.as_ref())
            .map_err(|error| Diagnostic::new(Code::LoadFailed, error.with_hint_inline()))?;
        let grant = Grant {
            workspace,
            settings: choice.entry.settings.clone(),
            limits: limits.clone(),
            clock,
        };
        let instance = self.sandbox.start(&loaded.plugin, grant, purpose)?;
        Ok((loaded, instance))
    }
}

fn ask(instance: &mut Instance, info: &Info, query: &Query) -> Result<Retrieval, Diagnostic> {
    if let Some(wanted) =
        query.capability.as_ref().filter(|wanted| !info.capabilities.contains(wanted))
    {
        let declared =
            if info.capabilities.is_empty() { "none".into() } else { info.capabilities.join(", ") };
        let message = format!(
            "it does not declare `{}`; its capabilities are: {declared}",
            one_line(wanted, 64)
        );
        return Err(Diagnostic::new(Code::Unsupported, message));
    }
    instance.discover()?;
    instance.retrieve(query)
}
