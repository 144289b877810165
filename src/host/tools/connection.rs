//! One agent's use of one plugin's tools. An instance serves call after call, until it fails or the
//! project's entry for it changes.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::Result;
use proagent_base::remedy::Remedy;
use proagent_base::text::{closest, one_line};
use proagent_code::Snapshot;
use serde_json::{Value, json};

use super::acceptance::picked;
use super::{Offered, Rejection, Started, ToolCall, result, with_stderr};
use crate::host::{Host, SelectedPlugin};
use crate::plugin::sandbox::{Deadline, Instance, Supervised, Trace};
use crate::plugin::{Caller, Offer, Plugin};
use crate::project::{AcceptedTools, Binding, Project};

pub struct Connection {
    host: Host,
    /// The framework's name or spec, as it was typed.
    name: String,
    live: Option<Live>,
    /// What the last call did.
    pub trace: Trace,
}

/// A running instance, and what it was started from.
struct Live {
    selected: SelectedPlugin,
    plugin: Plugin,
    binding: Binding,
    instance: Instance,
    all: Offer,
}

pub enum ToolReply {
    /// MCP's result, and what the user should know besides.
    Result(Value, Vec<Diagnostic>),
    Rejected(Rejection, Vec<Diagnostic>),
    /// The first says why there is no result.
    Failed(Vec<Diagnostic>),
    NoSuchTool(Diagnostic),
}

/// One use of the connection, on a thread of its own.
struct Turn {
    host: Host,
    project: Project,
    selected: SelectedPlugin,
    snapshot: Arc<Snapshot>,
    deadline: Arc<Deadline>,
    /// What is left here serves the next turn.
    live: Option<Live>,
    trace: Trace,
}

impl Host {
    /// Nothing is loaded yet. An error means that the project has no such framework.
    pub(crate) fn connect(&self, name: &str) -> Result<Connection> {
        self.find_configured(&self.configured(&Project::load(&self.root)?), name)?;
        Ok(Connection {
            host: self.patient(),
            name: name.into(),
            live: None,
            trace: Trace::default(),
        })
    }
}

impl Connection {
    pub fn tools(&mut self) -> Result<Offered, Vec<Diagnostic>> {
        self.take_turn(|turn| {
            let (live, accepted) = turn.ready()?;
            let offered = Offered::new(picked(&live.all, &live.selected), &accepted);
            turn.live = Some(live);
            Ok(offered)
        })
    }

    pub fn call(&mut self, call: ToolCall, caller: Caller) -> ToolReply {
        self.take_turn(move |turn| turn.call(&call, caller)).unwrap_or_else(ToolReply::Failed)
    }

    /// Whether an instance is running, so that asking for its tools starts none.
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// The project's files are read anew each time, so that a change to a grant holds at once.
    fn take_turn<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Turn) -> Result<T, Vec<Diagnostic>> + Send + 'static,
    ) -> Result<T, Vec<Diagnostic>> {
        let host = self.host.clone();
        let read = || {
            let project = Project::load(&host.root)?;
            let mut configured = host.configured(&project);
            let selected = configured.swap_remove(host.find_configured(&configured, &self.name)?);
            Ok((host.snapshot(&project)?, project, selected))
        };
        let (snapshot, project, selected) =
            read().map_err(|error: proagent_base::error::Error| vec![error.to_load_failure()])?;
        let live = self.live.take();
        let running = Supervised::spawn(move |deadline| {
            let trace = Trace::default();
            let mut turn = Turn { host, project, selected, snapshot, deadline, live, trace };
            (work(&mut turn), turn.live, turn.trace)
        });
        let outcome;
        (outcome, self.live, self.trace) = running.wait().map_err(|failure| vec![failure])?;
        self.host.cache.evict();
        outcome
    }
}

impl Turn {
    fn call(&mut self, call: &ToolCall, caller: Caller) -> Result<ToolReply, Vec<Diagnostic>> {
        let (mut live, accepted) = self.ready()?;
        if let Some(refusal) = self.refuse_tool(&call.tool, &live.all, &accepted) {
            self.live = Some(live);
            return Ok(ToolReply::NoSuchTool(refusal));
        }
        let Self { host, selected, snapshot, deadline, .. } = &*self;
        // What it asked for while it started was told at `init`.
        live.instance.forget_requests();
        let outcome = host.call_tool(selected, &mut live.instance, call, caller);
        let requests = live.instance.report().requests;
        let is_fine = matches!(&outcome, Ok(Ok(result)) if !result::is_error(result));
        let mut notices = Vec::new();
        // A request that a working tool can do without is most often telemetry.
        if !(is_fine && requests.has_succeeded) {
            notices = host.explain_requests(selected, requests, Some(&call.tool), || {
                let again = |apart: &_, instance: &mut _| {
                    host.call_tool(apart, instance, call, Caller::default()).ok();
                };
                host.requests_apart(selected, snapshot.clone(), deadline.clone(), again)
            });
        }
        self.trace = live.instance.trace();
        let reply = match outcome {
            Ok(Ok(result)) => ToolReply::Result(result, notices),
            Ok(Err(rejection)) => ToolReply::Rejected(rejection, notices),
            Err(failure) => return Err([failure].into_iter().chain(notices).collect()),
        };
        self.live = Some(live);
        Ok(reply)
    }

    /// An instance that sees the current files, with its tools listed.
    fn ready(&mut self) -> Result<(Live, AcceptedTools), Vec<Diagnostic>> {
        if let Some(mut live) = self.follow() {
            let accepted = self.acceptance_of(&live.binding).map_err(|failure| vec![failure])?;
            // One that has died since its last call is replaced.
            if let Ok(all) = live.instance.list_tools() {
                return Ok((Live { all, ..live }, accepted));
            }
        }
        self.start()
    }

    fn follow(&mut self) -> Option<Live> {
        let live = self.live.take().filter(|live| live.selected == self.selected)?;
        let (snapshot, deadline) = (self.snapshot.clone(), self.deadline.clone());
        let context = self.host.context_for_tools(&self.selected, snapshot, deadline);
        Some(Live { instance: live.instance.try_follow(&live.plugin, context)?, ..live })
    }

    fn start(&mut self) -> Result<(Live, AcceptedTools), Vec<Diagnostic>> {
        let Self { host, selected, snapshot, deadline, .. } = &*self;
        let check = || {
            let plugin = host.load(selected, &snapshot.view)?.plugin;
            host.check_binding(selected, &plugin)?;
            let binding = host.binding_of_tools(selected, &plugin)?;
            let accepted = self.acceptance_of(&binding)?;
            let started =
                host.start_for_tools(selected, &plugin, snapshot.clone(), deadline.clone())?;
            Ok((plugin, binding, accepted, started))
        };
        let (plugin, binding, accepted, Started { mut instance, readiness }) =
            check().map_err(|failure: Diagnostic| vec![failure])?;
        match readiness
            .and_then(|()| instance.list_tools().map_err(|it| with_stderr(it, &instance)))
        {
            Ok(all) => {
                let live = Live { selected: selected.clone(), plugin, binding, instance, all };
                self.trace = live.instance.trace();
                Ok((live, accepted))
            }
            Err(failure) => {
                let notices =
                    host.explain_requests(selected, instance.report().requests, None, || {
                        host.requests_apart(selected, snapshot.clone(), deadline.clone(), |_, _| ())
                    });
                self.trace = instance.trace();
                Err([failure].into_iter().chain(notices).collect())
            }
        }
    }

    fn acceptance_of(&self, binding: &Binding) -> Result<AcceptedTools, Diagnostic> {
        let name = self.host.name_of(&self.selected, None);
        self.project.approvals.accepted_tools(&name, binding).ok_or_else(|| {
            let earlier = self.project.approvals.granted.accepted_tools.get(&name);
            self.unaccepted(&match earlier.and_then(|it| it.binding.change(binding)) {
                Some(change) => format!("its tools are withheld, since {change} changed"),
                None if self.selected.entry.is_server => "no tools of it have been accepted".into(),
                None => "it is no server, and no tools of it have been accepted".into(),
            })
        })
    }

    fn unaccepted(&self, message: &str) -> Diagnostic {
        let remedy = Remedy::AcceptTools(self.host.argument_for(&self.selected));
        Diagnostic::new(Code::NotApproved, message).with_remedy(remedy)
    }

    /// None if the tool is offered.
    fn refuse_tool(&self, name: &str, all: &Offer, accepted: &AcceptedTools) -> Option<Diagnostic> {
        let shown = one_line(name, 128);
        let picked = picked(all, &self.selected);
        if picked.get(name).is_some() && !accepted.tools.contains_key(name) {
            let message = format!(
                "the tool `{shown}` is withheld, since the server did not have it when `proagent init` started it"
            );
            return Some(Diagnostic::new(Code::NotApproved, message));
        } else if let Some(tool) = picked.get(name) {
            let message = format!("the tool `{shown}` is withheld, since it has changed");
            return (accepted.tools.get(name) != Some(&tool.sha256()))
                .then(|| self.unaccepted(&message));
        }
        let offered = Offered::new(picked, accepted).offer;
        let message = match closest(name, &offered.names()) {
            _ if all.get(name).is_some() => {
                format!("the tool `{shown}` is not offered, since no `--tool` names it")
            }
            Some(near) => format!("there is no tool `{shown}`; did you mean `{near}`?"),
            None => format!("there is no tool `{shown}`"),
        };
        Some(Diagnostic::new(Code::Unsupported, message))
    }
}

impl ToolReply {
    /// MCP's result, in which a failure is an error of the tool. `word` puts a diagnostic in words.
    pub fn into_result(self, word: impl Fn(&Diagnostic) -> String) -> Value {
        let (mut result, notes) = match self {
            Self::Result(result, notes) => (result, notes),
            Self::Rejected(Rejection { code, message, .. }, notes) => {
                let text = format!("MCP error {code}: {message}");
                (json!({"content": [{"type": "text", "text": text}], "isError": true}), notes)
            }
            Self::Failed(notes) => (json!({"content": [], "isError": true}), notes),
            Self::NoSuchTool(note) => (json!({"content": [], "isError": true}), vec![note]),
        };
        notes.iter().for_each(|note| result::add_note(&mut result, &word(note)));
        result
    }
}
