//! Fits docs into the context that an agent accepts. One character over, and the model would get
//! only a preview.

use crate::frontend::agents::Agent;
use crate::text::{headings, one_line, without_controls};

/// The most context that an agent takes from a hook. Claude Code counts UTF-16 units, and Codex
/// bytes.
const MAX_SIZE: usize = 10_000;

const GAP: &str = "\n\n";

/// A module's doc or the index, with the line that introduces it.
pub struct Doc {
    header: String,
    path: String,
    text: String,
}

impl Doc {
    pub fn new(header: String, path: &str, text: &str) -> Self {
        Self { header, path: one_line(path, 300), text: without_controls(text).trim_end().into() }
    }

    fn whole(&self) -> String {
        [&self.header, GAP, &self.text].concat()
    }

    /// As much of the doc as fits in `room`, and a pointer to the rest.
    fn cut(&self, agent: Agent, room: usize) -> String {
        let pointer =
            |line: usize| format!("[edc] The rest is in `{}`, from line {line}.", self.path);
        // No line number has more digits than the text's length.
        let frame = [&self.header, GAP, GAP, &pointer(self.text.len())].concat();
        let kept = start_within(agent, &self.text, room.saturating_sub(size(agent, &frame)));
        [&self.header, GAP, kept.trim_end(), GAP, &pointer(kept.lines().count() + 1)].concat()
    }
}

/// The first lines of `text` that fit in `room`. They end before a heading, unless that would lose
/// half of them.
fn start_within(agent: Agent, text: &str, mut room: usize) -> &str {
    let (mut end, mut last_heading) = (0, None);
    let mut has_body = false;
    // A line takes at least one unit of room.
    let lines: Vec<&str> = text.split_inclusive('\n').take(room + 2).collect();
    let headings = headings(&lines);
    for (index, line) in lines.iter().enumerate() {
        let is_heading = headings.binary_search_by_key(&index, |heading| heading.0).is_ok();
        if is_heading && has_body {
            last_heading = Some(end);
        }
        if !is_heading && !line.trim().is_empty() {
            has_body = true;
        }
        let Some(room_left) = room.checked_sub(size(agent, line)) else { break };
        room = room_left;
        end += line.len();
    }
    match last_heading {
        Some(heading) if heading >= end / 2 => &text[..heading],
        _ => &text[..end],
    }
}

/// The size of `text` as `agent` counts it.
fn size(agent: Agent, text: &str) -> usize {
    if agent == Agent::Claude { text.encode_utf16().count() } else { text.len() }
}

/// The context to add, and whether each doc was cut to make it.
pub struct Fitted {
    pub text: String,
    pub are_cut: Vec<bool>,
}

/// The context to add: the remarks in `blocks`, and then the docs, which share the room that is
/// left. What a short doc does not need goes to the longer ones.
pub fn join(agent: Agent, mut blocks: Vec<String>, docs: &[Doc]) -> Fitted {
    let taken: usize = blocks.iter().map(|block| size(agent, block)).sum();
    let mut left =
        MAX_SIZE.saturating_sub(taken + GAP.len() * (blocks.len() + docs.len()).saturating_sub(1));
    let mut fitted: Vec<String> = docs.iter().map(Doc::whole).collect();
    let mut shortest_first: Vec<_> = docs.iter().zip(&mut fitted).collect();
    shortest_first.sort_by_cached_key(|(_, block)| size(agent, block));
    for (done, (doc, block)) in shortest_first.into_iter().enumerate() {
        let share = left / (docs.len() - done);
        if size(agent, block) > share {
            *block = doc.cut(agent, share);
        }
        left = left.saturating_sub(size(agent, block));
    }
    let are_cut = docs.iter().zip(&fitted).map(|(doc, block)| doc.whole() != *block).collect();
    blocks.extend(fitted);
    Fitted { text: blocks.join(GAP), are_cut }
}
