//! Calls of tools that a test makes, in place of an agent.

use serde_json::Value;

use crate::Call;
use crate::host::native::{Caller, Progress};

impl Call {
    /// A call for a test to pass to [`Tools::call`](crate::Tools::call).
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self { tool: tool.into(), arguments, caller: Caller::default() }
    }

    /// Makes the test's call count as cancelled once the tool has reported its progress so many times.
    pub fn cancelled_after(mut self, reports: usize) -> Self {
        self.caller.patience = Some(reports);
        self
    }

    /// What the tool has reported to the test.
    pub fn progress(&self) -> Vec<Progress> {
        self.caller.reports.borrow().clone()
    }
}
