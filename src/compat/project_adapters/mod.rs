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
mod schema;
mod schema_node;
mod secrets;
#[cfg(test)]
mod tests;
pub mod version;

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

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

#[derive(Debug, Serialize)]
pub struct Report {
    pub ok: bool,
    pub accepted: usize,
    /// Refused adapters, other entries, containers and roots. The declaration is not counted.
    pub rejected: usize,
    /// The codes of `problems`, sorted, each once.
    pub codes: Vec<&'static str>,
    /// A fault with several codes is listed under each of them in a row, with the same message.
    pub problems: Vec<Problem>,
    /// The adapters that were accepted.
    #[serde(skip)]
    pub adapters: Vec<Adapter>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    /// Relative to the root, with `/`. The root itself is `.`.
    pub file: String,
    /// Such as `extensions.ignoredPaths[2]`. None if the problem is with the file as a whole.
    pub field: Option<String>,
    pub code: &'static str,
    pub message: String,
}

/// What a valid manifest asks of retrieval. Paths and free text are exactly as it spells them.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adapter {
    pub id: String,
    pub file: String,
    /// Sorted, each once.
    pub skills: Vec<String>,
    pub safe_read_paths: Vec<String>,
    pub ignored_paths: Vec<String>,
    pub documentation_precedence: Vec<String>,
    pub required_evidence: Vec<String>,
    pub approval_requirements: Vec<ApprovalRequirement>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ApprovalRequirement {
    pub operation: String,
    pub reason: String,
}

impl Report {
    fn new(adapters: Vec<Adapter>, rejected: usize, problems: Vec<Problem>) -> Self {
        let codes: BTreeSet<_> = problems.iter().map(|problem| problem.code).collect();
        Self {
            ok: problems.is_empty(),
            accepted: adapters.len(),
            rejected,
            codes: codes.into_iter().collect(),
            problems,
            adapters,
        }
    }
}
