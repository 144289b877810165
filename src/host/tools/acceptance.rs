//! Which of a plugin's tools an agent is offered: those that the project picks, and this user has accepted.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_code::Snapshot;

use super::{Started, with_stderr};
use crate::host::{Host, SelectedPlugin};
use crate::plugin::sandbox::{Deadline, Supervised};
use crate::plugin::source::Location;
use crate::plugin::{Offer, Plugin};
use crate::project::{AcceptedTools, Binding};

/// A plugin's tools, for the user to look at.
pub struct Inspected {
    /// All that it has.
    pub all: Offer,
    /// Those that the project picks.
    pub picked: Offer,
    pub binding: Binding,
    /// Of the requests that it made while it started.
    pub notices: Vec<Diagnostic>,
}

/// What an agent gets.
#[derive(Clone, Default, PartialEq)]
pub struct Offered {
    pub offer: Offer,
    /// How many of the picked tools, and instructions, are new or have changed since they were accepted.
    pub withheld: usize,
}

impl Inspected {
    pub fn to_acceptance(&self) -> AcceptedTools {
        let tools = self.picked.tools.iter().map(|tool| (tool.name().into(), tool.sha256()));
        AcceptedTools {
            binding: self.binding.clone(),
            tools: tools.collect(),
            instructions_sha256: self.picked.instructions_sha256(),
        }
    }
}

impl Offered {
    pub(super) fn new(mut offer: Offer, accepted: &AcceptedTools) -> Self {
        let count = |offer: &Offer| offer.tools.len() + offer.instructions.iter().len();
        let before = count(&offer);
        offer.tools.retain(|tool| accepted.tools.get(tool.name()) == Some(&tool.sha256()));
        if offer.instructions_sha256() != accepted.instructions_sha256 {
            offer.instructions = None;
        }
        Self { withheld: before - count(&offer), offer }
    }
}

/// Those of `all` that the project's flags and the user's grant leave.
pub(super) fn picked(all: &Offer, selected: &SelectedPlugin) -> Offer {
    let may_post = selected.permit.as_ref().is_some_and(|permit| permit.grant.allows_post);
    let mut picked = all.clone();
    picked.tools.retain(|tool| selected.entry.flags.offers(tool.name(), may_post));
    picked
}

impl Host {
    /// Starts a plugin that has tools, and lists them.
    pub(crate) fn inspect_tools(
        &self,
        selected: &SelectedPlugin,
        snapshot: &Arc<Snapshot>,
    ) -> Result<Inspected, Vec<Diagnostic>> {
        let (host, selected, snapshot) = (self.clone(), selected.clone(), snapshot.clone());
        let work = Supervised::spawn(move |deadline| host.inspect(&selected, snapshot, deadline));
        work.wait().map_err(|failure| vec![failure])?
    }

    /// An error begins with the failure, which the notices after it may explain.
    fn inspect(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
    ) -> Result<Inspected, Vec<Diagnostic>> {
        let alone = |failure| vec![failure];
        let plugin = self.load(selected, &snapshot.view).map_err(alone)?.plugin;
        let binding = self.binding_of_tools(selected, &plugin).map_err(alone)?;
        // A grant that was given for other code or flags lets nothing through.
        let is_suspended = self.check_binding(selected, &plugin).is_err();
        let running = if is_suspended { selected.apart() } else { selected.clone() };
        let Started { mut instance, readiness } = self
            .start_for_tools(&running, &plugin, snapshot.clone(), deadline.clone())
            .map_err(alone)?;
        let listed =
            readiness.and_then(|()| instance.list_tools().map_err(|it| with_stderr(it, &instance)));
        let requests = instance.report().requests;
        let mut notices = Vec::new();
        if !is_suspended {
            notices = self.explain_requests(selected, requests, None, || {
                self.requests_apart(selected, snapshot, deadline, |_, _| ())
            });
        }
        match listed {
            Ok(all) => {
                let opening = "it started although a request failed, which may be only for telemetry or updates";
                let notices =
                    notices.iter().map(|it| it.as_notice(Code::Warning, opening)).collect();
                Ok(Inspected { picked: picked(&all, selected), all, binding, notices })
            }
            Err(failure) => Err([failure].into_iter().chain(notices).collect()),
        }
    }

    /// The code and the flags to which an acceptance of its tools is bound.
    pub(super) fn binding_of_tools(
        &self,
        selected: &SelectedPlugin,
        plugin: &Plugin,
    ) -> Result<Binding, Diagnostic> {
        let sha256 = match selected.location()? {
            Location::Listed(_) => Some(plugin.code_sha256().into()),
            location => location.code_sha256(selected.entry.pin.as_ref(), &self.root),
        };
        let message = "its tools cannot be accepted, since its code cannot all be read and hashed";
        let sha256 = sha256.ok_or_else(|| Diagnostic::new(Code::NotApproved, message))?;
        Ok(Binding::new(self.spec_of(selected), &sha256, &selected.entry))
    }
}
