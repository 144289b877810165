//! Finds and checks a project's `adapter.json` files, and the declaration that installs them.
//!
//! Both formats come from `coding-agent-skills`. They are data from anyone: nothing that they name
//! is run or opened, the work they can cause is bounded, and no message repeats their content,
//! which may be a secret or an instruction to the agent that reads the message.

mod catalogue;
pub mod commands;
mod declaration;
mod discovery;
mod document;
mod installation;
pub mod json;
mod layout;
mod manifest;
mod paths;
mod problems;
mod report;
mod schema;
mod schema_node;
mod secrets;
#[cfg(test)]
mod tests;
pub mod version;

use std::path::Path;

pub use report::{Adapter, ApprovalRequirement, Problem, Report};

/// Checks every adapter under `root`, which is as the user typed it.
pub fn validate(root: &Path) -> Report {
    match layout::check_root(root, &layout::ADAPTER_ROOT) {
        Ok(()) => discovery::discover(root).into_report(),
        Err(problem) => Report::new(Vec::new(), 1, vec![problem]),
    }
}

/// Checks the declaration under `root`, every adapter, and that they agree.
pub fn validate_installation(root: &Path) -> Report {
    match layout::check_root(root, &layout::PROJECT_ROOT) {
        Ok(()) => installation::check(root),
        Err(problem) => Report::new(Vec::new(), 1, vec![problem]),
    }
}

/// The adapters that apply to the project at the canonical `root`, in the declaration's order.
/// None if there is no declaration, which takes a few `stat` calls to learn.
pub fn installed(root: &Path) -> Result<Option<Vec<Adapter>>, Report> {
    if !declaration::may_exist(root) {
        return match declaration::left_out(root) {
            Some(problem) => Err(Report::new(Vec::new(), 0, vec![problem])),
            None => Ok(None),
        };
    }
    let report = installation::check(root);
    if report.ok { Ok(Some(report.adapters)) } else { Err(report) }
}
