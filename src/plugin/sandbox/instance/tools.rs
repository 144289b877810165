//! The calls into a guest that has tools.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use proagent_base::answer::{Code, Diagnostic};

use super::{Instance, Trace};
use crate::plugin::sandbox::{Phase, RunContext, failure};
use crate::plugin::{Caller, Offer, Plugin};

/// How long a tool has to return once its call is cancelled. That saves its instance.
const CANCELLING_TIME: Duration = Duration::from_secs(1);

impl Instance {
    /// It is known once `describe` has run.
    pub fn has_tools(&self) -> bool {
        self.offering.is_some()
    }

    pub fn list_tools(&mut self) -> Result<Offer, Diagnostic> {
        let Some(offering) = self.offering.clone() else { return Ok(Offer::default()) };
        let listed = self.call(Phase::Call, async |store, _| {
            offering.proagent_context_tools().call_list(store).await
        })?;
        let offer = listed.map_err(|message| failure::returned(self.store.data(), &message))?;
        Offer::parse(&offer.tools, offer.instructions)
            .map_err(|problem| Diagnostic::new(Code::PluginError, problem))
    }

    /// The result is exactly as the guest gave it.
    pub fn call_tool(
        &mut self,
        name: &str,
        arguments: &str,
        caller: Caller,
    ) -> Result<String, Diagnostic> {
        let offering = self.offering.clone();
        let offering =
            offering.ok_or_else(|| Diagnostic::new(Code::PluginError, "it has no tools"))?;
        let guest = self.store.data_mut();
        guest.context.deadline.set_cancellation(caller.cancellation.clone(), CANCELLING_TIME);
        guest.services.caller.set(caller);
        let result = self.call(Phase::Call, async |store, _| {
            offering.proagent_context_tools().call_call(store, name, arguments).await
        });
        self.store.data_mut().services.caller.set(Caller::default());
        result?.map_err(|message| failure::returned(self.store.data(), &message))
    }

    /// Readies it for a later call on its connection. None if it may know what is now hidden.
    pub fn try_follow(mut self, plugin: &Plugin, context: RunContext) -> Option<Self> {
        // Nothing has run since the last call, so a connection that was closed meanwhile looks open.
        self.executor.block_on(async {
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
        });
        self.trace = Trace::default();
        self.store.data_mut().try_follow(plugin, context).then_some(self)
    }

    pub fn forget_requests(&self) {
        self.store.data().network.gate.start_over();
    }

    /// The real paths of the files that it has opened since it was last readied.
    pub fn files_opened_for_call(&self) -> &BTreeSet<PathBuf> {
        &self.store.data().wasi_files.opened_for_call
    }

    /// The end of what it has printed there.
    pub fn stderr(&self) -> String {
        self.store.data().stderr.text()
    }
}
