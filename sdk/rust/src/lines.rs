//! A text with an index of its lines.

use std::ops::RangeInclusive;

/// A text from which lines can be cut many times over. They are counted from 1.
#[derive(Clone, Debug)]
pub struct Lines {
    text: String,
    /// The offset of each line, and then that of the line after the last.
    starts: Vec<usize>,
}

impl Lines {
    /// Indexes a text whose line ends are LF, as those of [`Project::text`](crate::Project::text) are.
    pub fn new(text: String) -> Self {
        let ends = text.split_terminator('\n').scan(0, |end, line| {
            *end += line.len() + 1;
            Some(*end)
        });
        Self { starts: std::iter::once(0).chain(ends).collect(), text }
    }

    /// Indexes a text from `std::fs`, which may still have a byte order mark and other line ends.
    pub fn of_raw(text: &str) -> Self {
        Self::new(crate::text::with_lf_line_ends(text.trim_start_matches('\u{feff}')).into())
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many lines there are.
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The text of those of `lines` that exist, without the last line feed.
    pub fn cut(&self, lines: &RangeInclusive<u32>) -> &str {
        let (first, last) = self.existing(lines).into_inner();
        if first > last {
            return "";
        }
        &self.text[self.starts[first as usize - 1]..self.starts[last as usize] - 1]
    }

    /// One line, which is empty if it does not exist.
    pub fn line(&self, number: u32) -> &str {
        self.cut(&(number..=number))
    }

    /// The number of the line that holds a byte of [`text`](Self::text).
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// Narrows `lines` to the text, and past blank lines at either end. None if nothing is left.
    pub fn trim(&self, lines: &RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
        let mut lines = self.existing(lines);
        let has_text = |number: &u32| !self.line(*number).trim().is_empty();
        let first = lines.find(has_text)?;
        Some(first..=lines.rfind(has_text).unwrap_or(first))
    }

    fn existing(&self, lines: &RangeInclusive<u32>) -> RangeInclusive<u32> {
        *lines.start().max(&1)..=self.count().min(*lines.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_feed_belongs_to_the_line_that_it_ends() {
        let lines = Lines::of_raw("\u{feff}a\r\n\r\nbc");
        assert_eq!([0, 1, 2, 3, 4].map(|offset| lines.number_at(offset)), [1, 1, 2, 3, 3]);
        assert_eq!((lines.count(), lines.cut(&(2..=9)), lines.line(4)), (3, "\nbc", ""));
    }
}
