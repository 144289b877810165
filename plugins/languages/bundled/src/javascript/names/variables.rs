//! Variables, parameters and assignments.

use proagent_language::{FILE, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Span, UNKNOWN};

use super::FUNCTIONS;
use super::expected::passed;
use crate::javascript::definitions::bare_name;
use crate::javascript::nodes::last_name;
use crate::scopes::{after, rest_of_scope, scope};

const BLOCKS: [&str; 3] = ["statement_block", "for_statement", "switch_body"];

const EXITS: [&str; 4] =
    ["break_statement", "continue_statement", "return_statement", "throw_statement"];

pub fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "variable_declarator" => declarator(place, names)?,
        "formal_parameters" => {
            for (position, declaration) in node.parts().enumerate() {
                parameter(declaration, position, place.parent()?, names);
            }
        }
        "arrow_function" => parameter(node.field("parameter")?, 0, place, names)?,
        "for_in_statement" => {
            node.field("kind")?;
            let item = match node.field("operator")?.kind() {
                "of" => names.element(names.value(node.field("right"))),
                _ => LITERAL,
            };
            bind(node.field("left")?, node.field("body")?.span(), item, names);
        }
        "catch_clause" => bind(node.field("parameter")?, node.span(), UNKNOWN, names)?,
        "if_statement" => {
            let (condition, branch) =
                (node.field("condition")?.first_part()?, node.field("consequence")?);
            narrow(condition, branch, names);
            narrow_after_exit(condition, branch, rest_of_scope(place, &BLOCKS), names);
        }
        "ternary_expression" => {
            narrow(node.field("condition")?, node.field("consequence")?, names);
        }
        _ => {}
    }
    Some(())
}

/// A variable is seen in all of its block, since a function there may use it before it is set.
fn declarator(place: Place, names: &Names) -> Option<()> {
    let is_var = place.parent()?.kind == "variable_declaration";
    let within = scope(place, if is_var { &FUNCTIONS } else { &BLOCKS });
    let (target, declared) = (place.node.field("name")?, place.node.field("type"));
    let value = match (declared, place.node.field("value")) {
        (None, None) => NULL,
        (declared, value) => names.typed_or_value(declared, value),
    };
    each_name(target, value, names, &|name, value| {
        if declared.is_some() {
            names.bind_declared(name, within, value);
        } else if is_var && names.scope_of(name).is_some_and(|it| it.end == within.end) {
            names.bind(name, after(place.node, within), value);
        } else {
            names.bind(name, within, value);
        }
    })
}

fn parameter(declaration: Node, position: usize, function: Place, names: &Names) -> Option<()> {
    let target = declaration.field("pattern").unwrap_or(declaration);
    let Some(declared) = declaration.field("type") else {
        let default = declaration.field("value").map(|it| names.value(it));
        let value = names.either(passed(function, position, names).into_iter().chain(default));
        return bind(
            target,
            function.node.span(),
            if value == NULL { UNKNOWN } else { value },
            names,
        );
    };
    // The type of `...rest` is already a list.
    let target = if target.kind() == "rest_pattern" { target.first_part()? } else { target };
    each_name(target, names.typed(declared), names, &|name, value| {
        names.bind_declared(name, after(declaration, function.node), value);
    })
}

pub fn assignment(place: Place, names: &Names) -> Option<()> {
    let (left, right) = (place.node.field("left")?, place.node.field("right")?);
    if FUNCTIONS.contains(&right.kind()) {
        names.define(bare_name(left, names.file), names.value(right));
    }
    let declared_in = names.scope_of(left).filter(|_| left.kind() == "identifier")?;
    // A variable of the file is a definition, which a new binding would hide.
    let within = (declared_in.end != FILE.end).then(|| {
        after(place.node, Span::new(0, rest_of_scope(place, &FUNCTIONS).end.min(declared_in.end)))
    });
    names.assign(left, within, names.value(right));
    Some(())
}

/// `this.a = b`.
pub fn assigned_member(place: Place, names: &Names) -> Option<()> {
    let left = Some(place).filter(|it| it.kind == "assignment_expression")?.node.field("left")?;
    left.field("object").filter(|it| it.kind() == "this")?;
    let value = Some(names.value(place.node.field("right"))).filter(|&it| it != NULL)?;
    names.bind_member(bare_name(left.field("property")?, names.file), value);
    Some(())
}

/// Where `a instanceof B` holds, the variable `a` is a `B`.
fn narrow(condition: Node, branch: Node, names: &Names) -> Option<()> {
    if condition.field("operator").is_none_or(|it| it.kind() != "&&") {
        return bind_instance(condition, after(condition, branch), names);
    }
    for side in [condition.field("left")?, condition.field("right")?] {
        names.nested(|| narrow(side, branch, names));
    }
    Some(())
}

/// After `if (!(a instanceof B)) return`, the variable `a` is a `B` in the `rest` of the block.
fn narrow_after_exit(condition: Node, branch: Node, rest: Span, names: &Names) -> Option<()> {
    condition.field("operator").filter(|it| it.kind() == "!")?;
    let last = if branch.kind() == "statement_block" { branch.parts().last()? } else { branch };
    EXITS.contains(&last.kind()).then_some(())?;
    let test = condition.field("argument")?;
    let test = if test.kind() == "parenthesized_expression" { test.first_part()? } else { test };
    bind_instance(test, rest, names)
}

/// Binds the `a` of `a instanceof B`, or of `isB(a)`.
fn bind_instance(test: Node, within: Span, names: &Names) -> Option<()> {
    let is_call = test.kind() == "call_expression";
    let only_argument =
        || test.field("arguments").filter(|it| it.named_child_count() == 1)?.first_part();
    let variable = if is_call { only_argument()? } else { test.field("left")? };
    names.scope_of(variable).filter(|scope| scope.end != FILE.end)?;
    let value = if is_call {
        let function = names.text(last_name(test.field("function")?)?);
        function.strip_prefix("is").filter(|rest| !rest.starts_with(char::is_lowercase))?;
        // The function may be no guard, so the variable keeps its type too.
        names.either([names.value(test), names.value(variable)])
    } else {
        test.field("operator").filter(|it| it.kind() == "instanceof")?;
        names.typed(test.field("right"))
    };
    names.bind(variable, within, value);
    Some(())
}

fn bind(target: Node, within: Span, value: Id, names: &Names) -> Option<()> {
    each_name(target, value, names, &|name, value| names.bind(name, within, value))
}

/// Shows each name in `{ a, b: [c] }` to `found`, with its part of `value`.
fn each_name(target: Node, value: Id, names: &Names, found: &dyn Fn(Node, Id)) -> Option<()> {
    let inner = |part, value| names.nested(|| each_name(part, value, names, found));
    match target.kind() {
        "identifier" => found(target, value),
        "shorthand_property_identifier_pattern" => found(target, names.member(value, target)),
        "pair_pattern" => {
            let key = target.field("key").filter(|it| it.kind() == "property_identifier");
            inner(target.field("value")?, key.map_or(UNKNOWN, |key| names.member(value, key)));
        }
        "assignment_pattern" | "object_assignment_pattern" => inner(target.field("left")?, value)?,
        "rest_pattern" => inner(target.first_part()?, UNKNOWN)?,
        "object_pattern" => target.parts().for_each(|part| _ = inner(part, value)),
        "array_pattern" => {
            let mut position = 0;
            for part in target.all_children() {
                position += usize::from(part.kind() == ",");
                if part.is_named() {
                    inner(part, names.nth(value, position));
                }
            }
        }
        _ => {}
    }
    Some(())
}
