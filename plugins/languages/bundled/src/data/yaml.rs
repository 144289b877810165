//! Reads YAML line by line, and nests its keys by their indentation.
//!
//! A line that makes no sense is an error by itself, and the next one is read as usual. The tags of
//! a template are passed over, so the keys in every branch of an `if` are found.

use proagent_language::Span;

use super::brackets::{self, Dialect};
use super::keys::{Keys, Role};
use super::scalars::{
    closer_of_tag, is_blank_at, is_literal, line_end, plain, quoted, skip_blanks,
};

/// A key or an item that is open.
struct Level {
    column: usize,
    is_item: bool,
}

struct Reader<'a, 'text> {
    keys: &'a mut Keys<'text>,
    text: &'text str,
    levels: Vec<Level>,
    is_in_document: bool,
}

pub fn read(keys: &mut Keys, mut at: usize) {
    let mut reader = Reader { text: keys.text, keys, levels: Vec::new(), is_in_document: false };
    while at < reader.text.len() {
        at = reader.line(at);
    }
}

impl Reader<'_, '_> {
    /// Reads the line at `start`, with any that its value runs on to. Returns where the next starts.
    fn line(&mut self, start: usize) -> usize {
        let text = self.text;
        if is_document_marker(text, start) {
            self.close_document();
            return self.value(start + "---".len());
        } else if text[start..].starts_with('%') {
            return line_end(text, start) + 1;
        }
        let mut at = skip_blanks(text, start);
        let mut column = at - start;
        let first = at;
        at = self.skip_template_tags(at);
        let is_templated = at > first;
        if is_end_of_line(text, at) {
            return self.rest_of_line(at);
        }
        if !self.is_in_document {
            self.is_in_document = true;
            self.keys.open(Role::Document, at);
        }
        let mut is_first_on_line = true;
        while text[at..].starts_with(['-', '?', ':']) && is_blank_at(text, at + 1) {
            let next = skip_blanks(text, at + 1);
            self.indicator(at, column);
            if text[at..].starts_with('?') {
                return self.explicit_key(next, column);
            }
            (at, column, is_first_on_line) = (next, column + (next - at), false);
        }
        if let Some((key, colon)) = key_at(text, skip_properties(text, at)) {
            self.close_levels(|level| level.column >= column);
            self.open_key(key, column);
            self.keys.extend_to(colon + 1);
            return self.value(colon + 1);
        }
        let is_stray = is_first_on_line
            && !text[at..].starts_with(['[', '{', '|', '>'])
            && !self.is_inside_level(column);
        if is_stray {
            let end = line_end(text, at);
            if !is_templated {
                self.keys.error(Span::new(at, end));
            }
            return end + 1;
        }
        self.value(at)
    }

    /// Reads the `-` of an item, or the `?` or `:` of a key that is written on a line of its own.
    fn indicator(&mut self, at: usize, column: usize) {
        // A list may be indented no further than its key.
        self.close_levels(|it| it.column > column || (it.column == column && it.is_item));
        if self.text[at..].starts_with('-') {
            self.keys.open(Role::Item, at);
            self.levels.push(Level { column, is_item: true });
        }
        if !self.text[at..].starts_with('?') {
            self.keys.extend_to(at + 1);
        }
    }

    /// Reads what follows a `?`.
    fn explicit_key(&mut self, at: usize, column: usize) -> usize {
        self.close_levels(|level| level.column >= column);
        let key = plain(self.text, at, b"");
        self.open_key(key, column);
        self.rest_of_line(key.end)
    }

    /// Reads the value of the innermost key or item, if it starts on this line.
    fn value(&mut self, at: usize) -> usize {
        let text = self.text;
        let start = skip_properties(text, skip_blanks(text, at));
        if is_end_of_line(text, start) {
            return self.rest_of_line(start);
        }
        let end = match text.as_bytes()[start] {
            b'|' | b'>' => return self.block_of_text(start),
            b'[' | b'{' if closer_of_tag(text, start).is_none() => {
                let end = brackets::read(self.keys, start, Dialect::Yaml);
                // Brackets that were never closed stop at the next key.
                let before = text[..end].trim_end_matches(' ');
                if before.ends_with('\n') {
                    return before.len();
                }
                end
            }
            b'"' | b'\'' => self.quoted_value(start),
            _ => self.plain_value(start),
        };
        self.rest_of_line(end)
    }

    fn quoted_value(&mut self, start: usize) -> usize {
        let text = self.text;
        let line = Span::new(start, line_end(text, start)).trimmed(text, &[' ', '\r']);
        let string = quoted(text, start, true);
        let string = string.filter(|it| is_end_of_line(text, skip_blanks(text, it.end)));
        // A template's tag may have quotes of its own.
        if string.is_none() && !has_template_tag(line.of(text)) {
            self.keys.error(line);
        }
        let written = string.unwrap_or(line);
        self.keys.string(written);
        self.keys.value(written);
        written.end
    }

    fn plain_value(&mut self, start: usize) -> usize {
        let text = self.text;
        let mut written = plain(text, start, b"");
        // It runs on over the lines that are indented further and are no keys.
        while text[skip_blanks(text, written.end)..].starts_with('\n') {
            let next = text.len() - text[written.end..].trim_ascii_start().len();
            let line_start = text[..next].trim_end_matches([' ', '\t']).len();
            let runs_on = !is_end_of_line(text, next)
                && self.is_inside_level(next - line_start)
                && !is_document_marker(text, line_start)
                && closer_of_tag(text, next).is_none()
                && key_at(text, next).is_none();
            let more = plain(text, next, b"");
            if !runs_on || more.is_empty() {
                break;
            }
            written = written.through(more);
        }
        let word = written.of(text);
        // An alias such as `*defaults` is a use of a name.
        if !word.is_empty() && !is_literal(word) && !word.starts_with('*') {
            self.keys.string(written);
        }
        self.keys.value(written);
        written.end
    }

    /// Reads the text under a `|` or a `>`, and returns where the line after it starts.
    fn block_of_text(&mut self, header: usize) -> usize {
        let text = self.text;
        let header = plain(text, header, b"");
        self.keys.extend_to(header.end);
        let mut next = self.rest_of_line(header.end);
        let mut block: Option<Span> = None;
        let mut start = next;
        while start < text.len() && !is_document_marker(text, start) {
            let (first, end) = (skip_blanks(text, start), line_end(text, start));
            if first < end && self.is_inside_level(first - start) {
                block = Some(Span::new(block.map_or(first, |it| it.start), end));
                next = end + 1;
            } else if first < end && closer_of_tag(text, first).is_none() {
                break;
            }
            start = end + 1;
        }
        if let Some(block) = block {
            self.keys.string(block);
            self.keys.extend_to(block.end);
        }
        next
    }

    /// Passes the template's tags that a line starts with, unless they are part of a key.
    fn skip_template_tags(&mut self, start: usize) -> usize {
        let text = self.text;
        let mut at = start;
        while let Some(closer) = closer_of_tag(text, at) {
            let inside = text[at + 2..].trim_start_matches(['-', ' ']);
            let is_comment = closer == "#}" || inside.starts_with("/*");
            // Helm's comments may hold other tags.
            let length = if inside.starts_with("/*") { inside.find("*/") } else { Some(0) };
            let from = length.map(|length| text.len() - inside.len() + length);
            let Some(close) = from.and_then(|from| Some(from + text[from..].find(closer)?)) else {
                self.keys.error(Span::new(at, text.len()));
                return text.len();
            };
            let tag = Span::new(at, close + closer.len());
            if is_comment {
                self.keys.comment(tag);
            } else if text[tag.end..].starts_with([':', '.', '-', '_', '/']) {
                break;
            }
            at = skip_blanks(text, tag.end);
        }
        at
    }

    /// Reads what is left after a value, which should be a comment at most.
    fn rest_of_line(&mut self, at: usize) -> usize {
        let rest = Span::new(skip_blanks(self.text, at), line_end(self.text, at));
        let left = rest.of(self.text);
        if left.starts_with('#') {
            self.keys.comment(rest);
        } else if !left.is_empty() && !has_template_tag(left) {
            self.keys.error(rest);
        }
        rest.end + 1
    }

    /// Whether a line that starts at `column` can be part of the innermost key or item.
    fn is_inside_level(&self, column: usize) -> bool {
        self.levels.last().is_none_or(|level| column > level.column)
    }

    fn open_key(&mut self, key: Span, column: usize) {
        self.keys.open_key(key);
        self.levels.push(Level { column, is_item: false });
    }

    fn close_levels(&mut self, has_ended: impl Fn(&Level) -> bool) {
        while self.levels.pop_if(|level| has_ended(level)).is_some() {
            self.keys.close();
        }
    }

    fn close_document(&mut self) {
        self.close_levels(|_| true);
        if std::mem::take(&mut self.is_in_document) {
            self.keys.close();
        }
    }
}

/// The key that starts at `start`, and the offset of its colon.
fn key_at(text: &str, start: usize) -> Option<(Span, usize)> {
    let key = match text.as_bytes().get(start)? {
        b'"' | b'\'' => quoted(text, start, false)?,
        b'[' | b'{' if closer_of_tag(text, start).is_none() => return None,
        b'#' | b'|' | b'>' => return None,
        _ => plain(text, start, b""),
    };
    let colon = skip_blanks(text, key.end);
    (text[colon..].starts_with(':') && is_blank_at(text, colon + 1)).then_some((key, colon))
}

/// Passes any `&anchor` and `!tag`.
fn skip_properties(text: &str, mut at: usize) -> usize {
    while text[at..].starts_with(['&', '!']) {
        let length = text[at..].find([' ', '\t', '\n']).unwrap_or(text.len() - at);
        at = skip_blanks(text, at + length);
    }
    at
}

fn is_document_marker(text: &str, line: usize) -> bool {
    (text[line..].starts_with("---") || text[line..].starts_with("..."))
        && is_blank_at(text, line + 3)
}

/// Whether a comment at most is left of the line.
fn is_end_of_line(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at), None | Some(b'\n' | b'#'))
}

fn has_template_tag(text: &str) -> bool {
    ["{{", "{%", "<%"].iter().any(|open| text.contains(open))
}
