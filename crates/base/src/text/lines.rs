//! Goes between the byte offsets of a text and its line numbers.

use std::borrow::Cow;

/// A text with LF line ends. Lines are counted from 1, and a number past the end means the last line.
pub struct Lines<'a> {
    text: Cow<'a, str>,
    starts: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1);
        let later = later.filter(|&start| (start as usize) < text.len());
        let starts = std::iter::once(0).chain(later).collect();
        Self { text, starts }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The line that holds the byte at `offset`.
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset) as u32
    }

    pub fn start(&self, line: u32) -> usize {
        self.starts[(line as usize).clamp(1, self.count()) - 1] as usize
    }

    /// The offset of the line feed that ends a line.
    pub fn end(&self, line: u32) -> usize {
        match self.starts.get(line.max(1) as usize) {
            Some(&next) => next as usize - 1,
            None => self.text.strip_suffix('\n').unwrap_or(&self.text).len(),
        }
    }

    pub fn text(&self, line: u32) -> &str {
        &self.text[self.start(line)..self.end(line)]
    }

    /// The line on which `wanted` starts, if it stands within these lines and their line feeds.
    pub fn find(&self, wanted: &str, [first, last]: [u32; 2]) -> Option<u32> {
        if wanted.is_empty() || first as usize > self.count() {
            return None;
        }
        let start = self.start(first);
        let end = self.text.len().min(self.end(last) + 1);
        let offset =
            memchr::memmem::find(self.text.as_bytes().get(start..end)?, wanted.as_bytes())?;
        Some(self.number_at(start + offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_line_feed_begins_no_line() {
        for text in ["a\n\nbc", "a\n\nbc\n"] {
            let lines = Lines::new(text);
            assert_eq!([1, 2, 3, 9].map(|line| lines.text(line)), ["a", "", "bc", "bc"]);
            assert_eq!([0, 1, 2, 3].map(|offset| lines.number_at(offset)), [1, 1, 2, 3]);
        }
        assert_eq!(Lines::new("").text(1), "");
    }

    #[test]
    fn text_must_lie_within_the_given_lines() {
        let lines = Lines::new("one\ntwo\nthree");
        assert_eq!(lines.find("two\n", [1, 2]), Some(2));
        assert_eq!(lines.find("ree", [2, 99]), Some(3));
        assert_eq!(lines.find("two\nthree", [1, u32::MAX]), Some(2));
        assert_eq!(lines.find("two\nt", [1, 2]), None);
        assert_eq!(lines.find("one", [2, 3]), None);
        assert_eq!(lines.find("three", [4, 4]), None);
        assert_eq!(lines.find("", [1, 3]), None);
    }
}
