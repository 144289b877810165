//! What a framework returns.

use std::ops::RangeInclusive;

use crate::{Fact, FollowUp, Lines};

/// What a user sees before choosing a framework.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// A short name, such as `runbooks`.
    pub name: String,
    /// The plugin's own version.
    pub version: String,
    /// One line on what it finds.
    pub description: String,
    /// The kinds of question that it answers, such as `search` or `impact`.
    pub capabilities: Vec<String>,
}

impl Info {
    /// A description with no capabilities yet.
    pub fn new(name: &str, version: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            description: description.into(),
            capabilities: Vec::new(),
        }
    }

    /// Declares the capabilities.
    pub fn with_capabilities<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.capabilities = names.into_iter().map(String::from).collect();
        self
    }
}

/// One piece of context.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snippet {
    /// The file that the text comes from, or a label such as `git:commit:1a2b3c`.
    pub path: String,
    /// The context itself.
    pub text: String,
    /// Why this answers the task.
    pub reason: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// Whether the text may be out of date.
    pub stale: bool,
    /// Where the knowledge comes from.
    pub provenance: Vec<String>,
    /// Where the text stands in the file, counted from 1.
    pub lines: Option<RangeInclusive<u32>>,
    /// What it is. Once one snippet of an answer says, the others count as passages.
    pub fact: Option<Fact>,
}

impl Snippet {
    /// A snippet that cites no lines, with a confidence of one half.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            reason: String::new(),
            confidence: 0.5,
            stale: false,
            provenance: Vec::new(),
            lines: None,
            fact: None,
        }
    }

    /// Cuts `lines` out of a file's whole text, and cites them.
    ///
    /// The range is narrowed to the file, and past blank lines at either end. Each call reads all of
    /// `file`, so to cut many snippets from one file, use [`of_lines`](Self::of_lines).
    pub fn excerpt(path: impl Into<String>, file: &str, lines: RangeInclusive<u32>) -> Self {
        Self::of_lines(path, &Lines::of_raw(file), lines)
    }

    /// Like [`excerpt`](Self::excerpt), for a file whose lines are indexed.
    pub fn of_lines(path: impl Into<String>, file: &Lines, lines: RangeInclusive<u32>) -> Self {
        let lines = file.trim(&lines);
        let text = lines.as_ref().map_or("", |lines| file.cut(lines));
        Self { lines, ..Self::new(path, text) }
    }

    /// Sets the reason.
    pub fn because(mut self, reason: impl Into<String>) -> Self {
        self.reason = reason.into();
        self
    }

    /// Sets the confidence.
    pub fn with_confidence(mut self, confidence: f64) -> Self {
        self.confidence = confidence;
        self
    }

    /// Says what it is.
    pub fn with_fact(mut self, fact: Fact) -> Self {
        self.fact = Some(fact);
        self
    }

    /// Shortens the text to `max_bytes`, at the end of a line if one fits, and adjusts `lines`.
    pub fn truncate(&mut self, max_bytes: usize) {
        if self.text.len() <= max_bytes {
            return;
        }
        let line_end = self.text.as_bytes()[..=max_bytes].iter().rposition(|&byte| byte == b'\n');
        let end = line_end.filter(|&end| end > 0);
        self.cut_at(end.unwrap_or(max_bytes));
    }

    /// Keeps the characters before the offset `end`, and adjusts `lines`.
    pub(crate) fn cut_at(&mut self, end: usize) {
        self.text.truncate(self.text.floor_char_boundary(end));
        if let Some(lines) = &mut self.lines {
            *lines = *lines.start()..=lines.start() + self.text.matches('\n').count() as u32;
        }
    }
}

/// The answer to a query.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Retrieval {
    /// The best comes first.
    pub snippets: Vec<Snippet>,
    /// Whether the budget kept something out.
    pub truncated: bool,
    /// What the user should know, such as why the answer is empty.
    pub warnings: Vec<String>,
    /// The calls that get what the answer leaves out. The host keeps the first three.
    pub follow_ups: Vec<FollowUp>,
}

impl Retrieval {
    /// Gives each snippet without provenance the framework's name and its own path.
    pub(crate) fn credited_to(mut self, framework: &str) -> Self {
        for snippet in self.snippets.iter_mut().filter(|snippet| snippet.provenance.is_empty()) {
            snippet.provenance = vec![framework.into(), snippet.path.clone()];
        }
        self
    }

    /// Adds a call that gets something which the answer leaves out.
    pub fn with_follow_up(mut self, follow_up: FollowUp) -> Self {
        self.follow_ups.push(follow_up);
        self
    }

    /// Adds warnings.
    pub fn with_warnings(mut self, warnings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.warnings.extend(warnings.into_iter().map(Into::into));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_ignores_bom_crlf_and_blank_ends() {
        let snippet = Snippet::excerpt("a", "\u{feff}\r\none\r\ntwo\r\n\r\n", 0..=99);
        assert_eq!((snippet.text.as_str(), snippet.lines), ("one\ntwo", Some(2..=3)));
    }

    #[test]
    fn an_excerpt_past_the_end_cites_nothing() {
        assert_eq!(Snippet::excerpt("a", "one\n", 5..=6), Snippet::new("a", ""));
    }
}
