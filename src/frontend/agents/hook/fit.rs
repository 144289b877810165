//! Fits docs into the context that an agent accepts. One character over, and the model would get
//! only a preview.

use crate::frontend::agents::Agent;
use crate::text::{one_line, without_hazards};

/// Claude Code counts UTF-16 units, and Codex bytes.
const MAX_SIZE: usize = 10_000;

const GAP: &str = "\n\n";

pub struct Doc {
    header: String,
    path: String,
    text: String,
}

impl Doc {
    pub fn new(header: String, path: &str, text: &str) -> Self {
        Self { header, path: one_line(path, 300), text: without_hazards(text).trim_end().into() }
    }

    fn whole(&self) -> String {
        [&self.header, GAP, &self.text].concat()
    }

    /// Ends before a heading, unless that would waste half the room; then with a line.
    fn cut(&self, agent: Agent, room: usize) -> String {
        let pointer =
            |line: usize| format!("[edc] The rest is in `{}`, from line {line}.", self.path);
        let frame = [&self.header, GAP, GAP, &pointer(self.text.len())].concat();
        let mut left = room.saturating_sub(size(agent, &frame));
        let (mut at, mut at_heading, mut is_fenced, mut has_body) = (0, None, false, false);
        for line in self.text.split_inclusive('\n') {
            let is_heading = !is_fenced
                && line.starts_with('#')
                && line.trim_start_matches('#').starts_with(' ');
            at_heading = Some(at).filter(|_| is_heading && has_body).or(at_heading);
            has_body |= !is_heading && !line.trim().is_empty();
            is_fenced ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
            let Some(rest) = left.checked_sub(size(agent, line)) else { break };
            (left, at) = (rest, at + line.len());
        }
        let kept = &self.text[..at_heading.filter(|heading| *heading >= at / 2).unwrap_or(at)];
        [&self.header, GAP, kept.trim_end(), GAP, &pointer(kept.lines().count() + 1)].concat()
    }
}

fn size(agent: Agent, text: &str) -> usize {
    if agent == Agent::Claude { text.encode_utf16().count() } else { text.len() }
}

/// The remarks, and then the docs, which share what room is left.
pub fn join(agent: Agent, mut blocks: Vec<String>, docs: &[Doc]) -> String {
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
    blocks.extend(fitted);
    blocks.join(GAP)
}
