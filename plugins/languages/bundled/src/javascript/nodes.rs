//! The shapes of node that definitions, imports and calls all look for.

use proagent_language::{Node, NodeExt, Place};

pub const WRAPPERS: [&str; 2] = ["export_statement", "ambient_declaration"];

pub fn is_function_value(kind: &str) -> bool {
    matches!(kind, "arrow_function" | "function_expression" | "generator_function")
}

/// The statement around a declarator, unless it declares other variables too.
pub fn statement_of(declarator: Place) -> Place {
    let is_alone = |statement: &Place| statement.node.parts().nth(1).is_none();
    declarator.parent().filter(is_alone).map_or(declarator, |it| it.with_wrappers(&WRAPPERS))
}

/// The `c` of `a.b.c`.
pub fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            "identifier" | "property_identifier" | "private_property_identifier" => {
                return Some(node);
            }
            "member_expression" | "nested_identifier" => node.field("property")?,
            // The grammar reads `await f<T>()` as a call of `await f`.
            "non_null_expression" | "await_expression" | "parenthesized_expression" => {
                node.named_child(0)?
            }
            "unary_expression" => node.field("argument")?,
            // Compilers write `(0, module.f)()`.
            "sequence_expression" => node.parts().last()?,
            _ => return None,
        };
    }
}
