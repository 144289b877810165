//! Where the single values of YAML and JSON end: strings, numbers and other words.

use proagent_language::Span;

/// How Helm, Jinja and ERB open and close their tags.
const TEMPLATE_TAGS: [(&str, &str); 4] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>")];

/// The offset of the next line break, or else the end of the text.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// The offset of the next character on this line that is not blank, or else the line's end.
pub fn skip_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches([' ', '\t', '\r']).len()
}

/// Whether there is white space at `at`, or nothing.
pub fn is_blank_at(text: &str, at: usize) -> bool {
    text.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace)
}

/// The string whose quote is at `start`, if it is closed.
pub fn quoted(text: &str, start: usize, may_span_lines: bool) -> Option<Span> {
    let bytes = text.as_bytes();
    let quote = bytes[start];
    let mut at = start + 1;
    loop {
        at += match *bytes.get(at)? {
            b'\n' if !may_span_lines => return None,
            b'\\' if quote == b'"' => 2,
            b'\'' if quote == b'\'' && bytes.get(at + 1) == Some(&b'\'') => 2,
            byte if byte == quote => return Some(Span::new(start, at + 1)),
            _ => 1,
        };
    }
}

/// YAML's text without quotes. It ends with its line, or before a comment, a key's colon or one of
/// `stops`.
pub fn plain(text: &str, start: usize, stops: &[u8]) -> Span {
    let bytes = text.as_bytes();
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        let is_end = match byte {
            b'\n' => true,
            b':' => is_blank_at(text, at + 1) || stops.contains(&bytes[at + 1]),
            b'#' => at > start && is_blank_at(text, at - 1),
            b'{' if bytes.get(at + 1) == Some(&b'{') => {
                at = end_of_tag_in_line(bytes, at);
                continue;
            }
            _ => stops.contains(&byte),
        };
        if is_end {
            break;
        }
        at += 1;
    }
    Span::new(start, start + text[start..at].trim_end().len())
}

/// Where a `{{` is closed, or else where its line ends.
fn end_of_tag_in_line(bytes: &[u8], start: usize) -> usize {
    for at in start..bytes.len() {
        if bytes[at] == b'\n' {
            return at;
        } else if bytes[at..].starts_with(b"}}") {
            return at + 2;
        }
    }
    bytes.len()
}

/// What closes the template's tag that opens at `start`, if one does.
pub fn closer_of_tag(text: &str, start: usize) -> Option<&'static str> {
    TEMPLATE_TAGS.iter().find(|(open, _)| text[start..].starts_with(open)).map(|tag| tag.1)
}

/// Whether a value without quotes is a number, a truth value or null.
pub fn is_literal(word: &str) -> bool {
    let is_number = word.contains(|it: char| it.is_ascii_digit()) && word.parse::<f64>().is_ok();
    is_number || ["true", "false", "null", "~"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

pub fn without_quotes(span: Span, text: &str) -> Span {
    match span.of(text).as_bytes() {
        [first @ (b'"' | b'\''), .., last] if first == last => {
            Span::new(span.start + 1, span.end - 1)
        }
        _ => span,
    }
}
