//! A second try at TypeScript that the grammar does not know, with that syntax blanked or respelled.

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
    let mut bytes = with_spaces_for(&unknown, text)?.into_bytes();
    keywords_as_names(text).for_each(|at| bytes[at] = b'_');
    missing_semicolons(text).for_each(|at| bytes[at] = b';');
    if bytes == text.as_bytes() {
        return Ok(plain);
    }
    let mut second = parse(&String::from_utf8(bytes)?)?;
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

/// The start of each newer keyword that is only a name where it stands, as in `abstract: true`.
fn keywords_as_names(text: &str) -> impl Iterator<Item = usize> {
    let is_name_char = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$');
    let all = ["abstract", "accessor", "using"].into_iter().flat_map(|it| text.match_indices(it));
    all.filter_map(move |(at, word)| {
        let after = text[at + word.len()..].trim_start_matches(' ');
        let is_name = after.starts_with(['(', ')', ',', '.', ':', ';', '<', '=', '?', ']', '}']);
        (is_name && !text[..at].ends_with(is_name_char)).then_some(at)
    })
}

/// A blank before each line such as `<T>(a: T): B` that follows a whole type. The grammar takes such
/// a signature for that type's arguments, unless a semicolon comes between.
fn missing_semicolons(text: &str) -> impl Iterator<Item = usize> {
    let mut follows_type = false;
    let mut next_start = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = next_start;
        next_start += line.len();
        let code = line.trim();
        if code.is_empty() || code.starts_with(['/', '*']) {
            return None;
        }
        let opens_parameters = code == "<" || code.starts_with('<') && code.contains(">(");
        let is_missing = follows_type && opens_parameters && line.starts_with([' ', '\t']);
        follows_type = !code.ends_with("=>")
            && code
                .ends_with(|it: char| it.is_alphanumeric() || matches!(it, '>' | ']' | '}' | ')'));
        is_missing.then_some(start)
    })
}

/// Each `import("a")` in a type such as `import("a").B<C>` or `import("a").B[]`, with its module.
fn modules_of_types(text: &str) -> Vec<(Span, Span)> {
    let module_of_type = |(start, open): (usize, &str)| {
        let first = start + open.len();
        let close = first + text[first..].find([')', '\n'])?;
        let member = text[close..].strip_prefix(").")?;
        let after = member.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        let module = Span::new(first, close).trimmed(text, &['"', '\'']);
        after.starts_with(['<', '[', '>']).then_some((Span::new(start, close + 1), module))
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
