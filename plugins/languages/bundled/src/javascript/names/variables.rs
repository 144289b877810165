//! Variables, parameters and assignments.

use proagent_language::{FILE, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Span, UNKNOWN};

use super::expected::passed;
use super::expressions::{declared_type, parameter_type};
use super::{FUNCTIONS, jsdoc};
use crate::javascript::definitions::bare_name;
use crate::narrowing::{narrow, narrow_by_call};
use crate::scopes::{after, rest_of_scope, scope};

const BLOCKS: [&str; 3] = ["statement_block", "for_statement", "switch_body"];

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
        "binary_expression" if node.field("operator")?.kind() == "instanceof" => {
            narrow(place, node.field("left")?, names, || names.typed(node.field("right")));
        }
        "call_expression" => narrow_by_call(place, names)?,
        _ => {}
    }
    Some(())
}

/// A variable is seen in all of its block, since a function there may use it before it is set.
fn declarator(place: Place, names: &Names) -> Option<()> {
    let is_var = place.parent()?.kind == "variable_declaration";
    let within = scope(place, if is_var { &FUNCTIONS } else { &BLOCKS });
    let target = place.node.field("name")?;
    let declared = declared_type(place.node, names);
    let value = declared.or_else(|| Some(names.value(place.node.field("value")?))).unwrap_or(NULL);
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
    let Some(declared) = parameter_type(declaration, position, function.node, names) else {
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
    each_name(target, declared, names, &|name, value| {
        names.bind_declared(name, after(declaration, function.node), value);
    })
}

pub fn assignment(place: Place, names: &Names) -> Option<()> {
    let (left, right) = (place.node.field("left")?, place.node.field("right")?);
    names.end_narrowing(left, place.node);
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
    let value =
        jsdoc::type_of(left, names).unwrap_or_else(|| names.value(place.node.field("right")));
    let value = Some(value).filter(|&it| it != NULL)?;
    names.bind_member(bare_name(left.field("property")?, names.file), value);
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
