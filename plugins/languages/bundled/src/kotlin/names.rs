//! What the names in a Kotlin file mean.

use proagent_language::{
    FILE, Id, LITERAL, Mark, NULL, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use super::operand;
use crate::common::unquoted;
use crate::scopes::{after, imported, position_in_list, rest_of_scope};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Package,
    has_implicit_receiver: true,
    has_implicit_interfaces: false,
};

/// The functions that give their lambda the value that they are called on: as `it`, and as `this`.
const GIVE_IT: [&str; 5] = ["also", "let", "takeIf", "takeUnless", "use"];
const GIVE_THIS: [&str; 3] = ["apply", "run", "with"];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "navigation_expression" | "callable_reference" | "directly_assignable_expression" => {
            names.value(node);
        }
        "user_type" if node.named_child_count() > 1 => _ = names.value(node),
        "value_argument" if node.child_of_kind("=").is_some() => {
            // The named arguments of a class are mostly its properties.
            let call = place.enclosing(&["call_expression", "constructor_invocation"]);
            let class = call.and_then(|it| it.node.first_part());
            let class = class.filter(|&it| {
                names.text(it).starts_with(char::is_uppercase) && it.named_child_count() == 0
            });
            let of = class.map_or(LITERAL, |class| names.instance(names.value(class)));
            names.member(of, node.child_of_kind("simple_identifier")?);
        }
        "infix_expression" => _ = names.value(node),
        "package_header" => names.set_package(node.child_of_kind("identifier")?),
        "import_header" => {
            let pieces: Vec<_> = node.child_of_kind("identifier")?.parts().collect();
            let alias = node.child_of_kind("import_alias").and_then(Node::first_part);
            match node.child_of_kind("wildcard_import") {
                Some(_) => names.open(imported(&pieces, 0, names)?, FILE),
                None => names.bind(
                    alias.or(pieces.last().copied())?,
                    FILE,
                    imported(&pieces, 1, names)?,
                ),
            }
        }
        "delegation_specifier" => {
            names.add_bases(name_of(place.parent()?.node, names)?, vec![names.typed(node)]);
        }
        "type_parameter" => {
            let (name, owner) =
                (node.child_of_kind("type_identifier")?, place.parent()?.parent()?.node);
            names.bind_type_parameter(name, owner, names.all_typed(type_in(node)));
            names.add_type_parameter(name_of(owner, names)?, name);
        }
        "class_modifier" if names.text(node) == "data" => {
            names.mark(name_of(place.parent()?.parent()?.node, names)?, Mark::Positional);
        }
        "type_alias" => names.define(name_of(node, names)?, names.typed(type_in(node))),
        "enum_entry" => names.define(name_of(node, names)?, names.instance(names.own_type(node))),
        "function_declaration" => {
            let name = name_of(node, names)?;
            names.define(name, names.value(node));
            let object = place.parent()?.parent_of_kind(&["object_literal"])?.node;
            names.add_bases(name, names.all_typed(object.children_of_kind("delegation_specifier")));
        }
        "secondary_constructor" => {
            names.define(node.child_of_kind("constructor")?, names.value(node))
        }
        "parameter" | "class_parameter" => {
            let within = after(node, place.parent()?.parent()?.node);
            let modifiers =
                place.earlier_siblings().next().filter(|it| it.kind() == "parameter_modifiers");
            let is_list = modifiers.is_some_and(|it| names.text(it).contains("vararg"));
            let value = names.typed(node);
            names.bind(
                name_of(node, names)?,
                within,
                if is_list { names.list(value) } else { value },
            );
        }
        "catch_block" | "parameter_with_optional_type" => {
            let within = if place.kind == "catch_block" { node } else { place.parent()?.node };
            names.bind(name_of(node, names)?, within, names.typed(type_in(node)));
        }
        "property_declaration" => {
            let getter =
                node.child_of_kind("getter").and_then(|it| it.child_of_kind("function_body"));
            let value = following(node, "=").or(node.child_of_kind("property_delegate")).or(getter);
            bind(node, rest_of_scope(place, &["statements"]), names.value(value), names);
        }
        "when_subject" => {
            bind(node, after(node, place.parent()?.node), names.value(following(node, "=")), names);
        }
        "for_statement" => {
            let items = following(node, "in")?;
            bind(node, after(items, node), names.element(names.value(items)), names);
        }
        "lambda_parameters" => {
            let lambda = place.parent()?;
            for (position, parameter) in node.parts().enumerate() {
                let value = passed(lambda, position, names).unwrap_or(UNKNOWN);
                bind_one(parameter, lambda.node.span(), value, names);
            }
        }
        "simple_identifier" | "interpolated_identifier" if names.text(node) == "it" => {
            let mut lambdas = place.ancestors().filter(|it| it.kind == "lambda_literal");
            let lambda = lambdas.find(|it| takes_it(*it, names))?;
            if names.scope_of(node).is_none_or(|scope| scope.start < lambda.node.start_byte()) {
                names.bind(node, lambda.node, passed(lambda, 0, names).unwrap_or(UNKNOWN));
            }
        }
        // A lambda that names no parameter may have a receiver, as in `cart.apply { add() }`.
        "lambda_literal" if node.child_of_kind("lambda_parameters").is_none() => {
            names.open(passed(place, 0, names)?, node);
        }
        "if_expression" => {
            let check = node.field("condition").filter(|it| it.child_of_kind("is").is_some())?;
            narrow(check.first_part()?, type_in(check)?, node.field("consequence")?, names);
        }
        "type_test" if node.child_of_kind("is").is_some() => {
            let entry =
                place.parent()?.parent().filter(|it| it.node.child_of_kind(",").is_none())?;
            let subject = entry.parent()?.node.child_of_kind("when_subject")?.first_part()?;
            narrow(subject, type_in(node)?, entry.node, names);
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "simple_identifier" if names.text(node) == "this" => names.own(node),
        "simple_identifier" | "type_identifier" => names.name(unquoted(node, names.file)),
        "this_expression" => match node.first_part() {
            Some(label) if names.text(label).starts_with(char::is_uppercase) => {
                names.instance(names.value(label))
            }
            Some(_) => return None,
            None => names.own(node),
        },
        "super_expression" => names.base(node),
        "callable_reference" if names.text(node).starts_with("::") => {
            names.value(node.first_part())
        }
        "navigation_expression"
        | "directly_assignable_expression"
        | "indexing_expression"
        | "user_type"
        | "callable_reference" => {
            let first = names.value(operand(node.first_part()?));
            node.parts().skip(1).fold(first, |of, suffix| suffixed(of, suffix, names))
        }
        "call_expression" => call(node, names)?,
        "infix_expression" => {
            let callee = names.member(names.value(node.first_part()), node.parts().nth(1)?);
            names.call(callee, node.parts().last())
        }
        "as_expression" => names.typed(type_in(node)),
        "parenthesized_expression"
        | "postfix_expression"
        | "spread_expression"
        | "control_structure_body"
        | "function_body"
        | "annotated_lambda" => names.value(node.parts().last()),
        "statements" | "value_argument" | "when_entry" => names.value(node.parts().last()),
        "elvis_expression" => names.either(names.values(node.parts())),
        "if_expression" => names.either(names.values(node.parts().skip(1))),
        "when_expression" => {
            names.either(names.values(node.children_of_kind("when_entry").into_iter().take(8)))
        }
        "try_expression" => names.value(node.first_part()),
        "object_literal" => names.typed(node.child_of_kind("delegation_specifier")),
        "property_delegate" => {
            let call = node.first_part().filter(|&it| names.text(it).starts_with("lazy"))?;
            names.value(arguments(call).last()?.first_part()?.child_of_kind("statements"))
        }
        "lambda_literal" => {
            names.function(Vec::new(), names.value(node.child_of_kind("statements")))
        }
        "function_declaration" | "anonymous_function" | "secondary_constructor" => {
            let parameters =
                node.child_of_kind("function_value_parameters")?.children_of_kind("parameter");
            let body =
                node.child_of_kind("function_body").filter(|&it| names.text(it).starts_with('='));
            names.function(names.all_typed(parameters), names.typed_or_value(type_in(node), body))
        }
        "null_literal" | "jump_expression" => NULL,
        kind if kind.ends_with("_literal") => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "user_type" => {
            let arguments = node.child_of_kind("type_arguments").into_iter().flat_map(Node::parts);
            names.generic(names.value(node), arguments)
        }
        // The receiver of `A.() -> B` counts as its first parameter.
        "function_type" => {
            let parameters = node.child_of_kind("function_type_parameters")?.parts();
            let parameters = names.all_typed(node.field("receiver").into_iter().chain(parameters));
            names.function(parameters, names.typed(node.parts().last()))
        }
        "delegation_specifier" => names.typed(node.first_part()),
        _ => names.typed(type_in(node)?),
    })
}

/// The type among a node's children.
fn type_in(node: Node) -> Option<Node> {
    node.parts().find(|it| it.kind().ends_with("_type") && it.kind() != "receiver_type")
}

fn name_of(declaration: Node, names: &Names) -> Option<Span> {
    let name = declaration.parts().find(|it| it.kind().ends_with("_identifier"))?;
    Some(unquoted(name, names.file))
}

/// The child after a keyword or a sign.
fn following<'a>(node: Node<'a>, word: &str) -> Option<Node<'a>> {
    node.all_children().skip_while(|it| it.kind() != word).skip(1).find(|it| !it.is_extra())
}

fn suffixed(of: Id, suffix: Node, names: &Names) -> Id {
    match suffix.kind() {
        "simple_identifier" | "type_identifier" => names.member(of, unquoted(suffix, names.file)),
        // `A::class` has no name, and stands for `A`.
        "navigation_suffix" => name_of(suffix, names).map_or(of, |name| names.member(of, name)),
        "indexing_suffix" => names.element(of),
        "call_suffix" => names.call(of, []),
        _ => of,
    }
}

/// What a call calls. The grammar may read `f(a) { }` as a call of `f(a)`.
fn callee(call: Node) -> Option<Node> {
    let first = operand(call.first_part()?)?;
    if first.kind() == "call_expression" { operand(first.first_part()?) } else { Some(first) }
}

/// The arguments of a call, with the lambda after its parentheses.
fn arguments(call: Node) -> Vec<Node> {
    let inner = call.first_part().filter(|it| it.kind() == "call_expression");
    let suffixes = inner.into_iter().chain([call]).filter_map(|it| it.child_of_kind("call_suffix"));
    let in_part = |part| match Node::kind(&part) {
        "value_arguments" => part.parts().collect(),
        "annotated_lambda" => vec![part],
        _ => Vec::new(),
    };
    suffixes.flat_map(Node::parts).flat_map(in_part).collect()
}

/// The name of what a call calls, and what it is called on.
fn method<'a, 'b>(call: Node<'a>, names: &Names<'b>) -> Option<(&'b str, Option<Node<'a>>)> {
    let callee = callee(call)?;
    Some(match callee.child_of_kind("navigation_suffix") {
        Some(suffix) => {
            (names.text(name_of(suffix, names)?), callee.first_part().and_then(operand))
        }
        None => (names.text(callee), None),
    })
}

fn call(call: Node, names: &Names) -> Option<Id> {
    let (callee, arguments) = (names.value(callee(call)), arguments(call));
    let type_argument =
        || call.child_of_kind("call_suffix")?.child_of_kind("type_arguments")?.first_part();
    Some(match method(call, names) {
        Some(("also" | "apply" | "takeIf" | "takeUnless", Some(receiver))) => names.value(receiver),
        Some(("let" | "run" | "use" | "with", _)) => {
            names.call(names.value(*arguments.last()?), [])
        }
        Some(("mock" | "mockk" | "spyk", None)) if type_argument().is_some() => {
            names.typed(type_argument())
        }
        Some(("listOf" | "mutableListOf" | "mutableSetOf" | "ArrayList", None))
            if type_argument().is_some() =>
        {
            names.list(names.typed(type_argument()))
        }
        _ => names.call(callee, arguments),
    })
}

/// The call that a lambda is an argument of, and its position there.
fn call_around(lambda: Place) -> Option<(Node, usize)> {
    let argument = lambda.parent_of_kind(&["annotated_lambda", "value_argument"])?;
    let call = argument.enclosing(&["call_suffix"])?.parent()?.node;
    match argument.kind {
        "value_argument" => Some((call, position_in_list(argument)?)),
        _ => Some((call, arguments(call).len().checked_sub(1)?)),
    }
}

/// What a lambda is given at a position.
fn passed(lambda: Place, position: usize, names: &Names) -> Option<Id> {
    let (call, argument) = call_around(lambda)?;
    Some(match method(call, names) {
        Some(("with", None)) => names.value(*arguments(call).first()?),
        Some((name, receiver)) if GIVE_IT.contains(&name) || GIVE_THIS.contains(&name) => {
            names.value(receiver?)
        }
        _ => names.callback_parameter(names.value(callee(call)), argument, position),
    })
}

/// Whether `it` in a lambda may be that lambda's own, and not that of one around it.
fn takes_it(lambda: Place, names: &Names) -> bool {
    let name = call_around(lambda).and_then(|(call, _)| method(call, names));
    lambda.node.child_of_kind("lambda_parameters").is_none()
        && !name.is_some_and(|(name, _)| GIVE_THIS.contains(&name))
}

/// Binds the variable or the variables that a statement declares.
fn bind(statement: Node, within: Span, value: Id, names: &Names) -> Option<()> {
    bind_one(
        statement.parts().find(|it| it.kind().ends_with("variable_declaration"))?,
        within,
        value,
        names,
    )
}

fn bind_one(declaration: Node, within: Span, value: Id, names: &Names) -> Option<()> {
    if declaration.kind() == "multi_variable_declaration" {
        for (position, part) in declaration.parts().enumerate() {
            bind_one(part, within, names.nth(value, position), names);
        }
        return Some(());
    }
    let value = type_in(declaration).map_or(value, |declared| names.typed(declared));
    names.bind(name_of(declaration, names)?, within, value);
    Some(())
}

/// Where `a is B` holds, the variable `a` is a `B`.
fn narrow(name: Node, class: Node, branch: Node, names: &Names) -> Option<()> {
    names.scope_of(name).filter(|scope| scope.end != FILE.end)?;
    names.bind(name, after(class, branch), names.typed(class));
    Some(())
}
