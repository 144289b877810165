//! Java.

mod names;

use proagent_language::{Kind, Node, NodeExt, Parsed, Part, Place, Result, walk_with_names};

use crate::common::{define_function, define_named, import_path, mark_if_test};

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_java::LANGUAGE, text, part_of, visit, &names::RULES)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "line_comment" | "block_comment" => Part::Comment,
        "string_literal" | "character_literal" => Part::String,
        "string_interpolation" => Part::Interpolation,
        "annotation" | "marker_annotation" => Part::Attribute,
        "class_body" | "interface_body" | "enum_body" | "annotation_type_body" => Part::Type,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "method_invocation" => parsed.call(node.field("name")?),
        "explicit_constructor_invocation" => parsed.call(node.field("constructor")?),
        "object_creation_expression" => parsed.call(last_name(node.field("type")?)?),
        "import_declaration" => {
            let path = node.parts().next()?.span().through(node.parts().last()?);
            import_path(parsed, node.span(), path, '.', place.file);
        }
        "field_declaration" | "constant_declaration" => {
            let has = |word| {
                node.child_of_kind("modifiers").and_then(|it| it.child_of_kind(word)).is_some()
            };
            let is_constant =
                place.kind == "constant_declaration" || (has("static") && has("final"));
            let kind = if is_constant { Kind::Constant } else { Kind::Field };
            for declarator in node.fields("declarator") {
                parsed.define(kind, declarator.field("name")?, place, None);
            }
        }
        // A record's components are its fields.
        "formal_parameter" if place.parent()?.parent()?.kind == "record_declaration" => {
            define_named(parsed, Kind::Field, place);
        }
        _ => declaration(place, parsed)?,
    }
    Some(())
}

fn declaration(place: Place, parsed: &mut Parsed) -> Option<()> {
    let definition = match place.kind {
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => define_function(parsed, place),
        "class_declaration" | "record_declaration" => define_named(parsed, Kind::Class, place),
        "interface_declaration" | "annotation_type_declaration" => {
            define_named(parsed, Kind::Interface, place)
        }
        "enum_declaration" => define_named(parsed, Kind::Enum, place),
        "enum_constant" => define_named(parsed, Kind::Field, place),
        _ => None,
    };
    mark_if_test(definition?, place);
    Some(())
}

/// The `C` of `a.C<T>`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "type_identifier" => return Some(node),
            "generic_type" => node.named_child(0)?,
            "scoped_type_identifier" => node.parts().last()?,
            _ => return None,
        };
    }
}
