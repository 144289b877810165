//! Go.

mod names;

use proagent_language::{Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, walk_with_names};

use crate::common::{define_function, unquoted};

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_go::LANGUAGE, text, part_of, visit, &names::RULES)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" => Part::Comment,
        "interpreted_string_literal" | "raw_string_literal" | "rune_literal" => Part::String,
        "type_spec" | "type_alias" => Part::Type,
        "function_declaration" | "method_declaration" | "func_literal" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "function_declaration" | "method_declaration" => {
            let receiver = node.field("receiver").and_then(|it| it.parts().next()?.field("type"));
            define_function(parsed, place)?.owner = receiver.and_then(last_name).map(Node::span);
        }
        "method_elem" if place.scope == Scope::Type => {
            define_function(parsed, place);
        }
        "type_spec" | "type_alias" => {
            let value = node.field("type")?;
            let (kind, body) = match value.kind() {
                "struct_type" => (Kind::Struct, value.child_of_kind("field_declaration_list")),
                "interface_type" => (Kind::Interface, value.child_of_kind("{")),
                _ => (Kind::Type, None),
            };
            parsed.define(kind, node.field("name")?, with_keyword(place), body);
        }
        "field_declaration" if place.scope == Scope::Type => {
            for name in node.fields("name") {
                parsed.define(Kind::Field, name, place, None);
            }
        }
        "const_spec" | "var_spec" | "short_var_declaration" => values(place, parsed)?,
        "call_expression" => parsed.call(last_name(node.field("function")?)?),
        "composite_literal" => parsed.call(last_name(node.field("type")?)?),
        // The grammar cannot tell `f[T](x)` from a conversion.
        "type_conversion_expression" => parsed.call(last_name(node.field("type")?)?),
        "import_spec" => {
            let module = unquoted(node.field("path")?, place.file);
            parsed.import(with_keyword(place).node, module, Vec::new());
        }
        _ => {}
    }
    Some(())
}

/// Adds constants and variables. Inside a function, it adds only the names given to functions.
fn values(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let names = node.field("left").map_or_else(|| node.fields("name"), |it| it.parts().collect());
    let value =
        node.field("value").or_else(|| node.field("right")).and_then(|it| it.named_child(0));
    let function = value.filter(|value| value.kind() == "func_literal" && names.len() == 1);
    let kind = match function {
        Some(_) => Kind::Function,
        None if place.scope != Scope::File => return None,
        None if place.kind == "const_spec" => Kind::Constant,
        None => Kind::Variable,
    };
    for name in names.into_iter().filter(|&name| place.text(name) != "_") {
        parsed.define(kind, name, with_keyword(place), function.and_then(|it| it.field("body")));
    }
    Some(())
}

/// The declaration around a spec, unless that is a group in parentheses.
fn with_keyword(spec: Place) -> Place {
    let kinds = ["const_declaration", "import_declaration", "type_declaration", "var_declaration"];
    let declaration = spec.parent_of_kind(&kinds);
    declaration.filter(|it| it.node.child(1) == Some(spec.node)).unwrap_or(spec)
}

/// The `C` of `*a.C[T]`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "identifier" | "field_identifier" | "type_identifier" => return Some(node),
            "selector_expression" => node.field("field")?,
            "qualified_type" => node.field("name")?,
            "generic_type" | "pointer_type" | "parenthesized_type" => node.named_child(0)?,
            _ => return None,
        };
    }
}
