//! What the names in a Swift file mean.

use proagent_language::{Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Sight, UNKNOWN};

use super::{last_name, operand};
use crate::scopes::{after, rest_of_scope};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Project,
    has_implicit_receiver: true,
    has_implicit_interfaces: false,
};

const BLOCKS: [&str; 6] = [
    "statements",
    "catch_block",
    "for_statement",
    "if_statement",
    "switch_entry",
    "while_statement",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "navigation_expression" | "prefix_expression" => _ = names.value(node),
        "user_type" if node.named_child_count() > 1 => _ = names.value(node),
        "value_argument_label" => _ = names.member(LITERAL, node),
        "inheritance_specifier" => {
            let name = last_name(place.parent()?.node.field("name")?)?;
            names.add_bases(name, vec![names.typed(node.first_part())]);
        }
        "type_parameter" => {
            let (name, owner) = (node.first_part()?, place.parent()?.parent()?.node);
            names.bind_type_parameter(name, owner, names.all_typed(node.parts().skip(1)));
            names.add_type_parameter(owner.field("name")?, name);
        }
        "typealias_declaration" => {
            names.define(node.field("name")?, names.typed(node.parts().last()))
        }
        "enum_entry" if node.field("data_contents").is_none() => {
            for name in node.fields("name") {
                names.define(name, names.instance(names.own_type(name)));
            }
        }
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            let parameters = names.all_typed(node.children_of_kind("parameter"));
            names.define(
                node.field("name")?,
                names.function(parameters, names.typed(type_in(node))),
            );
        }
        "parameter" | "lambda_parameter" => {
            let function = if place.kind == "parameter" {
                place.parent()
            } else {
                place.enclosing(&["lambda_literal"])
            };
            let name = node.children_of_kind("simple_identifier").pop()?;
            names.bind(name, after(node, function?.node), names.typed(node));
        }
        "pattern" => {
            let name = node
                .child_of_kind("simple_identifier")
                .filter(|_| node.child_of_kind(".").is_none())?;
            let holder = place.parent()?;
            let value = match (holder.node.child_of_kind("type_annotation"), holder.kind) {
                (Some(declared), _) => names.typed(declared),
                // Their values come later, and are bound with the whole statement.
                (None, "property_declaration" | "for_statement") => return None,
                _ => UNKNOWN,
            };
            names.bind(name, rest_of_scope(place, &BLOCKS), value);
        }
        "property_declaration" if node.child_of_kind("type_annotation").is_none() => {
            for (pattern, value) in node.fields("name").into_iter().zip(node.fields("value")) {
                let name = pattern.child_of_kind("simple_identifier")?;
                names.bind(name, rest_of_scope(place, &BLOCKS), names.value(value));
            }
        }
        "for_statement" if node.child_of_kind("type_annotation").is_none() => {
            let (name, items) = (
                node.field("item")?.child_of_kind("simple_identifier")?,
                node.field("collection")?,
            );
            names.bind(name, after(items, node), names.element(names.value(items)));
        }
        // `if let a = b`. Without a value, the name keeps the one that it has.
        "if_statement" | "guard_statement" | "while_statement" => {
            let scope = if place.kind == "guard_statement" {
                rest_of_scope(place, &BLOCKS)
            } else {
                node.span()
            };
            let children: Vec<_> = node.all_children().collect();
            for row in children.windows(4) {
                if let ("value_binding_pattern", "simple_identifier", "=") =
                    (row[0].kind(), row[1].kind(), row[2].kind())
                {
                    names.bind(row[1], after(row[3], scope), names.value(row[3]));
                }
            }
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "simple_identifier" | "type_identifier" => match names.text(node) {
            "Self" => names.own_type(node),
            name if name.starts_with('$') => return None,
            _ => names.name(node.span().trimmed(names.file, &['`'])),
        },
        "self_expression" => names.own(node),
        "super_expression" => names.base(node),
        "navigation_expression" => {
            names.member(names.value(operand(node.first_part()?)), last_name(node)?)
        }
        // The type of `.open` follows from where it is used.
        "prefix_expression" if names.text(node).starts_with('.') => {
            names.member(UNKNOWN, last_name(node)?)
        }
        "user_type" => {
            let path = node.children_of_kind("type_identifier");
            path.iter()
                .skip(1)
                .fold(names.value(*path.first()?), |of, &name| names.member(of, name))
        }
        "call_expression" => {
            let (callee, suffix) = (names.value(operand(node.first_part()?)), node.parts().last()?);
            if names.text(suffix).starts_with('[') {
                return Some(names.element(callee));
            }
            names.call(
                callee,
                suffix.child_of_kind("value_arguments").into_iter().flat_map(Node::parts),
            )
        }
        "constructor_expression" | "as_expression" => names.typed(type_in(node)),
        "try_expression" | "await_expression" | "value_argument" => {
            names.value(node.parts().last())
        }
        "postfix_expression" => of("target"),
        "tuple_expression" if node.named_child_count() == 1 => names.value(node.first_part()),
        "nil_coalescing_expression" => names.either([of("value"), of("if_nil")]),
        "ternary_expression" => names.either([of("if_true"), of("if_false")]),
        "array_literal" => names.list_of(node.parts()),
        "nil" => NULL,
        "line_string_literal" | "integer_literal" | "real_literal" | "boolean_literal" => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "user_type" => {
            let arguments = node.child_of_kind("type_arguments").into_iter().flat_map(Node::parts);
            names.generic(names.value(node), arguments)
        }
        "array_type" => names.list(names.typed(node.first_part())),
        "dictionary_type" => {
            names.map(names.typed(node.first_part()), names.typed(node.parts().last()))
        }
        "protocol_composition_type" => names.either(names.all_typed(node.parts())),
        "function_type" => names.function(Vec::new(), names.typed(node.parts().last())),
        _ => names.typed(type_in(node)?),
    })
}

/// The type among a node's children.
fn type_in(node: Node) -> Option<Node> {
    node.parts().find(|it| it.kind().ends_with("_type"))
}
