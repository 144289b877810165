//! Finds where the JavaScript in a `{ … }` ends, past the braces in its strings and comments.

use crate::common::is_name_byte;

/// How far the reading of one expression has come.
pub struct Code {
    /// The offset of its opening brace.
    pub brace: usize,
    /// Whether it has more in it than comments.
    pub has_code: bool,
    /// Whether the last thing in it was an element.
    pub follows_element: bool,
    may_hold_elements: bool,
    /// A `{` for each brace that is open in it, and a backtick for each template string.
    open: Vec<u8>,
    /// After a value, `/` divides and `<` compares. Elsewhere they start a regex and an element.
    follows_value: bool,
}

#[derive(Clone, Copy)]
pub enum Stop {
    /// At the closing brace.
    End(usize),
    /// At the `<` of an element, or of a comment in the markup's style.
    Element(usize),
    Unclosed,
}

impl Code {
    pub fn new(brace: usize, may_hold_elements: bool) -> Self {
        Self {
            brace,
            has_code: false,
            follows_element: false,
            may_hold_elements,
            open: Vec::new(),
            follows_value: false,
        }
    }

    pub fn read(&mut self, text: &str, mut at: usize) -> Stop {
        let bytes = text.as_bytes();
        while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
            if self.open.last() == Some(&b'`') {
                at += self.in_template_string(rest);
            } else if let Some(length) = blank_or_comment(rest) {
                at += length;
            } else if rest[0] == b'}' && self.open.is_empty() {
                return Stop::End(at);
            } else if self.is_element(rest) {
                (self.has_code, self.follows_element) = (true, true);
                return Stop::Element(at);
            } else {
                (self.has_code, self.follows_element) = (true, false);
                at += self.token(rest);
            }
        }
        Stop::Unclosed
    }

    fn is_element(&self, rest: &[u8]) -> bool {
        let is_tag = matches!(rest, [b'<', b'>' | b'a'..=b'z' | b'A'..=b'Z', ..]);
        let is_tag = is_tag || rest.starts_with(b"<!--");
        is_tag && self.may_hold_elements && !self.follows_value
    }

    /// Reads one token, and returns its length.
    fn token(&mut self, rest: &[u8]) -> usize {
        let word = rest.iter().take_while(|&&it| is_name_byte(it) || it == b'$').count();
        let literal = match rest[0] {
            b'"' | b'\'' => quoted(rest),
            b'/' if !self.follows_value => quoted(rest),
            _ => None,
        };
        match rest[0] {
            b'{' | b'`' => self.open.push(rest[0]),
            b'}' => _ = self.open.pop(),
            _ => {}
        }
        let is_value = word > 0 && !matches!(&rest[..word], b"return" | b"else" | b"yield");
        self.follows_value = is_value || literal.is_some() || matches!(rest[0], b')' | b']');
        literal.unwrap_or(word.max(1))
    }

    /// Reads on in a template string, and returns how far.
    fn in_template_string(&mut self, rest: &[u8]) -> usize {
        match rest {
            [b'\\', ..] => return 2,
            [b'$', b'{', ..] => {
                self.open.push(b'{');
                self.follows_value = false;
                return 2;
            }
            [b'`', ..] => {
                self.open.pop();
                self.follows_value = true;
            }
            _ => {}
        }
        1
    }
}

/// The length of the white space or the comment that `rest` starts with.
fn blank_or_comment(rest: &[u8]) -> Option<usize> {
    let through = |end: &[u8]| {
        let found = rest[2..].windows(end.len()).position(|it| it == end);
        found.map_or(rest.len(), |length| 2 + length + end.len())
    };
    match rest {
        [b'/', b'/', ..] => Some(through(b"\n")),
        [b'/', b'*', ..] => Some(through(b"*/")),
        _ => rest[0].is_ascii_whitespace().then_some(1),
    }
}

/// The length of the string or the regex that `rest` starts with, if it is closed on its line.
fn quoted(rest: &[u8]) -> Option<usize> {
    /// A bound on the search, so that a long line of stray quotes stays cheap.
    const MAX_BYTES: usize = 4_000;
    let mut is_in_class = false;
    let mut at = 1;
    while at < MAX_BYTES {
        match *rest.get(at)? {
            b'\n' => break,
            b'\\' => at += 1,
            b'[' if rest[0] == b'/' => is_in_class = true,
            b']' => is_in_class = false,
            byte if byte == rest[0] && !is_in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}
