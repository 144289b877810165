//! A flag, a key, a version or a path that stands nowhere in the project.

use proagent_sdk::Result;

use crate::draft::Draft;
use crate::name::folded;
use crate::outcome::Outcome;
use crate::{definition, ranked};

const MAX_NEAREST: u32 = 4;

/// A file with this share of a key's words may well spell the key in pieces, as YAML does.
const MIN_COVERAGE: f64 = 0.9;

/// Says that the one word `text` does not exist, unless it is better taken as a topic.
pub fn answer(draft: &mut Draft, text: &str) -> Result<Outcome> {
    let is_code = |c: char| c.is_ascii_alphanumeric() || "-_./".contains(c);
    if !text.chars().all(is_code) || !text.contains(char::is_alphanumeric) {
        return Ok(Outcome::NotMine);
    }
    let is_version = text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_file = text.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'));
    let mut nearest = Vec::new();
    if is_file {
        nearest = draft.project.files_spelled_like(text, &draft.query.scopes)?;
        if nearest.is_empty() {
            nearest = draft.best_files(text)?;
        }
        nearest.truncate(MAX_NEAREST as usize);
    } else if !is_version {
        let name = text.trim_start_matches('-').replace(['-', '.', '/'], "_");
        nearest = draft.project.similar_names(&name, &draft.query.scopes, MAX_NEAREST)?;
        // A library may derive `--dry-run` from a field called `dryRun`.
        if let Some(respelled) = nearest.iter().find(|it| folded(it) == folded(&name))
            && definition::show(draft, respelled, 0.8)? == Outcome::Answered
        {
            return Ok(Outcome::Answered);
        }
        let is_topic = if text.starts_with('-') {
            // The source may have a flag of one word without its dashes.
            let places = draft.project.quotes(&name, &draft.query.scopes, 1)?;
            places.iter().any(|place| place.share == 1.0)
        } else {
            ranked::find(draft)?.iter().any(|hit| hit.coverage >= MIN_COVERAGE)
        };
        if is_topic {
            draft.warnings.push(format!("`{text}` stands nowhere as typed; these have its words"));
            return Ok(Outcome::NotMine);
        }
    }
    let nearest = if nearest.is_empty() {
        String::new()
    } else {
        format!("; the nearest: {}", nearest.join(", "))
    };
    draft
        .warnings
        .push(format!("`{text}` does not exist in the files that were searched{nearest}"));
    Ok(Outcome::Answered)
}
