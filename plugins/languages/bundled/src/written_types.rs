//! Cuts up a type that stands in a string or a comment, where the grammar has no nodes.

use proagent_language::{Names, Span};

/// The parts of `span` between the separators that are outside brackets.
pub fn split(span: Span, separator: char, names: &Names) -> Vec<Span> {
    let (mut parts, mut start, mut depth) = (Vec::new(), span.start, 0);
    for (offset, character) in names.text(span).char_indices() {
        depth += i32::from("([{<".contains(character)) - i32::from(")]}>".contains(character));
        if character == separator && depth == 0 {
            parts.push(Span::new(start, span.start + offset));
            start = span.start + offset + 1;
        }
    }
    parts.push(Span::new(start, span.end));
    parts
}

/// What stands inside the first pair of these brackets in `span`.
pub fn between(span: Span, open: char, close: char, names: &Names) -> Option<Span> {
    let text = names.text(span);
    let start = text.find(open)? + 1;
    let mut depth = 1;
    let length = text[start..].find(|character| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    })?;
    Some(Span::new(span.start + start, span.start + start + length))
}
