//! The agent that waits for a tool, in native tests.

use std::cell::RefCell;

/// One report of a tool's progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// How much is done.
    pub done: f64,
    /// How much there is to do, if that is known.
    pub total: Option<f64>,
    /// What is being done.
    pub message: Option<String>,
}

#[derive(Debug, Default)]
pub struct Caller {
    pub reports: RefCell<Vec<Progress>>,
    /// After how many reports it stops waiting.
    pub patience: Option<usize>,
}

impl Caller {
    pub fn report_progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        self.reports.borrow_mut().push(Progress { done, total, message: message.map(Into::into) });
    }

    pub fn has_cancelled(&self) -> bool {
        self.patience.is_some_and(|reports| self.reports.borrow().len() >= reports)
    }
}
