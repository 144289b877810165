//! Python.

mod names;
mod types;

use proagent_language::{Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, walk_with_names};

use crate::common::variable_or_constant;

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_python::LANGUAGE, text, part_of, visit, &names::RULES)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" => Part::Comment,
        "string" => Part::String,
        "interpolation" => Part::Interpolation,
        "decorator" => Part::Attribute,
        "class_definition" => Part::Type,
        "function_definition" | "lambda" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "function_definition" => {
            let is_overload =
                |it: &Node| place.text(*it).rsplit(['@', '.']).next() == Some("overload");
            parsed
                .define(Kind::Function, node.field("name")?, place, node.field("body"))
                .is_declaration = place.attributes().iter().any(is_overload);
        }
        "class_definition" => {
            parsed.define(Kind::Class, node.field("name")?, place, node.field("body"));
        }
        "type_alias_statement" => {
            let name = node.field("left")?.named_child(0)?;
            parsed.define(Kind::Type, name.named_child(0).unwrap_or(name), place, None);
        }
        "assignment" => assignment(place, parsed)?,
        "call" => {
            let mut function = node.field("function")?;
            // The grammar reads `[*f(x)]` as a call of `*f`.
            if function.kind() == "list_splat" {
                function = function.named_child(0)?;
            }
            match function.kind() {
                "identifier" => parsed.call(function),
                _ => parsed.call(function.field("attribute")?),
            }
        }
        "import_statement" => {
            for module in node.fields("name") {
                parsed.import(node, without_alias(module), Vec::new());
            }
        }
        "import_from_statement" | "future_import_statement" => {
            let module = node.field("module_name").or_else(|| node.child_of_kind("__future__"))?;
            let names =
                node.fields("name").into_iter().chain(node.child_of_kind("wildcard_import"));
            parsed.import(node, module, names.map(|name| without_alias(name).span()).collect());
        }
        // A string that is a whole statement is a docstring.
        "string" if parsed.strings.last() == Some(&node.span()) => {
            let parent = place.parent_of_kind(&["expression_statement", "block", "module"])?;
            if parent.kind != "expression_statement" || parent.node.span() == node.span() {
                parsed.comments.extend(parsed.strings.pop());
            }
        }
        _ => {}
    }
    Some(())
}

fn without_alias(name: Node) -> Node {
    name.field("name").unwrap_or(name)
}

fn assignment(place: Place, parsed: &mut Parsed) -> Option<()> {
    let left = place.node.field("left")?;
    let lambda = place.node.field("right").filter(|right| right.kind() == "lambda");
    let names = match (left.kind(), lambda) {
        ("identifier", Some(lambda)) => {
            parsed.define(Kind::Function, left, place, lambda.field("body"));
            return Some(());
        }
        _ if place.scope == Scope::Function => return None,
        ("identifier", _) => vec![left],
        ("pattern_list" | "tuple_pattern" | "list_pattern", _) => {
            left.children_of_kind("identifier")
        }
        _ => return None,
    };
    // In `a = b = 1` one assignment is inside the other, but `b` does not belong to `a`.
    let whole = place.parent_of_kind(&["assignment"]).unwrap_or(place);
    for name in names {
        parsed.define(variable_or_constant(place.text(name)), name, whole, None);
    }
    Some(())
}
