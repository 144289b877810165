//! What a framework returns, and the helpers that cut it to size.

use std::ops::RangeInclusive;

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
        }
    }

    /// Cuts `lines` out of a file's whole text, and cites them.
    ///
    /// The range is narrowed to the file, and past blank lines at either end. Each call reads from
    /// the top of `file`, so to cut many snippets from one file, split it into lines once.
    pub fn excerpt(path: impl Into<String>, file: &str, lines: RangeInclusive<u32>) -> Self {
        let mut snippet = Self::new(path, "");
        let mut end_of_text = 0;
        // Unlike `Project::text`, `fs::read_to_string` leaves the mark and the line ends as they are.
        let file = crate::text::with_lf_line_ends(file.trim_start_matches('\u{feff}'));
        for (number, line) in (1..=*lines.end()).zip(file.lines()) {
            if number < *lines.start() {
                continue;
            }
            if !line.trim().is_empty() {
                let first = snippet.lines.as_ref().map_or(number, |cited| *cited.start());
                snippet.lines = Some(first..=number);
                end_of_text = snippet.text.len() + line.len();
            }
            if snippet.lines.is_some() {
                snippet.text.extend([line, "\n"]);
            }
        }
        snippet.text.truncate(end_of_text);
        snippet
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

    /// Shortens the text to `max_bytes`, at the end of a line if one fits, and adjusts `lines`.
    pub fn truncate(&mut self, max_bytes: usize) {
        if self.text.len() <= max_bytes {
            return;
        }
        let line_end = self.text.as_bytes()[..=max_bytes].iter().rposition(|&byte| byte == b'\n');
        let end = line_end.filter(|&end| end > 0);
        self.text.truncate(end.unwrap_or_else(|| self.text.floor_char_boundary(max_bytes)));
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
}

impl Retrieval {
    /// Takes snippets in order until `max_bytes` of text is spent, shortening the last one.
    pub fn fill(snippets: impl IntoIterator<Item = Snippet>, max_bytes: usize) -> Self {
        let mut retrieval = Self::default();
        let mut left = max_bytes;
        for mut snippet in snippets {
            if snippet.text.len() > left {
                let first_line = snippet.text.lines().next().unwrap_or_default();
                // Part of a line is worth showing only when there would be nothing else.
                let worth_keeping = first_line.len() <= left || retrieval.snippets.is_empty();
                snippet.truncate(left);
                if worth_keeping && !snippet.text.is_empty() {
                    retrieval.snippets.push(snippet);
                }
                retrieval.truncated = true;
                break;
            }
            left -= snippet.text.len();
            retrieval.snippets.push(snippet);
        }
        retrieval
    }

    /// Keeps every snippet, and shortens the long ones to equal shares of `max_bytes`.
    pub fn share(mut snippets: Vec<Snippet>, max_bytes: usize) -> Self {
        let truncated = snippets.iter().map(|it| it.text.len()).sum::<usize>() > max_bytes;
        let mut shortest_first: Vec<&mut Snippet> = snippets.iter_mut().collect();
        shortest_first.sort_by_key(|snippet| snippet.text.len());
        let (mut left, count) = (max_bytes, shortest_first.len());
        for (done, snippet) in shortest_first.into_iter().enumerate() {
            snippet.truncate(left / (count - done));
            left -= snippet.text.len();
        }
        snippets.retain(|snippet| !snippet.text.is_empty());
        Self { snippets, truncated, warnings: Vec::new() }
    }

    /// Gives each snippet without provenance the framework's name and its own path.
    pub(crate) fn credited_to(mut self, framework: &str) -> Self {
        for snippet in self.snippets.iter_mut().filter(|snippet| snippet.provenance.is_empty()) {
            snippet.provenance = vec![framework.into(), snippet.path.clone()];
        }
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

    #[test]
    fn filling_cuts_the_last_snippet_at_a_line() {
        let file = "one\ntwo\nthree\nfour";
        let snippets = [1..=1, 2..=4].map(|lines| Snippet::excerpt("a", file, lines));
        let filled = Retrieval::fill(snippets, 12);
        assert!(filled.truncated);
        assert_eq!(filled.snippets[1], Snippet::excerpt("a", file, 2..=3));
    }

    #[test]
    fn sharing_hands_on_what_a_short_snippet_leaves() {
        let snippets = ["aaaaaaaaa", "b", "ccccccccc"].map(|text| Snippet::new("a", text));
        let shared = Retrieval::share(snippets.into(), 9);
        assert!(shared.truncated);
        assert!(shared.snippets.iter().map(|it| &it.text).eq(["aaaa", "b", "cccc"]));
    }

    #[test]
    fn filling_never_splits_a_character() {
        assert_eq!(Retrieval::fill([Snippet::new("a", "数据库")], 7).snippets[0].text, "数据");
    }
}
