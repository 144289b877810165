//! The text that the grammar is given in place of a file of markup.

use proagent_language::{Result, Span};

/// It has the length of the file, and starts out blank.
pub struct Program<'a> {
    text: &'a str,
    bytes: Vec<u8>,
    /// Whether an expression has been written since the last semicolon.
    is_in_statement: bool,
}

impl<'a> Program<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, bytes: vec![b' '; text.len()], is_in_statement: false }
    }

    /// Copies a part of the file.
    pub fn show(&mut self, span: Span) {
        self.write(span.start, span.of(self.text));
    }

    /// Writes over the markup at `at`, as far as the file goes.
    pub fn write(&mut self, at: usize, code: &str) {
        for (byte, new) in self.bytes.iter_mut().skip(at).zip(code.bytes()) {
            *byte = new;
        }
    }

    /// Puts brackets around an expression.
    pub fn enclose(&mut self, span: Span, before: &str, after: &str) {
        self.write(span.start - before.len(), before);
        self.write(span.end, after);
        self.is_in_statement = true;
        // A spread is allowed in a list, but not in the subscript that `[a][...b]` would be.
        let spread = span.end - span.of(self.text).trim_start().len();
        if self.text[spread..span.end].starts_with("...") {
            self.write(spread, "   ");
        }
    }

    /// Ends the expressions so far at this byte of markup, so that an error in one spreads no further.
    pub fn end_statement(&mut self, at: usize) {
        if std::mem::take(&mut self.is_in_statement) {
            self.write(at, ";");
        }
    }

    pub fn is_blank(&self, span: Span) -> bool {
        self.bytes[span.start..span.end].trim_ascii().is_empty()
    }

    pub fn finish(self) -> Result<String> {
        Ok(String::from_utf8(self.bytes)?)
    }
}
