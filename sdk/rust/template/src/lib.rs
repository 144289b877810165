//! Finds the TODO and FIXME notes that share words with a task.

use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};

const NAME: &str = "my-framework";
const MARKERS: [&str; 2] = ["TODO", "FIXME"];
const LINES_PER_NOTE: usize = 3;
const NOTES_PER_DEPTH: usize = 10;
/// A longer note is minified code, and would use up the budget.
const MAX_NOTE_BYTES: usize = 1000;
/// Shorter words, such as "a" and "is", match nearly everything.
const MIN_WORD_LENGTH: usize = 3;

struct Notes(Vec<Snippet>);

impl Framework for Notes {
    fn describe() -> Info {
        Info::new(NAME, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .with_capabilities(["search"])
    }

    fn discover(project: &Project) -> Result<Self> {
        let mut notes = Vec::new();
        for file in project.files(&[])? {
            // A binary file has no text, and so no notes.
            if let Ok(text) = project.text(&file.path) {
                notes.extend(find_notes(&file.path, &text));
            }
        }
        Ok(Self(notes))
    }

    fn retrieve(&mut self, _: &Project, query: &Query) -> Result<Retrieval> {
        let mut words = query.words();
        words.retain(|word| word.chars().count() >= MIN_WORD_LENGTH);
        let mut found = Vec::new();
        for note in self.0.iter().filter(|note| query.covers(&note.path)) {
            let haystack = format!("{}\n{}", note.path, note.text).to_lowercase();
            let matched: Vec<_> =
                words.iter().map(String::as_str).filter(|word| haystack.contains(word)).collect();
            if !matched.is_empty() {
                let note = note.clone().because(format!("matched: {}", matched.join(", ")));
                found.push(note.with_confidence(matched.len() as f64 / words.len() as f64));
            }
        }
        if found.is_empty() {
            return Ok(Retrieval::default().with_warnings(["no note shares a word with the task"]));
        }
        // The sort is stable, so ties stay in path order and the answer never varies.
        found.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        let levels = query.depth.unwrap_or(0).saturating_add(1);
        found.truncate(NOTES_PER_DEPTH.saturating_mul(levels as usize));
        Ok(Retrieval::fill(found, query.max_bytes))
    }
}

/// Each marked line with the lines after it, stopping short of the next note.
fn find_notes(path: &str, text: &str) -> Vec<Snippet> {
    if !has_marker(text) {
        return Vec::new();
    }
    let lines: Vec<&str> = text.lines().collect();
    let mut notes = Vec::new();
    for start in (0..lines.len()).filter(|&at| has_marker(lines[at])) {
        let following = lines[start + 1..].iter().take(LINES_PER_NOTE - 1);
        let end = start + 1 + following.take_while(|line| !has_marker(line)).count();
        let mut note = Snippet::new(path, lines[start..end].join("\n").trim_end());
        note.lines = Some(start as u32 + 1..=(start + note.text.lines().count()) as u32);
        if note.text.len() <= MAX_NOTE_BYTES {
            notes.push(note);
        }
    }
    notes
}

fn has_marker(text: &str) -> bool {
    MARKERS.iter().any(|marker| text.contains(marker))
}

proagent_sdk::export!(Notes);

#[cfg(test)]
mod tests;
