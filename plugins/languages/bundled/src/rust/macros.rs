//! The arguments of macros, which the grammar leaves as tokens.

use proagent_language::{Definition, Kind, Node, NodeExt, Parsed, Place, Scope, Span};

use super::imports::add_path;

/// Adds the calls, paths and items among the tokens in one pair of brackets.
pub fn tokens(place: Place, parsed: &mut Parsed) {
    // `#[cfg(any(…))]` and `#[allow(clippy::all)]` are not code.
    let outer = place.parent_of_kind(&["token_tree"]).unwrap_or(place);
    if outer.parent_of_kind(&["attribute"]).is_some() {
        return;
    }
    let tokens: Vec<_> = place.node.all_children().filter(|token| !token.is_extra()).collect();
    let text = |at: usize| tokens.get(at).map_or("", |&token| place.text(token));
    let mut path = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if !matches!(token.kind(), "identifier" | "crate" | "self" | "super") {
            continue;
        }
        let (previous, next) = (text(at.wrapping_sub(1)), text(at + 1));
        if previous != "::" {
            path.clear();
        }
        // A path after `$crate::` or `<T>::` has lost its start.
        if previous != "." && (previous != "::" || !path.is_empty()) {
            path.push(token.span());
        }
        if next != "::" || text(at + 2) == "<" {
            add_path(&path, place.file, parsed);
            path.clear();
        }
        let kind = match previous {
            "fn" => Kind::Function,
            "struct" => Kind::Struct,
            "enum" => Kind::Enum,
            "trait" => Kind::Interface,
            _ => {
                if next.starts_with('(')
                    || (next == "!" && text(at + 2).starts_with(['(', '[', '{']))
                {
                    parsed.call(*token);
                }
                continue;
            }
        };
        // In a function or a macro's rules these are templates, as in `quote!`.
        if place.scope != Scope::Function {
            parsed.definitions.extend(item(kind, &tokens, at, place));
        }
    }
}

/// The item whose name is the token at `name`, in a macro whose syntax is not quite Rust's, such as
/// `bitflags!`.
fn item(kind: Kind, tokens: &[Node], name: usize, place: Place) -> Option<Definition> {
    let is_end = |token: &&Node| place.text(**token).starts_with(['{', ';']);
    let is_modifier = |token: &&Node| {
        matches!(place.text(**token), "pub" | "(crate)" | "async" | "const" | "unsafe")
    };
    let first =
        tokens[..name - 1].iter().rev().take_while(is_modifier).last().unwrap_or(&tokens[name - 1]);
    let last = tokens[name..].iter().find(is_end)?;
    let signature = Span::new(first.start_byte(), last.start_byte());
    let kind =
        if kind == Kind::Function && place.scope == Scope::Type { Kind::Method } else { kind };
    let mut item =
        Definition::new(kind, tokens[name].span(), first.span().through(*last), signature);
    item.is_declaration = matches!(kind, Kind::Function | Kind::Method) && last.kind() == ";";
    Some(item)
}

/// Cuts each `{name}` out of a string that the walk has just added, since it uses a variable.
pub fn format_string(place: Place, parsed: &mut Parsed) {
    let Some(string) = parsed.strings.pop_if(|last| *last == place.node.span()) else { return };
    let text = place.text(string);
    let mut start = 0;
    let mut at = 0;
    while let Some(offset) = text[at..].find('{') {
        let open = at + offset;
        at = open + 1;
        if text[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let after = text[at..].trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        let is_name = text[at..].starts_with(|it: char| it.is_alphabetic() || it == '_');
        if is_name && after.starts_with(['}', ':']) && !text[..open].ends_with("\\u") {
            parsed.strings.push(Span::new(string.start + start, string.start + at));
            start = text.len() - after.len();
        }
    }
    parsed.strings.push(Span::new(string.start + start, string.end));
}
