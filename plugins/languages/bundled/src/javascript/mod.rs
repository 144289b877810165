//! JavaScript, TypeScript and TSX, whose grammars share most of their kinds of node.

mod definitions;
mod embedded;
mod imports;
mod names;
mod newer_syntax;
mod nodes;

use proagent_language::{Kind, Node, NodeExt, Parsed, Part, Place, Result, walk_with_names};

use crate::common::unquoted;
use nodes::{is_function_value, last_name};

pub fn parse_javascript(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_javascript::LANGUAGE, text, part_of, visit, &names::JAVASCRIPT)
}

pub fn parse_typescript(text: &str) -> Result<Parsed> {
    newer_syntax::parse(text, |text| {
        walk_with_names(
            tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            text,
            part_of,
            visit,
            &names::TYPESCRIPT,
        )
    })
}

/// TSX's grammar takes both JavaScript and TypeScript, so it also parses the scripts in markup.
pub fn parse_tsx(text: &str, extension: &str) -> Result<Parsed> {
    if let Some(dialect) = embedded::Dialect::of_extension(extension) {
        return embedded::parse(text, dialect);
    }
    newer_syntax::parse(text, |text| {
        walk_with_names(
            tree_sitter_typescript::LANGUAGE_TSX,
            text,
            part_of,
            visit,
            &names::TYPESCRIPT,
        )
    })
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" | "html_comment" | "hash_bang_line" => Part::Comment,
        "string" | "template_string" | "template_literal_type" | "regex" | "jsx_text" => {
            Part::String
        }
        "template_substitution" | "template_type" => Part::Interpolation,
        "decorator" => Part::Attribute,
        "class_body" | "interface_body" => Part::Type,
        "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "class_static_block" => Part::Function,
        _ if is_function_value(kind) => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "call_expression" => {
            let function = node.field("function")?;
            if matches!(place.text(function), "require" | "import") {
                imports::call(place, parsed);
            }
            test(place, function, parsed);
            let name = if function.kind() == "super" { function } else { last_name(function)? };
            parsed.call(name.span().trimmed(place.file, &['#']));
        }
        "new_expression" => parsed.call(last_name(node.field("constructor")?)?),
        // `<Button>` calls a component, but `<div>` does not.
        "jsx_opening_element" | "jsx_self_closing_element" => {
            let name = last_name(node.field("name")?)?;
            if place.text(name).starts_with(char::is_uppercase) {
                parsed.call(name);
            }
        }
        "import_statement" => imports::statement(place, parsed)?,
        "export_statement" => {
            imports::statement(place, parsed);
            definitions::default_export(place, parsed);
        }
        _ => definitions::visit(place, parsed)?,
    }
    Some(())
}

/// Adds `it("…", () => …)`, also in forms such as `it.skip(…)` and `it.each(rows)(…)`.
fn test(call: Place, mut function: Node, parsed: &mut Parsed) -> Option<()> {
    // A longer chain is no test, and following it from each of its calls would be slow.
    for _ in 0..4 {
        match function.kind() {
            "member_expression" => function = function.field("object")?,
            "call_expression" => function = function.field("function")?,
            _ => break,
        }
    }
    if !matches!(call.text(function), "describe" | "it" | "test" | "context" | "suite" | "specify")
    {
        return None;
    }
    let mut arguments = call.node.field("arguments")?.parts();
    let title = arguments.next().filter(|it| matches!(it.kind(), "string" | "template_string"))?;
    let rest: Vec<_> = arguments.collect();
    let callback = rest.iter().find(|it| is_function_value(it.kind())).or(rest.last())?;
    let body = callback.field("body").unwrap_or(*callback);
    parsed.define(Kind::Test, unquoted(title, call.file), call, Some(body)).is_test = true;
    Some(())
}
