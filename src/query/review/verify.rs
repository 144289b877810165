//! Finds out whether a snippet's text really stands in the file that it cites.

use crate::answer::Snippet;
use crate::engine::view::{IgnoreOverride, MAX_TEXT_BYTES, View};
use crate::text::Decoded;

pub struct Verifier<'a> {
    view: &'a View,
    ignore_override: IgnoreOverride,
    /// The last file read, with its text if it has any. Snippets of a file often come together.
    last: Option<(String, Option<Text>)>,
}

/// A file's text, and the offset at which each line starts.
struct Text(String, Vec<usize>);

impl Text {
    fn new(text: String) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(later).collect();
        Self(text, starts)
    }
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
            let with_lines = Snippet { text: snippet.text.replace('\r', "\n"), ..snippet.clone() };
            if let Some(start) = self.start_of(&with_lines) {
                snippet.text = with_lines.text;
                snippet.start = Some(start);
            }
        }
    }

    fn start_of(&mut self, snippet: &Snippet) -> Option<u32> {
        if self.last.as_ref().is_none_or(|(path, _)| *path != snippet.path) {
            self.last = Some((
                snippet.path.clone(),
                self.view
                    .text(self.view.find_with(&snippet.path, self.ignore_override))
                    .ok()
                    .map(Text::new),
            ));
        }
        start_of(self.last.as_ref()?.1.as_ref()?, snippet.text.as_bytes(), snippet.lines)
    }

    /// Whether a file has bytes that do not decode. Otherwise any U+FFFD in it is its own.
    pub fn has_undecoded_bytes(&self, path: &str) -> bool {
        self.view.read(path, MAX_TEXT_BYTES).is_ok_and(|bytes| Decoded::new(&bytes).has_errors)
    }
}

fn start_of(Text(file, starts): &Text, text: &[u8], lines: Option<[u32; 2]>) -> Option<u32> {
    let [first, last] = lines.unwrap_or([1, u32::MAX]);
    let end = starts.get(last as usize).copied().unwrap_or(file.len());
    let cited = &file.as_bytes()[*starts.get(first as usize - 1)?..end];
    let offset = memchr::memmem::find(cited, text).filter(|_| !text.is_empty())?;
    Some(first + memchr::memchr_iter(b'\n', &cited[..offset]).count() as u32)
}

#[cfg(test)]
mod tests {
    use super::{Text, start_of};

    #[test]
    fn text_must_lie_within_the_cited_lines() {
        let file = Text::new("one\ntwo\nthree".into());
        let found = |text: &str, lines| start_of(&file, text.as_bytes(), lines);
        assert_eq!(found("two\n", Some([1, 2])), Some(2));
        assert_eq!(found("ree", Some([2, 99])), Some(3));
        assert_eq!(found("two\nthree", None), Some(2));
        assert_eq!(found("two\nt", Some([1, 2])), None);
        assert_eq!(found("one", Some([2, 3])), None);
        assert_eq!(found("three", Some([4, 4])), None);
        assert_eq!(found("", None), None);
    }
}
