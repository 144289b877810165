//! What all of this plugin's answers are made of.

use std::ops::RangeInclusive;

use proagent_sdk::{Budget, Command, Fact, FollowUp, Query, Retrieval, Snippet};

pub const NAME: &str = "symbols";

/// Kept back for warnings, which are written last.
const WARNING_BYTES: usize = 1500;

pub fn budget(query: &Query) -> Budget {
    Budget::new(query.max_bytes).with_metadata(NAME, WARNING_BYTES)
}

/// The factor by which the depth raises what is shown and listed.
pub fn widening(query: &Query) -> usize {
    1 + 3 * query.depth.unwrap_or(0).min(100) as usize
}

/// A snippet that is certain. The usual provenance repeats the path, which would halve a list.
pub fn stated(mut snippet: Snippet, fact: Fact) -> Snippet {
    snippet.provenance.insert(0, NAME.into());
    snippet.with_confidence(1.0).with_fact(fact)
}

/// A snippet of `text`, which stands within `lines` of the file at `path`.
pub fn cited(path: &str, lines: RangeInclusive<u32>, text: &str, fact: Fact) -> Snippet {
    let mut snippet = Snippet::new(path, text);
    snippet.lines = Some(lines);
    stated(snippet, fact)
}

/// An empty answer that says why.
pub fn nothing(reason: impl Into<String>) -> Retrieval {
    Retrieval::default().with_warnings([reason])
}

/// An empty answer that says why, and which call has more to say.
pub fn ask_instead(reason: impl Into<String>, command: Command, target: &str) -> Retrieval {
    Retrieval::default().with_follow_up(FollowUp::new(reason, command, target))
}
