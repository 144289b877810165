//! The type that its surroundings expect of an expression. A function takes the types of its parameters
//! from that, and an object's keys are members of it.

use proagent_language::{Id, Names, NodeExt, Place};

use super::FUNCTIONS;
use super::expressions::declared_type;
use crate::javascript::definitions::bare_name;
use crate::scopes::position_in_list;

/// What a function gets for a parameter that has no type.
pub fn passed(function: Place, position: usize, names: &Names) -> Option<Id> {
    Some(match as_argument(function, names) {
        Some((callee, argument)) => names.callback_parameter(callee, argument, position),
        None => names.parameter(expected(function, names)?, position),
    })
}

/// None where the surroundings say nothing.
pub fn expected(place: Place, names: &Names) -> Option<Id> {
    let parent = place.parent()?;
    let is = |field| parent.node.field(field) == Some(place.node);
    let outer = |place| names.nested(|| expected(place, names));
    let member = |object, key| Some(names.member(outer(object)?, bare_name(key, names.file)));
    match parent.kind {
        "arguments" => {
            let (callee, argument) = as_argument(place, names)?;
            Some(names.parameter(callee, argument))
        }
        "variable_declarator" | "public_field_definition" | "required_parameter" if is("value") => {
            declared_type(parent.node, names)
        }
        "as_expression" | "satisfies_expression" => match parent.node.parts().nth(1) {
            Some(declared) => Some(names.typed(declared)),
            None => outer(parent),
        },
        "assignment_expression" if is("right") => {
            let left = parent.node.field("left")?;
            // What is exported is defined by this very assignment.
            let is_export =
                ["module.", "exports."].iter().any(|it| names.text(left).starts_with(it));
            (!is_export).then(|| names.value(left))
        }
        "return_statement" => returned(parent.enclosing(&FUNCTIONS)?, names),
        "arrow_function" if is("body") => returned(parent, names),
        "pair" if is("value") => member(parent.parent()?, parent.node.field("key")?),
        "object" if place.kind == "method_definition" => member(parent, place.node.field("name")?),
        "array" => Some(names.element(outer(parent)?)),
        "ternary_expression" if !is("condition") => outer(parent),
        "parenthesized_expression" | "binary_expression" => outer(parent),
        "jsx_expression" => attribute(parent.parent_of_kind(&["jsx_attribute"])?, names),
        _ => None,
    }
}

/// The property that an attribute gives a component. None for an element of HTML.
pub fn attribute(attribute: Place, names: &Names) -> Option<Id> {
    let component = attribute.parent()?.node.field("name")?;
    names.text(component).starts_with(char::is_uppercase).then_some(())?;
    let properties = names.parameter(names.value(component), 0);
    Some(names.member(properties, attribute.node.first_part()?))
}

/// What is called with an expression, and the expression's position among the arguments.
fn as_argument(place: Place, names: &Names) -> Option<(Id, usize)> {
    let call = place.parent_of_kind(&["arguments"])?.parent()?.node;
    let callee = call.field("function").or_else(|| call.field("constructor"));
    Some((names.value(callee), position_in_list(place)?))
}

/// What a function is to return, without any promise around it.
fn returned(function: Place, names: &Names) -> Option<Id> {
    Some(names.unwrapped(match function.node.field("return_type") {
        Some(declared) => names.typed(declared),
        None => names.call(names.nested(|| expected(function, names))?, []),
    }))
}
