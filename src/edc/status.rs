//! Whether the docs are fresh, and where the reports are.

use proagent_edc::Freshness;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Docs, Mode, check_index};

/// The JSON of `proagent edc status`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// `fresh`, `stale`, `unknown` or `missing`.
    pub state: &'static str,
    /// For the last two: `git`, `manifest`, `index` or `index-structure`.
    pub reason: Option<&'static str>,
    pub message: Option<String>,
    pub source_commit: Option<String>,
    pub head: Option<String>,
    pub mode: Option<Mode>,
    /// Each report's name and path.
    pub reports: Map<String, Value>,
}

pub fn status(docs: &Docs) -> Status {
    let missing = |reason, message, known| Status {
        state: "missing",
        reason: Some(reason),
        message: Some(message),
        ..known
    };
    let known = Status { head: docs.head(), ..Status::default() };
    let manifest = match docs.manifest() {
        Ok(manifest) => manifest,
        Err(problem) => return missing("manifest", problem, known),
    };
    let known = Status {
        source_commit: Some(manifest.source_commit().into()),
        mode: Mode::of(&manifest).ok(),
        reports: manifest.json["reports"].as_object().cloned().unwrap_or_default(),
        ..known
    };
    match docs.index().map(|index| check_index(&index)) {
        Err(problem) => return missing("index", problem, known),
        Ok(Err(problem)) => return missing("index-structure", problem, known),
        Ok(Ok(())) => {}
    }
    let (state, reason) = match manifest.freshness(known.head.as_deref()) {
        Freshness::Fresh => ("fresh", None),
        Freshness::Stale => ("stale", None),
        Freshness::Unknown => ("unknown", Some("git")),
    };
    Status { state, reason, message: manifest.stale_reason(known.head.as_deref()), ..known }
}
