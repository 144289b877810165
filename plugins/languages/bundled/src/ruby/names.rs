//! What the names in a Ruby file mean. An instance variable's name has its `@`.

use proagent_language::{Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Sight, UNKNOWN};

use super::last_name;
use crate::scopes::{after, rest_of_scope};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed: |node, names| Some(names.instance(names.value(node))),
    sight: Sight::Project,
    has_implicit_receiver: true,
    has_implicit_interfaces: false,
};

const SCOPES: [&str; 7] =
    ["method", "singleton_method", "class", "module", "block", "do_block", "lambda"];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    let rest = || rest_of_scope(place, &SCOPES);
    match place.kind {
        "scope_resolution" => _ = names.value(node),
        "call" if node.field("receiver").is_some() => _ = callee(node, names),
        "call" if matches!(names.text(node.field("method")?), "include" | "extend" | "prepend") => {
            let class = place.parent()?.parent_of_kind(&["class", "module"])?.node;
            let bases = names.all_typed(node.parts_of("arguments"));
            names.add_bases(last_name(class.field("name")?), bases);
        }
        "class" => {
            let base = node.field("superclass")?.first_part()?;
            names.add_bases(last_name(node.field("name")?), vec![names.typed(base)]);
        }
        "method" | "singleton_method" => {
            let body = node.field("body");
            names.add_return(node, names.value(body));
            let parameters = node.parts_of("parameters").map(|_| UNKNOWN).collect();
            names.define(node.field("name")?, names.function(parameters, names.returned(node)));
        }
        "return" => {
            let method = place.enclosing(&["method", "singleton_method"])?.node;
            names.add_return(method, names.value(node.first_part()?.first_part()));
        }
        "method_parameters"
        | "block_parameters"
        | "lambda_parameters"
        | "destructured_parameter" => {
            let call = place
                .parent()?
                .parent_of_kind(&["call"])
                .filter(|_| place.kind == "block_parameters");
            let callee = call.and_then(|call| callee(call.node, names));
            for (position, parameter) in node.parts().enumerate() {
                let name = parameter.field("name").unwrap_or(parameter);
                let value = callee.map_or(UNKNOWN, |it| names.callback_parameter(it, 0, position));
                if name.kind() == "identifier" {
                    names.bind(name, rest(), value);
                }
            }
        }
        "assignment" | "operator_assignment" => {
            let (left, value) = (node.field("left")?, names.value(node.field("right")));
            match left.kind() {
                _ if node.field("operator").is_some_and(|it| it.kind() != "||=") => {}
                "identifier" => names.assign(left, Some(rest()), value),
                "constant" => names.define(left, value),
                "instance_variable" if value != NULL => names.bind_member(left, value),
                "left_assignment_list" => {
                    for name in left.children_of_kind("identifier") {
                        names.assign(name, Some(rest()), UNKNOWN);
                    }
                }
                _ => {}
            }
        }
        "exception_variable" => {
            let rescue = place.parent()?.node;
            let caught = names.either(names.all_typed(rescue.parts_of("exceptions")));
            names.bind(node.first_part()?, after(node, rescue), caught);
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "constant" => names.name(node),
        "identifier" if names.scope_of(node).is_some() => names.name(node),
        "identifier" => result(names.name(node), names),
        "instance_variable" => names.member(names.own(node), node),
        "self" => names.own(node),
        "scope_resolution" if node.field("scope").is_none() => of("name"),
        "scope_resolution" => names.member(of("scope"), node.field("name")?),
        "call" => match node.field("method").map(|it| names.text(it)) {
            Some("new") => names.typed(node.field("receiver")?),
            _ => result(
                callee(node, names)
                    .unwrap_or_else(|| names.name(node.field("method").unwrap_or(node))),
                names,
            ),
        },
        "element_reference" => names.element(of("object")),
        "body_statement" | "parenthesized_statements" => names.value(node.parts().last()),
        "assignment" | "operator_assignment" => of("right"),
        "conditional" => names.either([of("consequence"), of("alternative")]),
        "binary" if node.child_of_kind("||").is_some() => names.either([of("left"), of("right")]),
        "array" => names.list_of(node.parts()),
        "hash" => names.map(LITERAL, UNKNOWN),
        "nil" | "return" => NULL,
        "string" | "simple_symbol" | "integer" | "float" | "true" | "false" | "regex" => LITERAL,
        _ => return None,
    })
}

/// Libraries make many methods as the program runs, so one that is not found may return anything.
fn result(method: Id, names: &Names) -> Id {
    names.either([names.call(method, []), UNKNOWN])
}

/// The method of `a.b`.
fn callee(call: Node, names: &Names) -> Option<Id> {
    Some(names.member(names.value(call.field("receiver")?), call.field("method")?))
}
