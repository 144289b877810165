//! The variables that a template introduces, as in `v-for="item in items"`.

use std::collections::HashMap;

use proagent_language::{Binding, Expression, Id, Parsed, Reach, Span, UNKNOWN};

use super::markup::Markup;
use crate::common::is_name_byte;

/// Adds a binding for each name in each of the template's patterns.
pub fn bind(markup: &Markup, parsed: &mut Parsed, text: &str) {
    let Some(statements) = &mut parsed.statements else { return };
    let expressions = &mut statements.expressions;
    let member_end = |(expression, id): (&Expression, Id)| match expression {
        Expression::Member { name, .. } => Some((name.end, id)),
        _ => None,
    };
    let members: HashMap<usize, Id> = expressions.iter().zip(0..).filter_map(member_end).collect();
    let mut add = |expression| {
        expressions.push(expression);
        expressions.len() as Id - 1
    };
    // A binding that reaches the end of the file would be a member of the module.
    let last = text.floor_char_boundary(text.len().saturating_sub(1));
    for local in &markup.locals {
        let is_taken_apart =
            local.pattern.of(text).trim_start_matches(['(', ' ']).starts_with(['{', '[']);
        let list = local.list.filter(|_| !is_taken_apart).and_then(|list| {
            let is_path = list.of(text).bytes().all(|it| is_word_byte(it) || b".?".contains(&it));
            let is_name = list.of(text).bytes().all(is_word_byte) && !list.is_empty();
            let member = members.get(&list.end).copied().filter(|_| is_path);
            if is_name { Some(add(Expression::Name(list))) } else { member }
        });
        // Only the first name is the item. A second one is its index.
        let mut item = list.map(|list| add(Expression::Element(list)));
        let reach = Reach::Within(Span::new(local.within.start, local.within.end.min(last)));
        for name in names_in(local.pattern, text) {
            let value = item.take().unwrap_or(UNKNOWN);
            statements.bindings.push(Binding { name, reach, value });
        }
    }
}

/// The names that a list of parameters such as `{ a, b: c = 1 }, d: D` binds: `a`, `c` and `d`.
fn names_in(pattern: Span, text: &str) -> Vec<Span> {
    let bytes = &text.as_bytes()[..pattern.end];
    let mut names = Vec::new();
    let mut braces = 0;
    // After a `=`, or the `:` before a type, nothing is bound until the next comma.
    let mut is_binding = true;
    let mut at = pattern.start;
    while let Some(&byte) = bytes.get(at) {
        let length = bytes[at..].iter().take_while(|&&it| is_word_byte(it)).count();
        let word = Span::new(at, at + length);
        at += length.max(1);
        match byte {
            b'{' => braces += 1,
            b'}' => braces -= 1,
            b',' => is_binding = true,
            b'=' => is_binding = false,
            b':' if braces == 0 => is_binding = false,
            _ if length > 0 && is_binding && !byte.is_ascii_digit() => {
                let is_key = braces > 0 && bytes[at..].trim_ascii_start().starts_with(b":");
                names.extend((!is_key).then_some(word));
            }
            _ => {}
        }
    }
    names
}

fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'$'
}
