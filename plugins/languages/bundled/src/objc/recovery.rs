//! Reads classes and methods from the tokens. After an error the grammar may miss one, or let it
//! run on into the next.

use std::collections::BTreeMap;

use proagent_language::{Definition, Kind, Parsed, Span};

use super::macros::after_arguments;
use crate::c::tokens::Token;
use crate::common::starts_within;

/// Adds what the grammar missed, and corrects the ends of what it found.
pub fn read(code: &[Token], text: &str, parsed: &mut Parsed) {
    let mut all = BTreeMap::from_iter(parsed.definitions.drain(..).map(|it| (it.name, it)));
    let mut add = |new: Definition| {
        all.entry(new.name).and_modify(|it| it.whole.end = new.whole.end).or_insert(new);
    };
    let mut class = None;
    let mut bodies = Vec::new();
    let mut at = 0;
    while let Some(token) = code.get(at) {
        if token.text == "@" {
            if let Some(end) = code.get(at + 1).filter(|it| it.text == "end") {
                if let Some(class @ Definition { whole, .. }) = class.take() {
                    add(Definition { whole: whole.through(end.span()), ..class });
                }
            } else {
                class = class_head(&code[at..], text).or(class);
            }
        } else if class.is_some()
            && let Some((method, length)) = method(&code[at..])
        {
            bodies.push(Span::new(method.signature.end, method.whole.end));
            add(method);
            at += length;
            continue;
        }
        at += 1;
    }
    // Around an error, the grammar takes local variables for global ones.
    parsed.definitions = all.into_values().filter(|it| !starts_within(it.name, &bodies)).collect();
}

/// The `@interface` or `@implementation` that `code` starts with, as far as its first line.
fn class_head(code: &[Token], text: &str) -> Option<Definition> {
    let [sign, keyword, name, next, ..] = code else { return None };
    let kind = match (keyword.text, next.text) {
        ("interface", "(") | ("implementation", _) => Kind::Extension,
        ("interface", _) => Kind::Class,
        _ => return None,
    };
    let head = sign.span().through(Span::new(name.start, text.len()).first_line(text));
    name.is_word().then(|| Definition::new(kind, name.span(), head, head))
}

/// The method that `code` starts with, and how many tokens it has.
fn method(code: &[Token]) -> Option<(Definition, usize)> {
    let name = after_arguments(code, 1);
    if !starts_method(code) || name == 1 || !code.get(name)?.is_word() {
        return None;
    }
    let ends_head = |&at: &usize| matches!(code[at].text, "{" | ";") || starts_method(&code[at..]);
    let head = (name + 1..code.len()).find(ends_head).unwrap_or(code.len());
    // A `;` may stand between a head and its body.
    let body = head + usize::from(code.get(head).is_some_and(|it| it.text == ";"));
    let has_body = code.get(body).is_some_and(|it| it.text == "{");
    let length = if has_body { body + length_of_body(&code[body..]) } else { body };

    let through = |length: usize| code[0].span().through(code[length - 1].span());
    let method = Definition::new(Kind::Method, code[name].span(), through(length), through(head));
    Some((Definition { is_declaration: !has_body, ..method }, length))
}

/// Through the brace that closes the first. If that is missing, up to the next method.
fn length_of_body(code: &[Token]) -> usize {
    let mut depth = 0;
    for (at, token) in code.iter().enumerate() {
        match token.text {
            "{" => depth += 1,
            "}" if depth == 1 => return at + 1,
            "}" => depth -= 1,
            _ => {}
        }
        if matches!(token.text, "}" | ";") && starts_method(&code[at + 1..]) {
            return at + 1;
        }
    }
    code.len()
}

fn starts_method(code: &[Token]) -> bool {
    matches!(code, [sign, open, ..] if sign.starts_line && matches!(sign.text, "-" | "+") && open.text == "(")
}
