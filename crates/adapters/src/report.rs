//! What checking a project's adapters gives.

use std::collections::BTreeSet;

use serde::Serialize;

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
    pub(super) fn new(adapters: Vec<Adapter>, rejected: usize, problems: Vec<Problem>) -> Self {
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
