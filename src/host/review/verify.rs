//! Finds out whether a snippet's text really stands in the file that it cites.

use proagent_base::answer::Snippet;
use proagent_base::text::{Decoded, Lines};
use proagent_view::{IgnoreOverride, MAX_TEXT_BYTES, View};

pub struct Verifier<'a> {
    view: &'a View,
    ignore_override: IgnoreOverride,
    /// The last file read, with its text if it has any. Snippets of a file often come together.
    last: Option<(String, Option<Lines<'static>>)>,
}

impl<'a> Verifier<'a> {
    pub fn new(view: &'a View, ignore_override: IgnoreOverride) -> Self {
        Self { view, ignore_override, last: None }
    }

    /// Sets the line on which the text starts, if it stands in the file, within any lines it cites.
    pub fn locate(&mut self, snippet: &mut Snippet) {
        snippet.start = self.start_of(snippet);
        // A plugin that reads the file by itself may have lone CRs where we have line ends.
        if snippet.start.is_none() && snippet.text.contains('\r') {
            let text = snippet.text.replace('\r', "\n");
            let with_lines = Snippet::new(snippet.path.clone(), text, snippet.lines);
            if let Some(start) = self.start_of(&with_lines) {
                snippet.text = with_lines.text;
                snippet.start = Some(start);
            }
        }
    }

    fn start_of(&mut self, snippet: &Snippet) -> Option<u32> {
        if self.last.as_ref().is_none_or(|(path, _)| *path != snippet.path) {
            let text = self.view.text(self.view.find_with(&snippet.path, self.ignore_override));
            self.last = Some((snippet.path.clone(), text.ok().map(Lines::new)));
        }
        let (_, lines) = self.last.as_ref()?;
        lines.as_ref()?.find(&snippet.text, snippet.lines.unwrap_or([1, u32::MAX]))
    }

    /// Whether a file has bytes that do not decode. Otherwise any U+FFFD in it is its own.
    pub fn has_undecoded_bytes(&self, path: &str) -> bool {
        self.view.read(path, MAX_TEXT_BYTES).is_ok_and(|bytes| Decoded::new(&bytes).has_errors)
    }
}
