//! Finds the calls, in code and in the bodies of macros alike.

use proagent_language::Parsed;

use crate::c::tokens::Token;
use crate::c::words::keyword;

/// Template arguments longer than this are taken for comparisons.
const MOST_ARGUMENT_TOKENS: usize = 64;

/// Adds every name that is called or constructed. The definitions must have been found already.
pub fn read(tokens: &[Token], is_cpp: bool, parsed: &mut Parsed) {
    let mut defined: Vec<_> = parsed.definitions.iter().map(|it| it.name.end).collect();
    defined.sort_unstable();
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_name = |at: usize| {
        tokens.get(at).is_some_and(|it| it.is_word() && keyword(it.text, is_cpp).is_none())
    };
    let is_defined = |at: usize| defined.binary_search(&tokens[at].span().end).is_ok();
    let has_arguments = |at: usize| match text(at) {
        // `size_t (*f)(…)` declares a pointer.
        "(" => [text(at + 1), text(at + 3), text(at + 4)] != ["*", ")", "("],
        "{" => is_cpp && tokens[at - 1].span().end == tokens[at].start,
        _ => false,
    };

    let mut variable = None;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let previous = text(at.wrapping_sub(1));
        let next = if is_cpp { after_template_arguments(tokens, at + 1) } else { at + 1 };
        // `A a(1)` calls `A`, and not `a`.
        let makes_variable =
            is_cpp && is_name(next) && !tokens[next].starts_line && has_arguments(next + 1);
        let is_called = has_arguments(next)
            || (makes_variable && !is_defined(next))
            || (is_cpp && previous == "new");
        let is_directive = previous == "#" && tokens[at - 1].starts_line || token.text == "defined";
        if is_called
            && is_name(at)
            && !is_directive
            && !is_defined(at)
            && variable != Some(at)
            && text(next) != "::"
        {
            parsed.call(token.span());
            variable = makes_variable.then_some(next);
        }
    }
}

/// The token after the `<…>` at `first`, or `first` if there is none.
fn after_template_arguments(tokens: &[Token], first: usize) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(first).take(MOST_ARGUMENT_TOKENS) {
        match token.text {
            "<" => depth += 1,
            _ if depth == 0 => break,
            ">" if depth == 1 => return at + 1,
            ">" => depth -= 1,
            "&" if tokens[at - 1].text == "&" => break,
            "::" | "," | "*" | "&" | "[" | "]" => {}
            _ if token.is_word() || token.is_literal() => {}
            _ => break,
        }
    }
    first
}
