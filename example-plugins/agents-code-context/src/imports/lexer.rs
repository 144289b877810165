//! Splits source into just enough tokens to tell an import from a comment or a string.

use super::Language;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What stands between a string's quotes.
    Text(&'a str),
    /// Punctuation, or in Python the end of a line.
    Mark(u8),
}

/// A token and the offset at which it starts.
pub type Located<'a> = (Token<'a>, usize);

pub fn tokens(source: &str, language: Language) -> Vec<Located<'_>> {
    let mut lexer = Lexer { source, language, at: 0, templates: Vec::new(), unclosed_until: 0 };
    let mut tokens: Vec<Located> = Vec::with_capacity(source.len() / 4);
    while let Some(&byte) = source.as_bytes().get(lexer.at) {
        let start = lexer.at;
        lexer.at += 1;
        if byte == b' ' {
            continue;
        }
        if let Some(token) = lexer.token(byte, start, tokens.last()) {
            tokens.push((token, start));
        }
    }
    tokens
}

struct Lexer<'a> {
    source: &'a str,
    language: Language,
    at: usize,
    /// For each `${` that is open, how many braces are open within it.
    templates: Vec<u32>,
    /// The end of the last line whose rest was searched for `*/` in vain.
    unclosed_until: usize,
}

impl<'a> Lexer<'a> {
    /// Reads the rest of what begins with `byte`. Comments and space give none.
    fn token(&mut self, byte: u8, start: usize, previous: Option<&Located>) -> Option<Token<'a>> {
        use Language::{JavaScript, Python, Rust};
        if is_word_byte(byte) {
            self.skip_while(is_word_byte);
            let word = &self.source[start..self.at];
            let may_be_raw = self.language == Rust && matches!(word, "r" | "br" | "cr");
            let raw_string = if may_be_raw { self.raw_string() } else { None };
            return Some(raw_string.unwrap_or(Token::Word(word)));
        }
        match (self.language, byte, self.peek(0)) {
            (Python, b'\n', _) => return Some(Token::Mark(byte)),
            (_, b'\n' | b'\t' | b'\r', _) => {}
            (Python, b'\\', b'\n') => self.at += 1,
            (Python, b'#', _) | (JavaScript | Rust, b'/', b'/') => {
                self.skip_while(|it| it != b'\n')
            }
            (JavaScript | Rust, b'/', b'*') => {
                // In JSX text, `src/*` opens no comment.
                let is_wildcard = self.language == JavaScript
                    && self.source[..start].bytes().next_back().is_some_and(is_word_byte)
                    && !self.closes_on_its_line(start);
                if !is_wildcard {
                    self.block_comment();
                }
            }
            (JavaScript, b'/', _) if starts_value(previous) => return Some(self.pattern()),
            (JavaScript, b'`', _) => return Some(self.template()),
            (JavaScript, b'}', _) if self.templates.last() == Some(&0) => {
                self.templates.pop();
                return Some(self.template());
            }
            (JavaScript, b'{' | b'}', _) => {
                if let Some(open) = self.templates.last_mut() {
                    *open = if byte == b'{' { *open + 1 } else { *open - 1 };
                }
                return Some(Token::Mark(byte));
            }
            (Python, b'"' | b'\'', next) if next == byte && self.peek(1) == byte => {
                self.at += 2;
                return Some(self.string(&[byte; 3], true));
            }
            // A lifetime or a label has no closing quote.
            (Rust, b'\'', next) if next.is_ascii() && next != b'\\' && self.peek(1) != b'\'' => {}
            (_, b'"' | b'\'', _) => return Some(self.string(&[byte], self.language == Rust)),
            _ => return Some(Token::Mark(byte)),
        }
        None
    }

    /// Whether a `*/` follows `start` on its line. No part of a line is searched twice.
    fn closes_on_its_line(&mut self, start: usize) -> bool {
        if start < self.unclosed_until {
            return false;
        }
        let mut rest = &self.source.as_bytes()[start..];
        loop {
            match rest {
                [b'*', b'/', ..] => return true,
                [] | [b'\n', ..] => break,
                [_, after @ ..] => rest = after,
            }
        }
        self.unclosed_until = self.source.len() - rest.len();
        false
    }

    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| goes_on(byte)).count();
    }

    /// Reads a string up to `closer`. Unless it `spans_lines` it ends with its line, which keeps a
    /// stray quote, such as one in JSX text, from hiding the rest.
    fn string(&mut self, closer: &[u8], spans_lines: bool) -> Token<'a> {
        let start = self.at;
        loop {
            self.skip_while(|it| it != closer[0] && it != b'\\' && it != b'\n');
            match self.rest() {
                [] => return Token::Text(""),
                [b'\n', ..] if !spans_lines => return Token::Text(""),
                [b'\\', ..] => self.at += 2,
                rest if rest.starts_with(closer) => break,
                _ => self.at += 1,
            }
        }
        self.at += closer.len();
        Token::Text(&self.source[start..self.at - closer.len()])
    }

    fn raw_string(&mut self) -> Option<Token<'a>> {
        let rest = &self.source[self.at..];
        let hashes = &rest[..rest.len() - rest.trim_start_matches('#').len()];
        let body = rest[hashes.len()..].strip_prefix('"')?;
        let after = body.split_once(&format!("\"{hashes}")).map_or("", |(_, after)| after);
        self.at = self.source.len() - after.len();
        Some(Token::Text(""))
    }

    fn block_comment(&mut self) {
        let mut open = 1;
        self.at += 1;
        while open > 0 {
            self.skip_while(|it| it != b'*' && it != b'/');
            let (length, change) = match self.rest() {
                [] => return,
                [b'*', b'/', ..] => (2, -1),
                [b'/', b'*', ..] if self.language == Language::Rust => (2, 1),
                _ => (1, 0),
            };
            self.at += length;
            open += change;
        }
    }

    /// Reads up to the end of a template, or to its next `${`.
    fn template(&mut self) -> Token<'a> {
        let start = self.at;
        loop {
            self.skip_while(|it| !matches!(it, b'`' | b'\\' | b'$'));
            match self.rest() {
                [] => return Token::Text(""),
                [b'`', ..] => break,
                [b'\\', ..] => self.at += 2,
                [b'$', b'{', ..] => {
                    self.at += 2;
                    self.templates.push(0);
                    return Token::Mark(b'{');
                }
                _ => self.at += 1,
            }
        }
        self.at += 1;
        Token::Text(&self.source[start..self.at - 1])
    }

    /// Reads a regular expression, which may hold quotes and what looks like a comment.
    fn pattern(&mut self) -> Token<'a> {
        let mut is_in_class = false;
        while let Some(&byte) = self.rest().first() {
            self.at += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'[' | b']' => is_in_class = byte == b'[',
                b'/' if !is_in_class => break,
                b'\n' => break,
                _ => {}
            }
        }
        Token::Text("")
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// Whether a `/` here starts a regular expression, and not a division or the end of a JSX tag.
fn starts_value(previous: Option<&Located>) -> bool {
    match previous {
        Some((Token::Mark(mark), _)) => !b")]}<".contains(mark),
        Some((Token::Word(word), _)) => matches!(*word, "return" | "case" | "typeof" | "yield"),
        Some((Token::Text(_), _)) => false,
        None => true,
    }
}
