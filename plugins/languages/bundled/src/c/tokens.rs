//! Splits C or C++ into tokens, and finds its comments and strings.

use proagent_language::{Parsed, Span};

use crate::common::is_name_byte;

/// A word, a literal or a mark. The only marks longer than one character are `::` and `->`.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Whether it is the first on its line. A backslash joins two lines into one.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    /// Whether it is a name or a keyword.
    pub fn is_word(self) -> bool {
        self.text.bytes().next().is_some_and(is_word_byte) && !self.is_literal()
    }

    pub fn is_literal(self) -> bool {
        self.text.starts_with(|it: char| it.is_ascii_digit()) || self.text.ends_with(['"', '\''])
    }
}

pub fn split<'a>(text: &'a str, parsed: &mut Parsed) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(text.len() / 6);
    let mut starts_line = true;
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let span = |length| Span::new(start, start + length);
        start += match rest.as_bytes() {
            [b'\n', ..] => {
                starts_line = true;
                1
            }
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b' ' | b'\t' | b'\r' | b'\x0c', ..] => 1,
            [b'/', b'/', ..] => {
                let length = rest.find('\n').unwrap_or(rest.len());
                parsed.comments.push(span(length));
                length
            }
            [b'/', b'*', ..] => {
                let length = rest[2..].find("*/").map(|inside| inside + 4).unwrap_or_else(|| {
                    parsed.errors.push(span(2));
                    rest.len()
                });
                parsed.comments.push(span(length));
                length
            }
            _ => {
                let token = Token { text: &rest[..token_length(rest)], start, starts_line };
                if token.text.len() > 1 && token.text.ends_with(['"', '\'']) {
                    parsed.strings.push(token.span());
                }
                tokens.push(token);
                starts_line = false;
                token.text.len()
            }
        };
    }
    tokens
}

fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'$'
}

fn token_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    match bytes {
        [b':', b':', ..] | [b'-', b'>', ..] => 2,
        [b'"' | b'\'', ..] => quoted_length(bytes).unwrap_or(1),
        // A number may have quotes between its digits.
        [b'0'..=b'9', ..] => {
            let length = bytes.iter().take_while(|&&it| is_word_byte(it) || it == b'\'').count();
            rest[..length].trim_end_matches('\'').len()
        }
        _ => {
            let length = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count().max(1);
            let string_length = match (bytes.get(length), &rest[..length]) {
                (Some(b'"'), "R" | "LR" | "uR" | "UR" | "u8R") => raw_length(&rest[length..]),
                (Some(b'"' | b'\''), "L" | "u" | "U" | "u8") => quoted_length(&bytes[length..]),
                _ => None,
            };
            length + string_length.unwrap_or(0)
        }
    }
}

/// None if the line ends first, as in `#error don't`.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [] | [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [byte, ..] if *byte == bytes[0] => return Some(at + 1),
            _ => 1,
        };
    }
}

/// The length of `"tag(…)tag"`.
fn raw_length(rest: &str) -> Option<usize> {
    const LONGEST_TAG: usize = 16;
    let open = rest.bytes().take(LONGEST_TAG + 2).position(|byte| byte == b'(')?;
    let end = format!("){}\"", &rest[1..open]);
    Some(rest.find(&end)? + end.len())
}
