//! What the names in a C# file mean.

use proagent_language::{
    Expression, Id, LITERAL, Mark, NULL, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use super::last_name;
use crate::scopes::{after, position_in_list, rest_of_scope, scope, type_parameter};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Package,
    has_implicit_receiver: true,
    has_implicit_interfaces: false,
};

const BLOCKS: [&str; 10] = [
    "block",
    "arrow_expression_clause",
    "catch_clause",
    "compilation_unit",
    "for_statement",
    "lambda_expression",
    "query_expression",
    "switch_expression_arm",
    "switch_body",
    "using_statement",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    let rest = || rest_of_scope(place, &BLOCKS);
    match place.kind {
        "member_access_expression" => _ = names.value(node),
        "qualified_name" => {
            let parent = place.parent()?.kind;
            if !matches!(parent, "qualified_name" | "using_directive")
                && !parent.ends_with("namespace_declaration")
            {
                names.value(node);
            }
        }
        // The `.b` of `a?.b`.
        "member_binding_expression" => {
            let accesses =
                place.ancestors().filter(|it| it.kind == "conditional_access_expression");
            let mut receivers = accesses.filter_map(|it| it.node.field("condition"));
            let receiver = receivers.find(|it| it.end_byte() <= node.start_byte());
            names.member(names.value(receiver), last_name(node)?);
        }
        "argument" => _ = names.member(LITERAL, node.field("name")?),
        "initializer_expression" => {
            let of = initialised(place.parent()?, names).unwrap_or(UNKNOWN);
            let keys = node.parts().filter(|it| it.kind() == "assignment_expression");
            for key in keys.filter_map(|it| it.field("left")).filter(|it| it.kind() == "identifier")
            {
                names.member(of, key);
            }
        }
        "with_initializer" => {
            names.member(names.value(place.parent()?.node.first_part()), node.first_part()?);
        }
        "subpattern" if node.child_of_kind(":").is_some() => {
            let of = names.typed(place.parent()?.parent()?.node.field("type"));
            names.member(of, node.first_part().filter(|it| it.kind() == "identifier")?);
        }
        "file_scoped_namespace_declaration" => names.set_package(node.field("name")?),
        // The definition has only the last name.
        "namespace_declaration" if place.parent()?.kind == "compilation_unit" => {
            names.set_package(node.field("name")?.field("qualifier")?);
        }
        "using_directive" => using(node, scope(place, &["declaration_list"]), names)?,
        "base_list" => {
            let bases = node.parts().filter(|it| it.kind() != "argument_list");
            names.add_bases(place.parent()?.node.field("name")?, names.all_typed(bases));
        }
        "type_parameter" => {
            let (name, owner) = (node.field("name")?, place.parent()?.parent()?.node);
            let mut clauses = owner.children_of_kind("type_parameter_constraints_clause");
            clauses
                .retain(|it| it.first_part().is_some_and(|it| names.text(it) == names.text(name)));
            let bounds =
                clauses.into_iter().flat_map(Node::parts).filter_map(|it| it.field("type"));
            type_parameter(name, names.all_typed(bounds), owner, names);
        }
        "method_declaration"
        | "local_function_statement"
        | "constructor_declaration"
        | "delegate_declaration" => {
            // An extension method is called without its first argument.
            let is_receiver = |it: &Node| names.text(*it).starts_with("this ");
            if node.parts_of("parameters").any(|it| is_receiver(&it)) {
                names.mark(node.field("name")?, Mark::Extends);
            }
            let parameters = node
                .parts_of("parameters")
                .filter(|it| it.kind() != "identifier" && !is_receiver(it));
            let result = names.typed(node.field("returns").or_else(|| node.field("type")));
            names.define(node.field("name")?, names.function(names.all_typed(parameters), result));
        }
        "property_declaration" | "event_declaration" => {
            names.define(node.field("name")?, names.typed(node.field("type")));
        }
        "enum_member_declaration" => {
            names.define(node.field("name")?, names.instance(names.own_type(node)));
        }
        "parameter" | "implicit_parameter" => {
            let function =
                place.with_wrappers(&["parameter_list", "bracketed_parameter_list"]).parent()?;
            let value = declared(node, names).or_else(|| passed(place, function, names));
            let name = node.field("name").unwrap_or(node);
            names.bind(name, after(node, function.node), value.unwrap_or(UNKNOWN));
        }
        // The grammar gives `params A[] a` no node of its own.
        "parameter_list" => {
            let within = after(node, place.parent()?.node);
            names.bind(node.field("name")?, within, names.typed(node.field("type")));
        }
        "variable_declarator" => {
            let initial =
                || names.value(node.all_children().last().filter(|_| node.child_count() > 1));
            let value = declared(place.parent()?.node, names).unwrap_or_else(initial);
            names.bind(node.field("name")?, rest(), value);
        }
        "foreach_statement" => {
            let item = || names.element(names.value(node.field("right")));
            let name = node.field("left").filter(|it| it.kind() == "identifier")?;
            names.bind(name, node.field("body")?, declared(node, names).unwrap_or_else(item));
        }
        "from_clause" | "join_clause" => {
            let item = || names.element(names.value(node.parts().nth(1)));
            names.bind(node.field("name")?, rest(), declared(node, names).unwrap_or_else(item));
        }
        "let_clause" => names.bind(node.field("name")?, rest(), names.value(node.parts().last())),
        "catch_declaration"
        | "declaration_expression"
        | "declaration_pattern"
        | "var_pattern"
        | "recursive_pattern"
        | "parenthesized_variable_designation"
        | "join_into_clause" => {
            for name in node.fields("name") {
                names.bind(name, rest(), declared(node, names).unwrap_or(UNKNOWN));
            }
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" => names.name(node),
        "this" => names.own(node),
        "base" => names.base(node),
        "member_access_expression" => names.member(of("expression"), last_name(node)?),
        "qualified_name" => names.member(of("qualifier"), last_name(node)?),
        "member_binding_expression" => names.member(UNKNOWN, last_name(node)?),
        "alias_qualified_name" => of("name"),
        "invocation_expression" => call(node, names)?,
        "object_creation_expression"
        | "array_creation_expression"
        | "cast_expression"
        | "default_expression" => names.typed(node.field("type")),
        "as_expression" => names.typed(node.field("right")),
        "typeof_expression" => of("type"),
        "element_access_expression" => names.element(of("expression")),
        "await_expression" => names.unwrapped(names.value(node.first_part())),
        "generic_name"
        | "parenthesized_expression"
        | "postfix_unary_expression"
        | "with_expression" => names.value(node.first_part()),
        "argument" | "conditional_access_expression" | "switch_expression_arm" => {
            names.value(node.all_children().last())
        }
        "switch_expression" => names.either(names.values(node.parts().skip(1).take(8))),
        "conditional_expression" => names.either([of("consequence"), of("alternative")]),
        "binary_expression" if node.child_of_kind("??").is_some() => {
            names.either([of("left"), of("right")])
        }
        "assignment_expression" => of("left"),
        "tuple_expression" => names.add(Expression::Tuple(names.values(node.parts()))),
        "implicit_array_creation_expression" => names.list_of(node.first_part()?.parts()),
        "lambda_expression" => names.function(Vec::new(), of("body")),
        "null_literal" | "throw_expression" => NULL,
        "predefined_type" | "interpolated_string_expression" => LITERAL,
        kind if kind.ends_with("_literal") => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    let inner = || names.typed(node.field("type"));
    Some(match node.kind() {
        "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name" => {
            names.generic(names.value(node), type_arguments(node))
        }
        "nullable_type"
        | "pointer_type"
        | "ref_type"
        | "scoped_type"
        | "tuple_element"
        | "parameter"
        | "primary_constructor_base_type" => inner(),
        "array_type" => names.list(inner()),
        "tuple_type" => names.add(Expression::Tuple(names.all_typed(node.parts()))),
        "predefined_type" if names.text(node) != "object" => LITERAL,
        _ => return None,
    })
}

/// The `C` and `D` of `a.B<C, D>`.
fn type_arguments(name: Node) -> impl Iterator<Item = Node> {
    let list = name.field("name").unwrap_or(name).child_of_kind("type_argument_list");
    list.into_iter().flat_map(Node::parts)
}

/// Containers and mocking libraries give a value of the type in `GetService<A>()`.
fn call(call: Node, names: &Names) -> Option<Id> {
    let callee = call.field("function")?;
    let given = || names.typed(type_arguments(callee).next());
    let name = last_name(callee).filter(|_| type_arguments(callee).next().is_some());
    Some(match name.map(|name| names.text(name)) {
        Some("GetService" | "GetRequiredService" | "Resolve" | "For" | "Of") => given(),
        Some("Cast" | "OfType") => names.list(given()),
        _ => names.call(names.value(callee), call.parts_of("arguments")),
    })
}

/// A value of the type in a declaration, unless that is `var` or is left out.
fn declared(declaration: Node, names: &Names) -> Option<Id> {
    declaration.field("type").filter(|&it| names.text(it) != "var").map(|it| names.typed(it))
}

/// The object that an initialiser in `creation` fills in.
fn initialised(creation: Place, names: &Names) -> Option<Id> {
    if creation.kind != "implicit_object_creation_expression" {
        return Some(names.typed(creation.node.field("type")));
    }
    let holder = creation.with_wrappers(&["variable_declarator"]).parent()?;
    declared(holder.node, names)
}

/// What a parameter without a type gets, in a lambda that is an argument.
fn passed(parameter: Place, lambda: Place, names: &Names) -> Option<Id> {
    let argument = lambda.parent_of_kind(&["argument"])?;
    let callee = names.value(argument.parent()?.parent()?.node.field("function"));
    let position = if parameter.kind == "parameter" { position_in_list(parameter)? } else { 0 };
    Some(names.callback_parameter(callee, position_in_list(argument)?, position))
}

fn using(directive: Node, within: Span, names: &Names) -> Option<()> {
    let path = directive.parts().last()?;
    let as_type = || match path.field("qualifier") {
        Some(namespace) => Some(names.member(names.module(namespace), last_name(path)?)),
        None => Some(names.value(path)),
    };
    match directive.field("name") {
        Some(alias) => names.bind(alias, within, as_type()?),
        None if directive.child_of_kind("static").is_some() => names.open(as_type()?, within),
        None => names.open(names.module(path), within),
    }
    Some(())
}
