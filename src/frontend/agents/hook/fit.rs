//! Fits docs into the context that an agent accepts. One character over, and the model would get
//! only a preview.

use proagent_base::text::{Markup, headings, one_line, without_controls};

use crate::frontend::agents::Agent;
use crate::host::review::budget;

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
    let mut end = 0;
    let mut last_heading = None;
    let mut has_body = false;
    // A line takes at least one unit of room.
    let lines: Vec<&str> = text.split_inclusive('\n').take(room + 2).collect();
    let headings = headings(&text[..lines.iter().map(|line| line.len()).sum()], Markup::Markdown);
    for (index, line) in lines.iter().enumerate() {
        let is_heading = headings.binary_search_by_key(&index, |heading| heading.line).is_ok();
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
    let gaps = GAP.len() * (blocks.len() + docs.len()).saturating_sub(1);
    let needs = Vec::from_iter(docs.iter().map(|doc| size(agent, &doc.whole())));
    let shares = budget::shares(needs.clone(), MAX_SIZE.saturating_sub(taken + gaps));
    let are_cut = Vec::from_iter(needs.iter().zip(&shares).map(|(need, share)| need > share));
    for ((doc, share), is_cut) in docs.iter().zip(shares).zip(&are_cut) {
        blocks.push(if *is_cut { doc.cut(agent, share) } else { doc.whole() });
    }
    Fitted { text: blocks.join(GAP), are_cut }
}
