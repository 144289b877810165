//! Hides the macros that annotate declarations, such as `NS_ASSUME_NONNULL_BEGIN`. Every project has
//! its own, so they are known by how they are spelled and where they stand.

use proagent_language::Result;

use crate::c::tokens::Token;
use crate::common::{is_upper_case, with_only};

/// The most tokens in the arguments of an annotation.
const MOST_ARGUMENT_TOKENS: usize = 64;

/// The text of `code` for the grammar. Every token keeps its place.
pub fn without_macros(code: &[Token], text: &str) -> Result<String> {
    let mut shown: Vec<Token> = Vec::with_capacity(code.len());
    // Words that are shown as others of the same length.
    let mut replaced = Vec::new();
    // How many braces are open, and where in `shown` the declaration at hand starts.
    let (mut depth, mut first) = (0usize, 0);
    let mut at = 0;
    while let Some(&token) = code.get(at) {
        if let Some((name, end)) = enumeration(code, at) {
            replaced.push((token.span(), "enum   "));
            shown.extend([token, name]);
            at = end;
            continue;
        }
        // Without its namespaces, much of C++ reads as C.
        if token.is_word() && code.get(at + 1).is_some_and(|next| next.text == "::") {
            at += 2;
            continue;
        }
        if is_macro(token) {
            let end = after_arguments(code, at + 1);
            if is_annotation(token, &shown[first..], &code[end..], depth) {
                at = end;
                continue;
            }
        }
        match token.text {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            "auto" => replaced.push((token.span(), "id  ")),
            _ => {}
        }
        if token.starts_line && matches!(token.text, "@" | "-" | "+") && depth == 0 {
            first = shown.len();
        }
        shown.push(token);
        if matches!(token.text, ";" | "{" | "}") {
            first = shown.len();
        }
        at += 1;
    }
    let mut shown = with_only(shown.iter().map(|token| token.span()), text)?;
    for (word, other) in replaced {
        shown.replace_range(word.start..word.end, other);
    }
    Ok(shown)
}

/// The name in `typedef NS_ENUM(Type, Name)`, and the position after that. It is shown as `enum Name`.
fn enumeration<'a>(code: &[Token<'a>], at: usize) -> Option<(Token<'a>, usize)> {
    let [typedef, maker, ..] = &code[at..] else { return None };
    if typedef.text != "typedef" || !["_ENUM", "_OPTIONS"].iter().any(|it| maker.text.ends_with(it))
    {
        return None;
    }
    let end = after_arguments(code, at + 2);
    (end > at + 2).then(|| (code[end - 2], end))
}

/// Whether it is spelled as `API_AVAILABLE` or `__deprecated_msg` is.
fn is_macro(token: Token) -> bool {
    token.is_word()
        && (token.text.starts_with("__") || token.text.contains('_') && is_upper_case(token.text))
}

/// Whether a macro only adds to a declaration, where another might be a type, a value or a name.
/// `before` is the declaration so far, and `after` is all that follows the macro's arguments.
fn is_annotation(token: Token, before: &[Token], after: &[Token], depth: usize) -> bool {
    let Some(next) = after.first() else { return true };
    let Some(last) = before.last() else {
        // It has a line to itself, or a type and a name follow it.
        let leads_type =
            after.get(1).is_some_and(|it| it.is_word() || matches!(it.text, "*" | "<"));
        let is_export = token.text.starts_with("FOUNDATION_EX");
        return next.starts_line && next.text != "{" || next.is_word() && leads_type && !is_export;
    };
    if depth > 0 {
        // After the name of an enum's member.
        let is_member = matches!(before, [_] | [.., Token { text: ",", .. }, _]);
        return is_member && last.is_word() && matches!(next.text, "=" | "," | "}");
    }
    let is_after_name = last.is_word() && before.len() > 1 || matches!(last.text, ")" | ">");
    let is_at_end = matches!(next.text, ";" | "{") || is_macro(*next) || next.starts_line;
    is_after_name && is_at_end && !matches!(last.text, "const" | "enum" | "struct")
}

/// The position after the `(…)` at `first`, or `first` if there is none.
pub fn after_arguments(code: &[Token], first: usize) -> usize {
    let mut depth = 0;
    for (at, token) in code.iter().enumerate().skip(first).take(MOST_ARGUMENT_TOKENS) {
        match token.text {
            "(" => depth += 1,
            _ if depth == 0 => break,
            ")" if depth == 1 => return at + 1,
            ")" => depth -= 1,
            _ => {}
        }
    }
    first
}
