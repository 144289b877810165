//! Rust.

mod imports;
mod macros;
mod names;
mod wrappers;

use std::collections::HashSet;

use proagent_language::{Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, walk_with_names};

use self::wrappers::Wrapper;
use crate::common::{define_function, define_named, with_spaces_for};

/// How many macros, one inside another, are taken off their items. Each level costs a parse.
const MAX_WRAPPERS: usize = 3;

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = parse_unwrapped(text, MAX_WRAPPERS)?;
    parsed.imports.sort_by_key(|it| it.statement.start);
    // A path in code counts as an import only the first time that it is written.
    let mut seen = HashSet::new();
    parsed.imports.retain(|it| {
        it.module != [it.statement] || seen.insert(it.statement.through(it.names[0]).of(text))
    });
    Ok(parsed)
}

/// Parses `text`, and then again without the macros that wrap items, up to `levels` deep.
fn parse_unwrapped(text: &str, levels: usize) -> Result<Parsed> {
    let mut wrappers = Vec::new();
    let visit_all = |place: Place, parsed: &mut Parsed| {
        wrappers.extend(Wrapper::at(place));
        visit(place, parsed)
    };
    let found =
        walk_with_names(tree_sitter_rust::LANGUAGE, text, part_of, visit_all, &names::RULES)?;
    if levels == 0 || wrappers.is_empty() {
        return Ok(found);
    }
    let wrapping = wrappers::wrapping(&wrappers, text)?;
    if wrapping.is_empty() {
        return Ok(found);
    }
    let mut unwrapped = parse_unwrapped(&with_spaces_for(&wrapping, text)?, levels - 1)?;
    wrappers::keep_wrapping(found, &wrapping, &mut unwrapped);
    Ok(unwrapped)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "line_comment" | "block_comment" => Part::Comment,
        "string_literal" | "raw_string_literal" | "char_literal" => Part::String,
        "attribute_item" => Part::Attribute,
        "impl_item" | "trait_item" => Part::Type,
        // The items in a constant's value or in a macro's rules belong to no type.
        "function_item" | "closure_expression" | "const_item" | "macro_definition" => {
            Part::Function
        }
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "call_expression" => parsed.call(last_name(node.field("function")?)?),
        "macro_invocation" => parsed.call(last_name(node.field("macro")?)?),
        "struct_expression" => parsed.call(last_name(node.field("name")?)?),
        "use_declaration" => imports::use_tree(node, parsed)?,
        "extern_crate_declaration" => parsed.import(node, node.field("name")?, Vec::new()),
        "scoped_identifier" | "scoped_type_identifier" => imports::path_in_code(place, parsed)?,
        "token_tree" | "token_repetition" => macros::tokens(place, parsed),
        "string_literal" | "raw_string_literal" if place.parent()?.kind == "token_tree" => {
            macros::format_string(place, parsed);
        }
        _ => item(place, parsed)?,
    }
    Some(())
}

fn item(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let definition = match place.kind {
        "function_item" | "function_signature_item" => define_function(parsed, place)?,
        "struct_item" | "union_item" => {
            let fields = node.field("body").filter(|body| body.kind() == "field_declaration_list");
            parsed.define(Kind::Struct, node.field("name")?, place, fields)
        }
        "enum_item" => define_named(parsed, Kind::Enum, place)?,
        "enum_variant" | "field_declaration" => {
            parsed.define(Kind::Field, node.field("name")?, place, None)
        }
        "trait_item" => define_named(parsed, Kind::Interface, place)?,
        "type_item" | "associated_type" => define_named(parsed, Kind::Type, place)?,
        "const_item" if place.text(node.field("name")?) != "_" => {
            define_named(parsed, Kind::Constant, place)?
        }
        "static_item" if place.scope == Scope::File => define_named(parsed, Kind::Variable, place)?,
        "static_item" => define_named(parsed, Kind::Constant, place)?,
        "macro_definition" => {
            parsed.define(Kind::Macro, node.field("name")?, place, node.child_of_kind("{"))
        }
        "impl_item" => {
            let target = node.field("type")?;
            parsed.define(
                Kind::Extension,
                last_name(target).unwrap_or(target),
                place,
                node.field("body"),
            )
        }
        "mod_item" => {
            let module = define_named(parsed, Kind::Module, place)?;
            module.is_declaration = node.field("body").is_none();
            module
        }
        _ => return None,
    };
    definition.is_declaration |= place.kind == "associated_type";
    definition.is_test = place.attributes().into_iter().any(|it| is_test_attribute(place.text(it)));
    Some(())
}

/// Knows `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[cfg(test)]`, `#[cfg(all(test, …))]` and the
/// like.
fn is_test_attribute(attribute: &str) -> bool {
    let inside = attribute.trim_start_matches(['#', '[']).trim_end_matches(']');
    let (name, arguments) = inside.split_once('(').unwrap_or((inside, ""));
    if name != "cfg" {
        return name.ends_with("test") || name.ends_with("test_case") || name == "bench";
    }
    let conditions = arguments.strip_prefix("all(").unwrap_or(arguments);
    let outermost = conditions.split('(').next().unwrap_or_default();
    outermost.split([',', ')']).any(|condition| condition.trim() == "test")
}

/// The `c` of `a::b.c::<T>`, or the `C` of `&a::C<T>`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "identifier" | "field_identifier" | "type_identifier" | "primitive_type" => {
                return Some(node);
            }
            "scoped_identifier" | "scoped_type_identifier" => node.field("name")?,
            "field_expression" => node.field("field")?,
            "generic_function" => node.field("function")?,
            "dynamic_type" => node.field("trait")?,
            "bounded_type" => node.named_child(0)?,
            "generic_type" | "generic_type_with_turbofish" | "reference_type" | "pointer_type" => {
                node.field("type")?
            }
            _ => return None,
        };
    }
}
