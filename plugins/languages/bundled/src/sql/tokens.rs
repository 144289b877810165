//! Splits SQL of any dialect into tokens, and finds its comments and strings.

use proagent_language::{Parsed, Span};

use crate::common::is_name_byte;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a name.
    Word,
    /// `"a"`, `` `a` `` or `[a]`.
    QuotedName,
    /// `$$` or `$tag$` around a routine's body, whose tokens are listed like any others.
    BodyQuote,
    /// What a script has chosen to end its statements with, in place of `;`.
    Delimiter,
    /// A literal or a mark.
    Other,
}

impl Token<'_> {
    /// Whether it is this keyword or mark, in any case.
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    /// The name that it spells, without quotes.
    pub fn name(self) -> Option<Span> {
        match self.kind {
            TokenKind::Word => Some(self.span),
            TokenKind::QuotedName => Some(Span::new(self.span.start + 1, self.span.end - 1)),
            _ => None,
        }
    }
}

pub fn split<'a>(text: &'a str, parsed: &mut Parsed) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    let mut starts_line = true;
    // Where the quote that closes the current body is. Nothing in the body reaches past it.
    let mut body_end = None;
    let mut delimiter: Option<&str> = None;
    while start < text.len() {
        let closes_body = body_end.take_if(|end| *end == start).is_some();
        let rest = &text[start..body_end.unwrap_or(text.len())];
        let previous = tokens.last().copied();
        let span = |length| Span::new(start, start + length);
        let mut or_to_end = |length: Option<usize>| {
            length.unwrap_or_else(|| {
                parsed.errors.push(span(1));
                rest.len()
            })
        };
        let (kind, length) = match rest.as_bytes() {
            [byte, ..] if byte.is_ascii_whitespace() => {
                starts_line |= *byte == b'\n';
                start += 1;
                continue;
            }
            [b'-', b'-', ..] | [b'#', b' ', ..] | [b'/', b'*', ..] => {
                let length = match rest.strip_prefix("/*") {
                    Some(inside) => or_to_end(inside.find("*/").map(|length| length + 4)),
                    None => rest.find('\n').unwrap_or(rest.len()),
                };
                parsed.comments.push(span(length));
                start += length;
                continue;
            }
            // MySQL's `DELIMITER $$` chooses what ends a statement.
            _ if !starts_line
                && tokens.last().is_some_and(|it| it.starts_line && it.is("delimiter"))
                && rest.starts_with(['$', '/', ';', '|']) =>
            {
                let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
                delimiter = Some(&rest[..length]).filter(|&delimiter| delimiter != ";");
                (TokenKind::Delimiter, length)
            }
            _ if delimiter.is_some_and(|it| rest.starts_with(it)) => {
                (TokenKind::Delimiter, delimiter.map_or(1, str::len))
            }
            [b'\'', ..] => {
                let length = or_to_end(string_length(rest.as_bytes()));
                parsed.strings.push(span(length));
                (TokenKind::Other, length)
            }
            [b'"', ..] => quoted_name(rest, '"'),
            [b'`', ..] => quoted_name(rest, '`'),
            // Right after a value, as in `tags[1]`, a bracket is an index.
            [b'[', ..]
                if !text[..start].ends_with(|it: char| it.is_alphanumeric() || it == ')') =>
            {
                quoted_name(rest, ']')
            }
            [b'$', ..] => match dollar_quote(rest) {
                Some(quote) if closes_body => (TokenKind::BodyQuote, quote.len()),
                Some(quote) => {
                    let close = rest[quote.len()..].find(quote).map(|inside| quote.len() + inside);
                    if body_end.is_none()
                        && previous.is_some_and(|it| it.is_any(&["as", "do", "plpgsql"]))
                    {
                        body_end = close.map(|close| start + close);
                        (TokenKind::BodyQuote, quote.len())
                    } else {
                        let length = or_to_end(close.map(|close| close + quote.len()));
                        parsed.strings.push(span(length));
                        (TokenKind::Other, length)
                    }
                }
                None => (TokenKind::Other, 1),
            },
            [byte, tail @ ..] if is_name_byte(*byte) || matches!(byte, b'@' | b'#') => {
                let kind = if byte.is_ascii_digit() { TokenKind::Other } else { TokenKind::Word };
                (kind, 1 + tail.iter().take_while(|&&byte| is_name_byte(byte)).count())
            }
            _ => (TokenKind::Other, 1),
        };
        tokens.push(Token { kind, text: &rest[..length], span: span(length), starts_line });
        starts_line = false;
        start += length;
    }
    tokens
}

/// A name in quotes ends on its line. Otherwise the quote is only a mark.
fn quoted_name(rest: &str, close: char) -> (TokenKind, usize) {
    match rest[1..].find([close, '\n']) {
        Some(inside) if rest[1 + inside..].starts_with(close) => {
            (TokenKind::QuotedName, inside + 2)
        }
        _ => (TokenKind::Other, 1),
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [] => return None,
            // Only some dialects escape with a backslash, so what follows shows if `\'` is the end.
            [b'\\', b'\'', b',' | b')' | b';' | b'\n', ..] => 1,
            [b'\\', b'\'', b' ', ..] if at == 1 => 1,
            [b'\\', b'\\' | b'\'', ..] | [b'\'', b'\'', ..] => 2,
            [b'\'', ..] => return Some(at + 1),
            _ => 1,
        };
    }
}

/// The `$$` or `$tag$` at the start of `rest`.
fn dollar_quote(rest: &str) -> Option<&str> {
    let tag = rest[1..].bytes().take_while(|&byte| is_name_byte(byte)).count();
    rest[1 + tag..].starts_with('$').then(|| &rest[..tag + 2])
}

/// The index of `c` in an `a.b.c` that starts at `first`.
pub fn last_name(tokens: &[Token], first: usize) -> usize {
    let mut last = first;
    while let Some([name, dot, next]) = tokens.get(last..last + 3)
        && name.name().is_some()
        && dot.is(".")
        && matches!(next.kind, TokenKind::Word | TokenKind::QuotedName)
    {
        last += 2;
    }
    last
}
