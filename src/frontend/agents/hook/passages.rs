//! The passages that the model has, and whether a snippet would add anything to them. They are kept
//! as hashes, so that the cache holds none of their text.

use std::path::Path;
use std::time::UNIX_EPOCH;

use proagent_base::answer::Snippet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The oldest are dropped past this many, which bounds the time that a prompt waits.
const MAX_PASSAGES: usize = 1000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Given(Vec<Passage>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    path: u64,
    /// The name of the definition that it starts in. Two definitions may have the same text.
    symbol: Option<u64>,
    /// The hash of each line, or none for a blank one.
    lines: Vec<Option<u64>>,
    /// None for text that was not found in a file of the project.
    place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Place {
    /// The size and time of the file in which the passage had this line number.
    version: (u64, u128),
    start: usize,
}

impl Passage {
    pub fn of(snippet: &Snippet, root: &Path) -> Self {
        let hash = |text: &str| xxh3_64(text.as_bytes());
        let place = snippet.start.and_then(|start| {
            let file = root.join(&snippet.path).metadata().ok()?;
            let time = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some(Place { version: (file.len(), time.as_nanos()), start: start as usize })
        });
        let lines = snippet.text.trim_end().lines();
        Self {
            path: hash(&snippet.path),
            symbol: snippet.symbol.as_ref().map(|symbol| hash(&symbol.name)),
            lines: lines.map(|line| (!line.trim().is_empty()).then(|| hash(line))).collect(),
            place,
        }
    }

    /// Line numbers are no part of this, since edits elsewhere move lines.
    fn is_same_as(&self, other: &Self) -> bool {
        self.path == other.path && self.symbol == other.symbol && self.lines == other.lines
    }

    /// The hash of a line, if this passage has it from that version of the file.
    fn line_at(&self, line: Place) -> Option<u64> {
        let own = self.place.filter(|own| own.version == line.version)?;
        *self.lines.get(line.start.checked_sub(own.start)?)?
    }

    /// Whether `later` shows the same code after an edit.
    fn is_outdated_by(&self, later: &Self) -> bool {
        let (Some(then), Some(now)) = (self.place, later.place) else { return false };
        let overlaps =
            then.start < now.start + later.lines.len() && now.start < then.start + self.lines.len();
        self.path == later.path
            && then.version != now.version
            && (overlaps || self.symbol.is_some() && self.symbol == later.symbol)
    }
}

impl Given {
    /// Notes where a passage that was given stands now, if `found` is one.
    pub fn locate(&mut self, found: &Passage) {
        for passage in self.0.iter_mut().filter(|it| it.is_same_as(found)) {
            passage.place = found.place;
        }
    }

    /// Whether the model has every line of `wanted`. The same line in another place does not count.
    pub fn has(&self, wanted: &Passage) -> bool {
        let of_file: Vec<&Passage> = self.0.iter().filter(|it| it.path == wanted.path).collect();
        let has_all_lines = |place: Place| {
            (place.start..).zip(&wanted.lines).all(|(start, line)| {
                line.is_none()
                    || of_file.iter().any(|it| it.line_at(Place { start, ..place }) == *line)
            })
        };
        of_file.iter().any(|it| it.is_same_as(wanted)) || wanted.place.is_some_and(has_all_lines)
    }

    /// The model trusts the newer text, so the older must be given again if the edit is undone.
    pub fn add(&mut self, passage: Passage) {
        self.0.retain(|earlier| !earlier.is_outdated_by(&passage));
        self.0.push(passage);
        self.0.drain(..self.0.len().saturating_sub(MAX_PASSAGES));
    }
}
