//! The values of expressions and of types.

use proagent_language::{Expression, Id, LITERAL, NULL, Names, Node, NodeExt, Span, UNKNOWN};

use super::{FUNCTIONS, jsdoc};
use crate::common::unquoted;
use crate::javascript::imports::source;

pub fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" | "type_identifier" | "shorthand_property_identifier" => names.name(node),
        "this" => names.own(node),
        "object" => {
            let own = names.record(node.parts().filter_map(|entry| field(entry, names)));
            let spread = node.children_of_kind("spread_element").into_iter().take(4);
            names.either(spread.map(|it| names.value(it.first_part())).chain([own]))
        }
        "super" => names.base(node),
        "member_expression" | "nested_identifier" => {
            names.member(of("object"), node.field("property")?.span().trimmed(names.file, &['#']))
        }
        "nested_type_identifier" => names.member(of("module"), node.field("name")?),
        "subscript_expression" => names.element(of("object")),
        "call_expression" => call(node, names)?,
        "new_expression" => names.generic(of("constructor"), node.parts_of("type_arguments")),
        "await_expression" => {
            let promise = names.value(node.first_part());
            let is_module = matches!(names.expression(promise), Expression::Module(_));
            if is_module { promise } else { names.unwrapped(promise) }
        }
        "as_expression" => match node.parts().nth(1) {
            Some(declared) => names.typed(declared),
            None => names.value(node.first_part()),
        },
        "type_assertion" => names.typed(node.first_part()?.first_part()),
        "parenthesized_expression" if let Some(cast) = jsdoc::cast(node, names) => cast,
        "parenthesized_expression"
        | "non_null_expression"
        | "satisfies_expression"
        | "instantiation_expression" => names.value(node.first_part()),
        "sequence_expression" => names.value(node.parts().last()),
        "assignment_expression" | "augmented_assignment_expression" => of("right"),
        "ternary_expression" => names.either([of("consequence"), of("alternative")]),
        "binary_expression" => match node.field("operator")?.kind() {
            "||" | "??" => names.either([of("left"), of("right")]),
            "&&" => of("right"),
            _ => LITERAL,
        },
        "array" => names.list_of(node.parts()),
        "spread_element" => names.element(names.value(node.first_part())),
        "class" => names.name(node.field("name")?),
        "null" | "undefined" => NULL,
        "string"
        | "template_string"
        | "number"
        | "true"
        | "false"
        | "regex"
        | "unary_expression"
        | "update_expression"
        | "jsx_element"
        | "jsx_self_closing_element" => LITERAL,
        kind if FUNCTIONS.contains(&kind) || kind == "function_signature" => signature(node, names),
        _ => return None,
    })
}

fn call(call: Node, names: &Names) -> Option<Id> {
    let callee = call.field("function")?;
    if matches!(names.text(callee), "require" | "import") {
        return Some(names.module(unquoted(source(call)?, names.file)));
    }
    if callee.field("property").is_some_and(|it| names.text(it) == "bind") {
        return Some(names.value(callee.field("object")));
    }
    if names.text(callee) == "Promise.all" {
        return all_awaited(
            names.value(callee.field("object")),
            call.parts_of("arguments").next()?,
            names,
        );
    }
    let function = names.specialised(names.value(callee), call.parts_of("type_arguments"));
    Some(names.call(function, call.parts_of("arguments")))
}

/// What `Promise.all(given)` returns.
fn all_awaited(promise: Id, given: Node, names: &Names) -> Option<Id> {
    let results = match given.kind() {
        "array" if given.child_of_kind("spread_element").is_none() => {
            let each = given.parts().map(|it| names.unwrapped(names.value(it)));
            names.add(Expression::Tuple(each.collect()))
        }
        _ => names.list(names.unwrapped(names.element(names.value(given)))),
    };
    Some(names.add(Expression::Instance { of: promise, arguments: vec![results] }))
}

/// The name and the value of one entry of an object.
fn field(entry: Node, names: &Names) -> Option<(Span, Id)> {
    let (name, value) = match entry.kind() {
        "shorthand_property_identifier" => (entry, names.value(entry)),
        "pair" => (entry.field("key")?, names.value(entry.field("value"))),
        // A method is a definition, which has its own value.
        _ => (entry.field("name")?, UNKNOWN),
    };
    (name.kind() != "computed_property_name").then(|| (unquoted(name, names.file), value))
}

pub fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "type_identifier" | "nested_type_identifier" | "identifier" | "member_expression" => {
            names.instance(names.value(node))
        }
        "generic_type" => {
            let (name, mut arguments) = (node.field("name")?, node.parts_of("type_arguments"));
            match names.text(name) {
                "Readonly" | "Partial" | "Required" | "NonNullable" | "Pick" | "Omit" => {
                    names.typed(arguments.next())
                }
                "Awaited" => names.unwrapped(names.typed(arguments.next())),
                "ReturnType" | "InstanceType" => names.call(names.typed(arguments.next()), []),
                _ => names.generic(names.value(name), arguments),
            }
        }
        "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type"
        | "constraint" | "default_type" => names.typed(node.first_part()),
        "required_parameter" | "optional_parameter" => names.typed(node.field("type")),
        "union_type" | "intersection_type" => names.either(names.all_typed(node.parts())),
        "array_type" => names.list(names.typed(node.first_part())),
        "tuple_type" => names.add(Expression::Tuple(names.all_typed(node.parts()))),
        "object_type" if let Some(signatures) = call_signatures(node, names) => signatures,
        "object_type" => match node.child_of_kind("index_signature") {
            Some(index) => names.map(LITERAL, names.typed(index.field("type"))),
            None => names.record(node.parts().filter_map(|member| {
                let value = match member.kind() {
                    "method_signature" => signature(member, names),
                    _ => names.typed(member.field("type")),
                };
                Some((member.field("name")?.span(), value))
            })),
        },
        "lookup_type" => match (names.typed(node.first_part()), node.parts().last()?) {
            (of, key) if names.text(key).starts_with(['"', '\'']) => {
                names.member(of, unquoted(key, names.file))
            }
            (of, _) => names.element(of),
        },
        "function_type" | "constructor_type" => signature(node, names),
        "type_query" => names.value(node.first_part()),
        "this_type" => names.own(node),
        "predefined_type" | "literal_type" => match names.text(node) {
            "any" | "unknown" | "object" => return None,
            "void" | "never" | "null" | "undefined" => NULL,
            _ => LITERAL,
        },
        "template_literal_type" | "index_type_query" | "type_predicate_annotation" => LITERAL,
        "conditional_type" => names.either(
            [node.field("consequence"), node.field("alternative")].map(|it| names.typed(it)),
        ),
        _ => return None,
    })
}

/// The ways in which a value of an interface or an object type can be called or constructed, if any.
pub fn call_signatures(body: Node, names: &Names) -> Option<Id> {
    let all =
        body.parts().filter(|it| matches!(it.kind(), "call_signature" | "construct_signature"));
    Some(names.either(all.map(|it| signature(it, names)))).filter(|&it| it != NULL)
}

pub fn signature(function: Node, names: &Names) -> Id {
    let is_this = |it: &Node| it.field("pattern").is_some_and(|it| it.kind() == "this");
    let parameters = function.parts_of("parameters").filter(|it| !is_this(it));
    let parameters = parameters.chain(function.field("parameter"));
    let declared = |(at, it)| parameter_type(it, at, function, names).unwrap_or(UNKNOWN);
    names.function(parameters.enumerate().map(declared).collect(), result(function, names))
}

/// The type that a variable or a field is given, in the code or in its comment.
pub fn declared_type(declaration: Node, names: &Names) -> Option<Id> {
    let written = declaration.field("type").map(|it| names.typed(it));
    written.or_else(|| jsdoc::type_of(declaration, names))
}

/// The same for the parameter at `position` of a function.
pub fn parameter_type(
    parameter: Node,
    position: usize,
    function: Node,
    names: &Names,
) -> Option<Id> {
    let written = parameter.field("type").map(|it| names.typed(it));
    written.or_else(|| jsdoc::parameter(parameter, position, function, names))
}

pub fn result(function: Node, names: &Names) -> Id {
    match (function.field("return_type").or_else(|| function.field("type")), function.field("body"))
    {
        (Some(declared), _) => {
            guard(function, declared, names).unwrap_or_else(|| names.typed(declared))
        }
        _ if let Some(documented) = jsdoc::result(function, names) => documented,
        (None, Some(body)) if body.kind() != "statement_block" => names.value(body),
        (None, _) => names.returned(function),
    }
}

/// The result `a is B`, if `a` is the function's first parameter.
fn guard(function: Node, declared: Node, names: &Names) -> Option<Id> {
    let predicate =
        Some(declared).filter(|it| it.kind() == "type_predicate_annotation")?.first_part()?;
    let first = function.parts_of("parameters").next()?.field("pattern")?;
    let is_of_first = names.text(first) == names.text(predicate.field("name")?);
    is_of_first.then(|| names.add(Expression::Guard(names.typed(predicate.field("type")))))
}
