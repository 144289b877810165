//! What the names in a PHP file mean. A variable's name is without its `$`.

use proagent_language::{
    FILE, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use crate::common::split_last;
use crate::scopes::{after, rest_of_scope, scope};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Package,
    has_implicit_receiver: false,
    has_implicit_interfaces: false,
};

const FUNCTIONS: [&str; 4] =
    ["anonymous_function", "arrow_function", "function_definition", "method_declaration"];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "qualified_name" if place.parent()?.kind != "namespace_use_clause" => _ = names.value(node),
        kind if kind.ends_with("_access_expression") || kind.ends_with("_call_expression") => {
            member(node, names);
        }
        "argument" => _ = names.member(LITERAL, node.field("name")?),
        "namespace_definition" => {
            let name = node.field("name")?.span();
            // One with a body is a definition, which has only the last name.
            let has_body = node.field("body").is_some();
            names.set_package(if has_body { split_last(name, '\\', names.file).0? } else { name });
        }
        "namespace_use_clause" => {
            let path = node.first_part()?;
            let name = bare(path.parts().last().unwrap_or(path), names);
            let group = place.parent_of_kind(&["namespace_use_group"]).and_then(Place::parent);
            let value = match group.and_then(|it| it.node.child_of_kind("namespace_name")) {
                Some(prefix) if path.kind() == "name" => names.member(names.module(prefix), name),
                None if path.kind() != "name" => names.value(path),
                _ => return None,
            };
            names.bind(node.field("alias").map_or(name, Node::span), FILE, value);
        }
        "base_clause" | "class_interface_clause" | "use_declaration" => {
            let class = place.with_wrappers(&["declaration_list"]).parent()?.node;
            let bases = node.parts().filter(|it| it.kind() != "use_list");
            names.add_bases(class.field("name")?, names.all_typed(bases));
        }
        "function_definition" | "method_declaration" => {
            let result = node
                .field("return_type")
                .map_or_else(|| names.returned(node), |it| names.typed(it));
            let parameters = node.parts_of("parameters").map(|it| names.typed(it.field("type")));
            names.define(node.field("name")?, names.function(parameters.collect(), result));
        }
        "return_statement" => {
            names.add_return(place.enclosing(&FUNCTIONS)?.node, names.value(node.first_part()?));
        }
        "enum_case" => names.define(node.field("name")?, names.instance(names.own_type(node))),
        "property_element" => {
            let declared = place.parent()?.node.field("type")?;
            names.define(bare(node.field("name")?, names), names.typed(declared));
        }
        "simple_parameter" | "property_promotion_parameter" | "variadic_parameter" => {
            let within = scope(place, &FUNCTIONS);
            let value = names.typed(node.field("type"));
            let value = if place.kind == "variadic_parameter" { names.list(value) } else { value };
            names.bind(bare(node.field("name")?, names), within, value);
        }
        "assignment_expression" => {
            let (left, value) = (node.field("left")?, names.value(node.field("right")));
            if left.kind() == "variable_name" {
                names.assign(bare(left, names), Some(rest_of_scope(place, &FUNCTIONS)), value);
            } else if names.text(left.field("object")?) == "$this" && value != NULL {
                names.bind_member(left.field("name")?, value);
            }
        }
        // These two are bound before their bodies are visited, where they must be known.
        "variable_name" if place.parent()?.kind == "catch_clause" => {
            let clause = place.parent()?.node;
            names.bind(bare(node, names), clause, names.typed(clause.field("type")));
        }
        "variable_name" => {
            let target = place.with_wrappers(&["pair", "by_ref"]);
            let each = target.parent_of_kind(&["foreach_statement"])?.node;
            let items = each.first_part().filter(|&items| items != node)?;
            let is_item = node.end_byte() == target.node.end_byte();
            let value = if is_item { names.element(names.value(items)) } else { LITERAL };
            names.bind(bare(node, names), after(node, each), value);
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "variable_name" if names.text(node) == "$this" => names.own(node),
        // One that is not bound here may come from anywhere, as in a template.
        "variable_name" => {
            names.scope_of(bare(node, names)).map(|_| names.name(bare(node, names)))?
        }
        "name" | "relative_scope" => match names.text(node) {
            "self" | "static" => names.own_type(node),
            "parent" => names.base(node),
            _ => names.name(node),
        },
        "qualified_name" => match split_last(bare(node, names), '\\', names.file) {
            (Some(namespace), name) => names.member(names.module(namespace), name),
            (None, name) => names.name(name),
        },
        "function_call_expression" => names.call(of("function"), node.parts_of("arguments")),
        kind if kind.ends_with("_call_expression") => {
            names.call(member(node, names)?, node.parts_of("arguments"))
        }
        kind if kind.ends_with("_access_expression") => member(node, names)?,
        "object_creation_expression" => names.instance(names.value(node.first_part())),
        "subscript_expression" => names.element(names.value(node.first_part())),
        "parenthesized_expression" | "clone_expression" | "argument" => {
            names.value(node.parts().last())
        }
        "assignment_expression" => of("right"),
        "conditional_expression" => names.either([
            names.value(node.field("body").or(node.field("condition"))),
            of("alternative"),
        ]),
        "binary_expression" if node.child_of_kind("??").is_some() => {
            names.either([of("left"), of("right")])
        }
        "null" => NULL,
        "string" | "encapsed_string" | "integer" | "float" | "boolean" => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match (node.kind(), names.text(node)) {
        (_, "self" | "static") => names.own(node),
        (_, "null" | "void" | "never") => NULL,
        (_, "array" | "iterable") => names.list(UNKNOWN),
        (_, "mixed" | "object" | "callable") => return None,
        ("primitive_type", _) => LITERAL,
        ("name" | "qualified_name", _) => names.instance(names.value(node)),
        _ => names.either(names.all_typed(node.parts())),
    })
}

/// The `b` of `$a->b`, `A::b` or `A::$b`, whether it is called or not.
fn member(access: Node, names: &Names) -> Option<Id> {
    let name = match access.kind() {
        "class_constant_access_expression" => access.parts().last()?,
        "scoped_property_access_expression" => access.field("name")?.first_part()?,
        _ => access.field("name")?,
    };
    (name.kind() == "name").then(|| names.member(names.value(access.first_part()), name))
}

fn bare(name: Node, names: &Names) -> Span {
    name.span().trimmed(names.file, &['&', '$', '\\'])
}
