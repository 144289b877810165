//! Swift.

mod names;

use proagent_language::{
    Definition, Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, Span, walk_with_names,
};

use crate::common::{define_function, define_named, mark_if_test, unquoted};
use crate::conditionals::parse_branches;

pub fn parse(text: &str) -> Result<Parsed> {
    parse_branches(text, |text| {
        let mut parsed =
            walk_with_names(tree_sitter_swift::LANGUAGE, text, part_of, visit, &names::RULES)?;
        // The grammar thinks that something is missing from the empty tuple.
        parsed.errors.retain(|it| Span::new(it.start, it.end + 1).of(text) != "()");
        Ok(parsed)
    })
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" | "multiline_comment" | "shebang_line" => Part::Comment,
        "line_string_literal"
        | "multi_line_string_literal"
        | "raw_string_literal"
        | "regex_literal" => Part::String,
        "interpolated_expression" | "raw_str_interpolation" => Part::Interpolation,
        "attribute" => Part::Attribute,
        "class_body" | "enum_class_body" | "protocol_body" => Part::Type,
        "statements" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        // The grammar counts `a[0]` as a call too.
        "call_expression" if !place.text(node.parts().last()?).starts_with('[') => {
            parsed.call(last_name(node.named_child(0)?)?);
        }
        "constructor_expression" | "macro_invocation" => {
            parsed.call(last_name(node.named_child(0)?)?)
        }
        "import_declaration" => parsed.import(node, node.child_of_kind("identifier")?, Vec::new()),
        "enum_entry" => {
            for name in node.fields("name") {
                parsed.define(Kind::Field, unquoted(name, place.file), place, None);
            }
        }
        "property_declaration" | "protocol_property_declaration"
            if place.scope != Scope::Function =>
        {
            let is_let = node
                .child_of_kind("value_binding_pattern")
                .is_some_and(|it| place.text(it) == "let");
            let kind =
                if is_let && place.scope == Scope::File { Kind::Constant } else { Kind::Variable };
            for name in node
                .fields("name")
                .into_iter()
                .filter_map(|it| it.child_of_kind("simple_identifier"))
            {
                parsed.define(
                    kind,
                    unquoted(name, place.file),
                    place,
                    node.field("computed_value"),
                );
            }
        }
        _ => {
            let definition = declaration(place, parsed)?;
            definition.name = definition.name.trimmed(place.file, &['`']);
            mark_if_test(definition, place);
        }
    }
    Some(())
}

fn declaration<'a>(place: Place, parsed: &'a mut Parsed) -> Option<&'a mut Definition> {
    let node = place.node;
    match place.kind {
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            define_function(parsed, place)
        }
        "deinit_declaration" => Some(parsed.define(
            Kind::Method,
            node.child_of_kind("deinit")?,
            place,
            node.field("body"),
        )),
        "subscript_declaration" => {
            let body = node.child_of_kind("computed_property");
            Some(parsed.define(Kind::Method, node.child_of_kind("subscript")?, place, body))
        }
        "class_declaration" => {
            let kind = match place.text(node.field("declaration_kind")?) {
                "struct" => Kind::Struct,
                "enum" => Kind::Enum,
                "extension" => Kind::Extension,
                _ => Kind::Class,
            };
            let name = node.field("name")?;
            Some(parsed.define(kind, last_name(name).unwrap_or(name), place, node.field("body")))
        }
        "protocol_declaration" => define_named(parsed, Kind::Interface, place),
        "typealias_declaration" | "associatedtype_declaration" => {
            define_named(parsed, Kind::Type, place)
        }
        "macro_declaration" => {
            Some(parsed.define(Kind::Macro, node.child_of_kind("simple_identifier")?, place, None))
        }
        _ => None,
    }
}

/// The `c` of `a.b.c` or `.c`, or the `C` of `a.C<T>`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = operand(node)?;
        node = match node.kind() {
            "simple_identifier" | "type_identifier" => return Some(node),
            "user_type" => node.children_of_kind("type_identifier").pop()?,
            "navigation_expression" | "navigation_suffix" => node.field("suffix")?,
            "prefix_expression" => node.parts().last()?,
            _ => return None,
        };
    }
}

/// The grammar may take all of `!a` or `b + a` for what stands before `.c` or `()`.
fn operand(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "prefix_expression" if node.child_of_kind(".").is_some() => return Some(node),
            "prefix_expression"
            | "additive_expression"
            | "multiplicative_expression"
            | "comparison_expression"
            | "equality_expression"
            | "conjunction_expression"
            | "disjunction_expression"
            | "nil_coalescing_expression"
            | "ternary_expression"
            | "try_expression"
            | "await_expression"
            | "infix_expression" => node.parts().last()?,
            _ => return Some(node),
        };
    }
}
