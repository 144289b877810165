//! Finds out whether a snippet's text really stands in the file that it cites.

use crate::answer::Snippet;
use crate::engine::view::{IgnoreOverride, View};

pub struct Verifier<'a> {
    view: &'a View,
    ignore_override: IgnoreOverride,
    /// The last file read, with its text if it has any. Snippets of a file often come together.
    last: Option<(String, Option<String>)>,
}

impl<'a> Verifier<'a> {
    pub fn new(view: &'a View, ignore_override: IgnoreOverride) -> Self {
        Self { view, ignore_override, last: None }
    }

    /// The line on which the text starts, if it stands in the file, within any lines it cites.
    pub fn start_of(&mut self, snippet: &Snippet) -> Option<u32> {
        if self.last.as_ref().is_none_or(|(path, _)| *path != snippet.path) {
            self.last = Some((
                snippet.path.clone(),
                self.view.text(self.view.find_with(&snippet.path, self.ignore_override)).ok(),
            ));
        }
        let file = self.last.as_ref()?.1.as_deref()?;
        start_of(file.as_bytes(), snippet.text.as_bytes(), snippet.lines)
    }
}

fn start_of(file: &[u8], text: &[u8], lines: Option<[u32; 2]>) -> Option<u32> {
    let [first, last] = lines.unwrap_or([1, u32::MAX]);
    let mut line_starts =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', file).map(|at| at + 1));
    let start = line_starts.nth(first as usize - 1)?;
    let cited = &file[start..line_starts.nth((last - first) as usize).unwrap_or(file.len())];
    let offset = memchr::memmem::find(cited, text).filter(|_| !text.is_empty())?;
    Some(first + memchr::memchr_iter(b'\n', &cited[..offset]).count() as u32)
}

#[cfg(test)]
mod tests {
    use super::start_of;

    #[test]
    fn text_must_lie_within_the_cited_lines() {
        let found = |text: &str, lines| start_of(b"one\ntwo\nthree", text.as_bytes(), lines);
        assert_eq!(found("two\n", Some([1, 2])), Some(2));
        assert_eq!(found("ree", Some([2, 99])), Some(3));
        assert_eq!(found("two\nthree", None), Some(2));
        assert_eq!(found("two\nt", Some([1, 2])), None);
        assert_eq!(found("one", Some([2, 3])), None);
        assert_eq!(found("three", Some([4, 4])), None);
        assert_eq!(found("", None), None);
    }
}
