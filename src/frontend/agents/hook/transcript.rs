//! Reads an agent's log of a conversation for signs that the model has lost part of it.
//!
//! Claude Code, Codex, Gemini CLI and Copilot CLI each append a JSON object for every step. A sign
//! that is taken wrongly only makes a hook repeat itself.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use proagent_base::storage::MIB;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

/// More than this is not read while the agent waits, and so counts as a loss.
const MAX_NEW_BYTES: u64 = 16 * MIB;

/// How much is read before a bookmark, to see that the log is still the same one.
const OVERLAP_BYTES: u64 = 64 * 1024;

/// The values of `type` and `subtype` that say that steps were summarised, cleared or taken back.
const LOSSES: [&str; 9] = [
    // Claude Code
    "compact_boundary",
    "microcompact_boundary",
    // Codex
    "compacted",
    "context_compacted",
    "thread_rolled_back",
    // Copilot CLI
    "session.compaction_complete",
    "session.context_cleared",
    "session.snapshot_rewind",
    "session.truncation",
];

/// How far a log has been read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The end of the last whole line.
    offset: u64,
    /// The hash of the bytes just before that.
    overlap: u64,
    /// The hashed ids of Claude Code's steps, from the user's latest prompt on.
    steps_of_turn: BTreeSet<u64>,
}

/// What has happened in a log since it was last read.
#[derive(Debug, PartialEq)]
pub enum News {
    Nothing,
    Growth,
    Loss,
}

impl Bookmark {
    /// Moves to the end of the log. None if that cannot be read.
    pub fn advance(&mut self, path: &Path) -> Option<News> {
        let length = path.metadata().ok().filter(|it| it.is_file())?.len();
        let read_from = |start: u64| {
            let mut file = File::open(path).ok()?;
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(start)).ok()?;
            file.take(length - start).read_to_end(&mut bytes).ok().map(|_| bytes)
        };
        if length.checked_sub(self.offset).is_some_and(|new| new <= MAX_NEW_BYTES) {
            let known = self.offset.min(OVERLAP_BYTES);
            let bytes = read_from(self.offset - known)?;
            if known == 0 || bytes.get(..known as usize).map(xxh3_64) == Some(self.overlap) {
                return Some(self.read_on(&bytes, known as usize));
            }
        }
        let start = length.saturating_sub(4 * OVERLAP_BYTES);
        let bytes = read_from(start)?;
        // The overlap must be whole, and so a long log's first bytes are only that.
        let known = if start == 0 { 0 } else { OVERLAP_BYTES };
        *self = Self { offset: start + known, ..Self::default() };
        self.read_on(&bytes, known as usize);
        Some(News::Loss)
    }

    /// The first `known` of `bytes` lie before the bookmark.
    fn read_on(&mut self, bytes: &[u8], known: usize) -> News {
        let new = bytes.get(known..).unwrap_or_default();
        // The agent may be in the middle of writing its last line.
        let Some(last) = memchr::memrchr(b'\n', new) else { return News::Nothing };
        let mut news = News::Growth;
        for line in new[..last].split(|byte| *byte == b'\n') {
            if Object::parse(line).is_some_and(|step| self.is_rewound(&step) || is_loss(&step)) {
                news = News::Loss;
            }
        }
        let end = known + last + 1;
        self.offset += last as u64 + 1;
        self.overlap = xxh3_64(&bytes[end.saturating_sub(OVERLAP_BYTES as usize)..end]);
        news
    }

    /// Claude Code's steps form a tree, and after a rewind it grows from before the latest prompt.
    /// Within a turn it also branches, for calls that run side by side.
    fn is_rewound(&mut self, step: &Object) -> bool {
        let id = |key| step.text(key).map(|id| xxh3_64(id.as_bytes()));
        // Any other note of the leaf may name a step that is not written yet.
        let link = if step.has("explicit") { "leafUuid" } else { "parentUuid" };
        if !step.has(link) {
            return false;
        }
        let steps = &mut self.steps_of_turn;
        let is_rewound = !steps.is_empty() && id(link).is_none_or(|it| !steps.contains(&it));
        let is_prompt = step.text("type") == Some("user")
            && !step.has("isMeta")
            && !step.0.get("message").is_some_and(|it| it.get().contains("\"tool_use_id\""));
        if is_rewound || is_prompt {
            steps.clear();
        }
        steps.extend(id("uuid"));
        is_rewound
    }
}

fn is_loss(step: &Object) -> bool {
    let is_named = |it: &Object, key| it.text(key).is_some_and(|kind| LOSSES.contains(&kind));
    is_named(step, "type")
        || is_named(step, "subtype")
        || step.object("payload").is_some_and(|it| is_named(&it, "type"))
        // Gemini CLI logs edits to its list of messages.
        || step.has("$rewindTo")
        || step.object("$patch").is_some_and(|it| it.has("removeIds"))
        || step.object("$set").is_some_and(|it| it.has("messages"))
}

/// A JSON object whose values, which may be whole files, are not parsed until they are needed.
struct Object<'a>(HashMap<&'a str, &'a RawValue>);

impl<'a> Object<'a> {
    fn parse(json: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().map(Self)
    }

    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    fn object(&self, key: &str) -> Option<Self> {
        Self::parse(self.0.get(key)?.get().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_followed_through_half_lines_and_rewriting() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut bookmark = Bookmark::default();
        let mut news_of = |text: &str| {
            std::fs::write(&file, text).unwrap();
            bookmark.advance(file.path()).unwrap()
        };
        let long = "{\"type\": \"user\"}\n".repeat(30_000);
        assert_eq!(news_of(&long), News::Growth);
        assert_eq!(news_of(&format!("{long}{{\"type\": \"comp")), News::Nothing);
        assert_eq!(news_of(&format!("{long}{{\"type\": \"compacted\"}}\n")), News::Loss);
        let other = "{\"type\": \"else\"}\n".repeat(40_000);
        assert_eq!(news_of(&other), News::Loss);
        assert_eq!(news_of(&format!("{other}{{\"text\": \"compacted\"}}\n")), News::Growth);
        assert_eq!(news_of("{}\n"), News::Loss);
        assert_eq!(news_of("{}\n"), News::Nothing);
    }
}
