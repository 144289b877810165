//! C#.

mod names;

use proagent_language::{
    Definition, Kind, Node, NodeExt, Parsed, Part, Place, Result, Span, walk_with_names,
};

use crate::common::{define_function, define_named, mark_if_test};
use crate::conditionals::parse_branches;

pub fn parse(text: &str) -> Result<Parsed> {
    parse_branches(text, |text| {
        walk_with_names(tree_sitter_c_sharp::LANGUAGE, text, part_of, visit, &names::RULES)
    })
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" | "documentation_comment" => Part::Comment,
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "character_literal"
        | "interpolated_string_expression" => Part::String,
        "interpolation" => Part::Interpolation,
        "attribute_list" => Part::Attribute,
        "class_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "record_declaration" => Part::Type,
        "block" | "arrow_expression_clause" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "invocation_expression" => parsed.call(last_name(node.field("function")?)?),
        "object_creation_expression" => parsed.call(last_name(node.field("type")?)?),
        "using_directive" => parsed.import(node, node.parts().last()?, Vec::new()),
        "field_declaration" | "event_field_declaration" => {
            let is_constant =
                node.children_of_kind("modifier").iter().any(|&it| place.text(it) == "const");
            let kind = if is_constant { Kind::Constant } else { Kind::Field };
            for declarator in
                node.child_of_kind("variable_declaration")?.children_of_kind("variable_declarator")
            {
                parsed.define(kind, declarator.field("name")?, place, None);
            }
        }
        _ => mark_if_test(declaration(place, parsed)?, place),
    }
    Some(())
}

fn declaration<'a>(place: Place, parsed: &'a mut Parsed) -> Option<&'a mut Definition> {
    let node = place.node;
    let accessors = || node.field("accessors").or_else(|| node.field("value"));
    match place.kind {
        "method_declaration"
        | "constructor_declaration"
        | "destructor_declaration"
        | "local_function_statement" => define_function(parsed, place),
        "operator_declaration" | "conversion_operator_declaration" => {
            let start = node.child_of_kind("operator")?.start_byte();
            let name = Span::new(start, node.field("parameters")?.start_byte())
                .trimmed(place.file, &[' ']);
            Some(parsed.define(Kind::Method, name, place, node.field("body")))
        }
        "class_declaration" | "record_declaration" => define_named(parsed, Kind::Class, place),
        "struct_declaration" => define_named(parsed, Kind::Struct, place),
        "interface_declaration" => define_named(parsed, Kind::Interface, place),
        "enum_declaration" => define_named(parsed, Kind::Enum, place),
        "delegate_declaration" | "union_declaration" => define_named(parsed, Kind::Type, place),
        "enum_member_declaration" => define_named(parsed, Kind::Field, place),
        // A record's parameters are its properties.
        "parameter" if place.parent()?.parent()?.kind == "record_declaration" => {
            define_named(parsed, Kind::Field, place)
        }
        "property_declaration" | "event_declaration" => {
            Some(parsed.define(Kind::Field, node.field("name")?, place, accessors()))
        }
        "indexer_declaration" => {
            Some(parsed.define(Kind::Field, node.child_of_kind("this")?, place, accessors()))
        }
        "namespace_declaration" => {
            let name = last_name(node.field("name")?)?;
            Some(parsed.define(Kind::Module, name, place, node.field("body")))
        }
        _ => None,
    }
}

/// The `C` of `a?.b.C<T>`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "identifier" => return Some(node),
            "generic_name" => node.named_child(0)?,
            "conditional_access_expression" => node.parts().last()?,
            _ => node.field("name")?,
        };
    }
}
