//! Answers as text, for a person's terminal and for a model alike.
//!
//! Every line of a plugin's text has a margin, so that none can pass for a heading of ours.

mod lists;
mod passages;

use indexmap::IndexMap;
use passages::ShownLines;
use proagent_base::answer::{Answer, Code, Diagnostic, Snippet};
use proagent_base::text::count;

use super::text_output::{BOLD, PLAIN, TextBuffer};
use crate::host::{DEFAULT_FRAMEWORK, DEFAULT_NAVIGATOR, Navigation};

/// The answers to one query.
pub struct Page<'a> {
    out: &'a mut TextBuffer,
    navigation: Option<Navigation>,
    /// The lines that are on the page so far.
    shown: ShownLines,
    has_begun: bool,
}

/// Whether [`Page`] prints a diagnostic. In navigation, the totals and what remains are warnings,
/// and they are part of the answer.
pub fn is_on_page(navigation: Option<Navigation>, diagnostic: &Diagnostic) -> bool {
    navigation.is_some() && diagnostic.code == Code::Warning
}

/// Whether an answer is left out of the text, since it has nothing to say where another has. The built-in
/// search is never, since its word that something does not exist is an answer.
pub fn is_silent(answer: &Answer, all: &[Answer]) -> bool {
    answer.snippets.is_empty()
        && answer.framework != DEFAULT_FRAMEWORK
        && !answer.truncated
        && answer.diagnostics.iter().all(|it| it.code == Code::Warning)
        && all.iter().any(|other| {
            !other.snippets.is_empty() || other.framework == DEFAULT_FRAMEWORK && !other.failed()
        })
}

impl<'a> Page<'a> {
    pub fn new(out: &'a mut TextBuffer, navigation: Option<Navigation>) -> Self {
        Self { out, navigation, shown: ShownLines::default(), has_begun: false }
    }

    pub fn show(&mut self, answer: &Answer) {
        if self.navigation.is_none() || answer.framework != DEFAULT_NAVIGATOR || self.has_begun {
            self.gap();
            self.summary(answer);
        }
        let is_listed = |snippet: &Snippet| match self.navigation {
            Some(Navigation::References) => snippet.start.is_some() && !snippet.text.contains('\n'),
            Some(Navigation::Outline) => snippet.verified && snippet.lines.is_some(),
            _ => false,
        };
        if !answer.snippets.is_empty() && answer.snippets.iter().all(is_listed) {
            self.has_begun = true;
            match self.navigation {
                Some(Navigation::Outline) => lists::outline(self.out, &answer.snippets),
                _ => lists::references(self.out, &answer.snippets),
            }
        } else {
            self.passages(&answer.snippets);
        }
        for note in answer.diagnostics.iter().filter(|it| is_on_page(self.navigation, it)) {
            self.out.field("note", &note.message);
        }
    }

    /// Adds a line that is about the last answer.
    pub fn remark(&mut self, label: &str, message: &str) {
        self.out.field(label, message);
    }

    fn gap(&mut self) {
        if std::mem::replace(&mut self.has_begun, true) {
            self.out.line("");
        }
    }

    fn summary(&mut self, answer: &Answer) {
        let snippets = count(answer.snippets.len(), "snippet");
        let bytes = count(answer.total_bytes, "byte");
        let summary =
            if answer.failed() { "failed".into() } else { format!("{snippets}, {bytes}") };
        let truncated = if answer.truncated { ", truncated" } else { "" };
        self.out.styled(&[(BOLD, &answer.framework), (PLAIN, &format!(": {summary}{truncated}"))]);
    }

    /// A file's passages stand together: the surest first, and otherwise in the order of its lines.
    /// The one-line snippets with which an answer ends are a list, and so are its candidates.
    fn passages(&mut self, snippets: &[Snippet]) {
        let candidates = snippets.iter().rev().take_while(|it| it.candidate().is_some()).count();
        let (snippets, candidates) = snippets.split_at(snippets.len() - candidates);
        let is_row = |it: &&Snippet| it.start.is_some() && !it.text.contains('\n');
        let rows = snippets.iter().rev().take_while(is_row).count();
        let (passages, rows) = snippets.split_at(snippets.len() - rows);
        let mut by_file: IndexMap<&str, Vec<&Snippet>> = IndexMap::new();
        for snippet in passages {
            by_file.entry(&snippet.path).or_default().push(snippet);
        }
        let has_scores = self.navigation.is_none();
        for of_file in by_file.values_mut() {
            // Only the first of a file's passages shows its score.
            let best = of_file[0].confidence;
            let mut confidence = Some(best).filter(|_| has_scores);
            of_file.sort_by_key(|it| (it.confidence < best, it.start.unwrap_or(u32::MAX)));
            for snippet in of_file {
                self.gap();
                passages::show(self.out, snippet, confidence.take(), &self.shown);
                self.shown.add(snippet);
            }
        }
        if !rows.is_empty() {
            self.gap();
            lists::rows(self.out, rows, has_scores, &self.shown);
        }
        rows.iter().for_each(|row| self.shown.add(row));
        if !candidates.is_empty() {
            self.gap();
            lists::candidates(self.out, candidates, !snippets.is_empty());
        }
    }
}

/// A line of a notebook as the source that it encodes. Any other line is as it is.
fn as_source(path: &str, line: &str) -> String {
    if !proagent_code::paths::is_notebook(path) {
        return line.into();
    }
    let json = line.trim().trim_start_matches("\"source\":").trim_end_matches(',');
    let source = serde_json::from_str::<String>(json);
    source.map_or_else(|_| line.into(), |source| source.trim_end_matches('\n').into())
}

/// `12`, or `12-40`.
fn range([first, last]: [u32; 2]) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
