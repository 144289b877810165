//! Spends the budget on snippets in the order given, and cuts only between whole blocks.

use proagent_sdk::{Retrieval, Snippet};

/// How many snippets may fail to fit before the answer ends. Until then, smaller ones may follow.
const MAX_MISSES: usize = 8;

const MIN_SHARE_BYTES: usize = 400;

pub struct Budget {
    answer: Retrieval,
    total: usize,
    left: usize,
    misses: usize,
    is_configured: bool,
}

impl Budget {
    /// A budget of the size that the query asks for, or the project's configured one if lower.
    pub fn new(asked: usize, configured: Option<u32>) -> Self {
        let total = configured.map_or(asked, |configured| asked.min(configured as usize));
        let is_configured = total < asked;
        Self { answer: Retrieval::default(), total, left: total, misses: 0, is_configured }
    }

    pub fn is_spent(&self) -> bool {
        self.misses >= MAX_MISSES
    }

    /// Adds as much of `snippet` as fits in `share` of the whole budget. `ends` are the rising
    /// lengths that it may be cut to.
    pub fn add(&mut self, mut snippet: Snippet, ends: &[usize], share: f64) {
        if self.is_spent() {
            return;
        }
        let room = self.room(share, ends.first().copied().unwrap_or(0));
        if snippet.text.len() > room {
            self.answer.truncated = true;
            // A line that introduces a list says nothing without it.
            let is_good = |&&end: &&usize| end <= room && !snippet.text[..end].ends_with(':');
            let Some(&end) = ends.iter().rfind(is_good) else {
                self.misses += 1;
                return;
            };
            snippet.text.truncate(end);
        }
        if let Some(lines) = &mut snippet.lines {
            *lines = *lines.start()..=lines.start() + snippet.text.matches('\n').count() as u32;
        }
        snippet.confidence = (snippet.confidence * 100.0).round() / 100.0;
        self.left -= snippet.text.len();
        self.answer.snippets.push(snippet);
    }

    /// Adds `items` as lines under the snippet's text, unless there are none. The list takes at
    /// most `share` of the whole budget, and counts what it leaves out.
    pub fn add_list(&mut self, mut heading: Snippet, items: &[String], share: f64) {
        let Some(first) = items.first() else { return };
        let more = |shown: usize| match items.len() - shown {
            0 => String::new(),
            count => format!("\n… and {count} more"),
        };
        let least = heading.text.len() + 1 + first.len() + more(1).len();
        // If even that is too much, `add` refuses it.
        let room = self.room(share, least).max(least);
        let mut shown = 0;
        for item in items {
            if heading.text.len() + 1 + item.len() + more(shown + 1).len() > room {
                self.answer.truncated = true;
                break;
            }
            heading.text.extend(["\n", item]);
            shown += 1;
        }
        heading.text += &more(shown);
        self.add(heading, &[], 1.0);
    }

    /// The bytes that `share` allows. Even a small one has room for a short text and for `least`,
    /// if that much is left.
    fn room(&self, share: f64, least: usize) -> usize {
        ((self.total as f64 * share) as usize).max(MIN_SHARE_BYTES).max(least).min(self.left)
    }

    pub fn finish(self) -> Retrieval {
        let (total, answer) = (self.total, self.answer);
        let too_small = (answer.truncated && answer.snippets.is_empty())
            .then(|| format!("no whole paragraph or bullet fits in {total} bytes"));
        let configured = (answer.truncated && self.is_configured)
            .then(|| format!("`context.default_max_bytes` limits the answer to {total} bytes"));
        answer.with_warnings(too_small.into_iter().chain(configured))
    }
}
