//! Reads maps and lists that are written with brackets: all of JSON, and YAML's `{a: [b, c]}`.

use proagent_language::Span;

use super::keys::{Keys, Role};
use super::scalars::{is_blank_at, is_literal, line_end, plain, quoted, skip_blanks};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// With the comments and the trailing commas of JSONC.
    Json,
    Yaml,
}

/// A bracket that is open.
struct Bracket {
    start: usize,
    closer: u8,
    /// Whether it is an item of a list, for which an entry was opened.
    is_item: bool,
    /// Whether a key in it is open.
    has_key: bool,
    /// Whether a value has come since the last comma or colon.
    has_value: bool,
}

struct Reader<'a, 'text> {
    keys: &'a mut Keys<'text>,
    text: &'text str,
    dialect: Dialect,
    brackets: Vec<Bracket>,
}

/// Reads one value, or one comment before it, and returns where it ends.
pub fn read(keys: &mut Keys, start: usize, dialect: Dialect) -> usize {
    let mut reader = Reader { text: keys.text, keys, dialect, brackets: Vec::new() };
    let mut at = start;
    while let Some(next) = reader.token(at) {
        at = next;
        if reader.brackets.is_empty() {
            return at;
        }
    }
    while let Some(unclosed) = reader.brackets.last() {
        reader.keys.error(Span::new(unclosed.start, unclosed.start + 1));
        reader.close_bracket();
    }
    at
}

impl Reader<'_, '_> {
    /// Reads the token at `at` and returns its end, or `None` if the brackets cannot go on.
    fn token(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let is_json = self.dialect == Dialect::Json;
        match *rest.as_bytes() {
            [] => return None,
            [b' ' | b'\t' | b'\r' | b'\n', ..] => {
                return Some(self.text.len() - rest.trim_ascii_start().len());
            }
            [b'/', b'/', ..] if is_json => return Some(self.comment(at, line_end(self.text, at))),
            [b'#', ..] if !is_json => return Some(self.comment(at, line_end(self.text, at))),
            [b'/', b'*', ..] if is_json => {
                let Some(length) = rest[2..].find("*/") else {
                    self.keys.error(Span::new(at, self.text.len()));
                    return Some(self.text.len());
                };
                return Some(self.comment(at, at + length + "/**/".len()));
            }
            // This is a template's tag, since no map has a map for a key.
            [b'{', b'{', ..] => return self.scalar(at),
            [b'{', ..] => self.open_bracket(at, b'}'),
            [b'[', ..] => self.open_bracket(at, b']'),
            [closer, ..] if self.brackets.last().is_some_and(|it| it.closer == closer) => {
                self.close_key();
                self.keys.extend_to(at + 1);
                self.close_bracket();
            }
            [b',', ..] if !self.brackets.is_empty() => self.close_key(),
            [b'}' | b']' | b',' | b':', ..] => self.keys.error(Span::new(at, at + 1)),
            // YAML's anchors and tags stand before a value.
            [b'&' | b'!', ..] if !is_json => {
                let length = rest.find([' ', '\n', ',', ']', '}']).unwrap_or(rest.len());
                return Some(at + length);
            }
            _ => return self.scalar(at),
        }
        Some(at + 1)
    }

    /// Reads a key with its colon, or a single value.
    fn scalar(&mut self, start: usize) -> Option<usize> {
        let text = self.text;
        let is_json = self.dialect == Dialect::Json;
        let is_quoted = text[start..].starts_with(['"', '\'']);
        let written = if is_quoted {
            quoted(text, start, !is_json)
        } else if is_json && !text[start..].starts_with("{{") {
            Some(word(text, start))
        } else {
            Some(plain(text, start, b",[]{}")).filter(|it| !it.is_empty())
        };
        let Some(written) = written else {
            let end = line_end(text, start);
            self.keys.error(Span::new(start, end));
            return Some(end);
        };
        let after = self.next_token(written.end);
        if let Some(bracket) = self.brackets.last()
            && text[after..].starts_with(':')
        {
            if bracket.has_value {
                // In YAML a missing comma most often means that the bracket was never closed.
                if !is_json {
                    return None;
                }
                self.keys.error(written);
            }
            self.close_key();
            self.keys.open_key(written);
            self.brackets.last_mut()?.has_key = true;
            return Some(after + 1);
        }
        let is_text = !is_literal(written.of(text)) && !written.of(text).starts_with('*');
        if is_quoted || (is_text && !is_json) {
            self.keys.string(written);
        } else if is_text {
            self.keys.error(written);
        }
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.has_value = true;
            if bracket.has_key {
                self.keys.value(written);
            }
        }
        self.keys.extend_to(written.end);
        Some(written.end)
    }

    /// Where a colon would be, if what ends at `end` is a key. In JSON that may be on a later line.
    fn next_token(&self, end: usize) -> usize {
        match self.dialect {
            Dialect::Json => self.text.len() - self.text[end..].trim_ascii_start().len(),
            Dialect::Yaml => skip_blanks(self.text, end),
        }
    }

    fn comment(&mut self, start: usize, end: usize) -> usize {
        self.keys.comment(Span::new(start, end));
        end
    }

    fn open_bracket(&mut self, start: usize, closer: u8) {
        let is_in_list = self.brackets.last().is_some_and(|it| it.closer == b']');
        let is_item = is_in_list && closer == b'}';
        if is_item {
            self.keys.open(Role::Item, start);
        }
        self.keys.extend_to(start + 1);
        self.brackets.push(Bracket { start, closer, is_item, has_key: false, has_value: false });
    }

    fn close_bracket(&mut self) {
        self.close_key();
        if self.brackets.pop().is_some_and(|it| it.is_item) {
            self.keys.close();
        }
        if let Some(outer) = self.brackets.last_mut() {
            outer.has_value = true;
        }
    }

    fn close_key(&mut self) {
        let Some(bracket) = self.brackets.last_mut() else { return };
        if bracket.has_key {
            self.keys.close();
        }
        (bracket.has_key, bracket.has_value) = (false, false);
    }
}

/// What stands without quotes in JSON. It has at least one character.
fn word(text: &str, start: usize) -> Span {
    let is_end =
        |at: &usize| is_blank_at(text, *at) || b",:[]{}\"/".contains(&text.as_bytes()[*at]);
    Span::new(start, (start + 1..text.len()).find(is_end).unwrap_or(text.len()))
}
