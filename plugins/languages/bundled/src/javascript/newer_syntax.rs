//! A second try at TypeScript that the grammar does not know, with spaces in place of that syntax.

use proagent_language::{Parsed, Result, Span};

use crate::common::{size_of_errors, starts_within, with_spaces_for};

/// Parses `text`, and if that leaves errors, tries again without the syntax that may have caused
/// them.
pub fn parse(text: &str, parse: impl Fn(&str) -> Result<Parsed>) -> Result<Parsed> {
    let plain = parse(text)?;
    if plain.errors.is_empty() {
        return Ok(plain);
    }
    let modules = modules_of_types(text);
    let mut unknown = variances(text);
    unknown.extend(modules.iter().map(|&(call, _)| Span::new(call.start, call.end + 1)));
    let stars = text.match_indices("export type *");
    unknown.extend(stars.map(|(at, _)| Span::new(at + "export ".len(), at + "export type".len())));
    if unknown.is_empty() {
        return Ok(plain);
    }
    let mut second = parse(&with_spaces_for(&unknown, text)?)?;
    if size_of_errors(&second) >= size_of_errors(&plain) {
        return Ok(plain);
    }
    for (call, module) in modules {
        if !starts_within(call, &second.comments) {
            second.import(call, module, Vec::new());
        }
    }
    Ok(second)
}

/// Each `import("a")` in a type such as `import("a").B<C>` or `import("a").B[]`, with its module.
fn modules_of_types(text: &str) -> Vec<(Span, Span)> {
    let module_of_type = |(start, open): (usize, &str)| {
        let first = start + open.len();
        let close = first + text[first..].find([')', '\n'])?;
        let member = text[close..].strip_prefix(").")?;
        let after = member.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        let module = Span::new(first, close).trimmed(text, &['"', '\'']);
        after.starts_with(['<', '[']).then_some((Span::new(start, close + 1), module))
    };
    text.match_indices("import(").filter_map(module_of_type).collect()
}

/// Each `in` and `out` in a list of type parameters such as `<in A, out B>`.
fn variances(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for word in ["in out ", "in ", "out "] {
        for (start, _) in text.match_indices(word) {
            let end = start + word.len();
            let before = text[..start].trim_end();
            let starts_parameter = before.ends_with(['<', ',']) || before.ends_with("*/");
            if starts_parameter && text[end..].starts_with(char::is_uppercase) {
                found.push(Span::new(start, end));
            }
        }
    }
    found
}
