//! PHP.

mod names;

use proagent_language::{
    Definition, Kind, Node, NodeExt, Parsed, Part, Place, Result, Span, walk_with_names,
};

use crate::common::{
    define_function, define_named, import_path, mark_if_test, split_last, unquoted,
};

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_php::LANGUAGE_PHP, text, part_of, visit, &names::RULES)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" => Part::Comment,
        "string"
        | "encapsed_string"
        | "heredoc_body"
        | "nowdoc_body"
        | "shell_command_expression"
        | "text" => Part::String,
        "attribute_list" => Part::Attribute,
        "declaration_list" | "enum_declaration_list" => Part::Type,
        "function_definition" | "method_declaration" => Part::Function,
        _ if kind.ends_with("variable_name") || kind.ends_with("_expression") => {
            Part::Interpolation
        }
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "function_call_expression" => {
            let function = node.field("function")?;
            parsed.call(last_name(function)?);
            if place.text(function) == "define" {
                let name =
                    literal(node.field("arguments")?.parts().next()?.named_child(0)?, place)?;
                parsed.define(Kind::Constant, name, place, None);
            }
        }
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            parsed.call(last_name(node.field("name")?)?);
        }
        "object_creation_expression" => parsed.call(last_name(node.named_child(0)?)?),
        "namespace_use_declaration" => use_declaration(place, parsed)?,
        "require_expression"
        | "require_once_expression"
        | "include_expression"
        | "include_once_expression" => parsed.import(node, included_path(place)?, Vec::new()),
        "const_declaration" => {
            for element in node.children_of_kind("const_element") {
                parsed.define(Kind::Constant, element.named_child(0)?, place, None);
            }
        }
        "property_declaration" => {
            for element in node.children_of_kind("property_element") {
                parsed.define(
                    Kind::Field,
                    without_dollar(element.field("name")?, place),
                    place,
                    None,
                );
            }
        }
        "property_promotion_parameter" => {
            parsed.define(Kind::Field, without_dollar(node.field("name")?, place), place, None);
        }
        "assignment_expression" => {
            let is_function =
                |it: &Node| matches!(it.kind(), "anonymous_function" | "arrow_function");
            let function = node.field("right").filter(is_function)?;
            let name = node.field("left").filter(|left| left.kind() == "variable_name")?;
            parsed.define(
                Kind::Function,
                without_dollar(name, place),
                place,
                function.field("body"),
            );
        }
        _ => mark_if_test(declaration(place, parsed)?, place),
    }
    Some(())
}

fn declaration<'a>(place: Place, parsed: &'a mut Parsed) -> Option<&'a mut Definition> {
    match place.kind {
        "function_definition" | "method_declaration" => define_function(parsed, place),
        "class_declaration" => define_named(parsed, Kind::Class, place),
        "interface_declaration" | "trait_declaration" => {
            define_named(parsed, Kind::Interface, place)
        }
        "enum_declaration" => define_named(parsed, Kind::Enum, place),
        "enum_case" => define_named(parsed, Kind::Field, place),
        "namespace_definition" => {
            let body = place.node.field("body")?;
            let name = place.node.field("name")?.parts().last()?;
            Some(parsed.define(Kind::Module, name, place, Some(body)))
        }
        _ => None,
    }
}

/// Adds `use A\B;` or `use A\{B, C};` as an import from the module `A`.
fn use_declaration(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let group = node.field("body");
    let clauses = group.unwrap_or(node).children_of_kind("namespace_use_clause");
    let paths = clauses.into_iter().filter_map(|clause| Some(clause.named_child(0)?.span()));
    if group.is_some() {
        let names = paths.map(|path| split_last(path, '\\', place.file).1).collect();
        parsed.import(node, node.child_of_kind("namespace_name")?, names);
    } else {
        for path in paths {
            import_path(parsed, node.span(), path.trimmed(place.file, &['\\']), '\\', place.file);
        }
    }
    Some(())
}

/// The `a.php` of `require 'a.php'` or of `require __DIR__ . '/a.php'`.
fn included_path(place: Place) -> Option<Span> {
    let mut path = place.node.named_child(0)?;
    if path.kind() == "parenthesized_expression" {
        path = path.named_child(0)?;
    }
    if path
        .field("left")
        .is_some_and(|it| matches!(place.text(it), "__DIR__" | "dirname(__FILE__)"))
    {
        return Some(literal(path.field("right")?, place)?.trimmed(place.file, &['/']));
    }
    literal(path, place)
}

/// The contents of a string that has no code in it.
fn literal(string: Node, place: Place) -> Option<Span> {
    let is_string = matches!(string.kind(), "string" | "encapsed_string");
    let has_code = string.parts().any(|part| part_of(part.kind()) == Part::Interpolation);
    (is_string && !has_code).then(|| unquoted(string, place.file))
}

fn without_dollar(variable: Node, place: Place) -> Span {
    variable.span().trimmed(place.file, &['&', '$'])
}

/// The `C` of `A\B\C`.
fn last_name(node: Node) -> Option<Node> {
    match node.kind() {
        "name" => Some(node),
        "qualified_name" | "relative_name" => node.parts().last(),
        _ => None,
    }
}
