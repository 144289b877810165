//! Declarations, and the functions and classes that are bound to a name.

use proagent_language::{Definition, Kind, Node, NodeExt, Parsed, Place, Scope, Span};

use super::imports::is_import;
use super::nodes::{WRAPPERS, is_function_value, last_name, statement_of};
use crate::common::unquoted;

pub fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "function_declaration" | "generator_function_declaration" => {
            declaration(Kind::Function, place, parsed);
        }
        "function_signature" => declaration(Kind::Function, place, parsed)?.is_declaration = true,
        "method_definition" => {
            declaration(Kind::Method, place, parsed);
        }
        "method_signature" | "abstract_method_signature" if is_in_named_type(place) => {
            declaration(Kind::Method, place, parsed)?.is_declaration = true;
        }
        "property_signature" if is_in_named_type(place) => {
            declaration(Kind::Field, place, parsed);
        }
        "class_declaration" | "abstract_class_declaration" => {
            declaration(Kind::Class, place, parsed);
        }
        "interface_declaration" => {
            declaration(Kind::Interface, place, parsed);
        }
        "enum_declaration" => {
            declaration(Kind::Enum, place, parsed);
        }
        "type_alias_declaration" => {
            declaration(Kind::Type, place, parsed);
        }
        "internal_module" | "module" => {
            declaration(Kind::Module, place, parsed);
        }
        "enum_assignment" => {
            declaration(Kind::Field, place, parsed);
        }
        "property_identifier" if place.parent()?.kind == "enum_body" => {
            parsed.define(Kind::Field, node, place, None);
        }
        // `constructor(private a: A)` also makes a field.
        "required_parameter" | "optional_parameter" => {
            let modifiers = ["accessibility_modifier", "override_modifier", "readonly"];
            node.all_children().find(|it| modifiers.contains(&it.kind()))?;
            parsed.define(Kind::Field, node.field("pattern")?, place, None);
        }
        "field_definition" | "public_field_definition" => {
            let name =
                bare_name(node.field("property").or_else(|| node.field("name"))?, place.file);
            if bind(name, node.field("value"), place, parsed).is_none() {
                parsed.define(Kind::Field, name, place, None);
            }
        }
        "pair" => {
            let name = bare_name(node.field("key")?, place.file);
            make_method(bind(name, node.field("value"), place, parsed)?);
        }
        "variable_declarator" => variable(place, parsed)?,
        "assignment_expression" => assignment(place, parsed)?,
        "function_expression" | "generator_function" | "class" => named_value(place, parsed)?,
        _ => {}
    }
    Some(())
}

/// Adds `export default () => …` under the name `default`.
pub fn default_export(place: Place, parsed: &mut Parsed) -> Option<()> {
    let value = place.node.field("value").filter(|value| value.field("name").is_none())?;
    bind(place.node.child_of_kind("default")?.span(), Some(value), place, parsed)?;
    Some(())
}

fn declaration<'a>(kind: Kind, place: Place, parsed: &'a mut Parsed) -> Option<&'a mut Definition> {
    let name = bare_name(place.node.field("name")?, place.file);
    Some(parsed.define(kind, name, place.with_wrappers(&WRAPPERS), place.node.field("body")))
}

/// The `b` of `"b"`, `#b`, `[a.b]` and `a.b`.
pub fn bare_name(name: Node, text: &str) -> Span {
    let inner = if name.kind() == "computed_property_name" { name.named_child(0) } else { None };
    let name = inner.unwrap_or(name);
    unquoted(last_name(name).unwrap_or(name), text).trimmed(text, &['#'])
}

/// Whether a member belongs to a type with a name, and not, say, to the type of a parameter.
fn is_in_named_type(member: Place) -> bool {
    let body = member.with_wrappers(&["object_type", "intersection_type", "parenthesized_type"]);
    body.parent_of_kind(&["class_body", "interface_body", "type_alias_declaration"]).is_some()
}

/// Adds a definition if `value` is a function or a class.
fn bind<'a>(
    name: Span,
    value: Option<Node>,
    whole: Place,
    parsed: &'a mut Parsed,
) -> Option<&'a mut Definition> {
    let mut value = value?;
    loop {
        value = match value.kind() {
            "parenthesized_expression" | "as_expression" | "satisfies_expression" => {
                value.parts().next()?
            }
            "assignment_expression" => value.field("right")?,
            "call_expression" => {
                let function = value.field("function")?;
                function.field("property").filter(|&property| whole.text(property) == "bind")?;
                function.field("object")?
            }
            "class" => return Some(parsed.define(Kind::Class, name, whole, value.field("body"))),
            kind if is_function_value(kind) => {
                return Some(parsed.define(Kind::Function, name, whole, value.field("body")));
            }
            _ => return None,
        };
    }
}

fn make_method(definition: &mut Definition) {
    if definition.kind == Kind::Function {
        definition.kind = Kind::Method;
    }
}

fn variable(declarator: Place, parsed: &mut Parsed) -> Option<()> {
    let name = declarator.node.field("name")?;
    let value = declarator.node.field("value");
    let whole = statement_of(declarator);
    if name.kind() == "identifier" && bind(name.span(), value, whole, parsed).is_some() {
        return Some(());
    }
    let statement = declarator.parent()?;
    if !is_at_top_level(statement) || value.is_some_and(|value| is_import(value, declarator.file)) {
        return None;
    }
    let is_constant = statement.text(statement.node).starts_with("const");
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    let names = if name.kind() == "identifier" { vec![name] } else { name.parts().collect() };
    for name in names.into_iter().map(|name| name.field("value").unwrap_or(name)) {
        if matches!(name.kind(), "identifier" | "shorthand_property_identifier_pattern") {
            parsed.define(kind, name, whole, None);
        }
    }
    Some(())
}

/// Whether a statement stands right in the file or in a namespace.
fn is_at_top_level(statement: Place) -> bool {
    let namespaces = ["internal_module", "module", "ambient_declaration"];
    let holder = statement.with_wrappers(&WRAPPERS).parent();
    statement.scope == Scope::File
        && holder.is_some_and(|it| {
            matches!(it.kind, "program" | "ERROR") || it.parent_of_kind(&namespaces).is_some()
        })
}

/// Adds `f = …`, `exports.f = …`, `this.f = …`, `a.f = …` or `A.prototype.f = …`.
fn assignment(place: Place, parsed: &mut Parsed) -> Option<()> {
    let left = place.node.field("left")?;
    let value = place.node.field("right")?;
    let key = left.field("index").filter(|index| index.kind() == "string");
    let name = bare_name(key.or_else(|| last_name(left))?, place.file);
    if place.text(name) == "exports" && value.field("name").is_some() {
        return None;
    }
    let mut object = left.field("object");
    let is_on_prototype =
        object.and_then(last_name).is_some_and(|it| place.text(it) == "prototype");
    if is_on_prototype {
        object = object?.field("object");
    }
    let owner = object.and_then(last_name);
    let owner_name = owner.map(|owner| place.text(owner));
    // In `a = b = () => …` one assignment is inside the other, but `b` does not belong to `a`.
    let whole = place.parent_of_kind(&["assignment_expression"]).unwrap_or(place);
    if let Some(definition) = bind(name, Some(value), whole, parsed) {
        if object.is_some_and(|object| object.kind() == "this") {
            make_method(definition);
        } else if !matches!(owner_name, Some("exports" | "module" | "window" | "globalThis")) {
            definition.owner = owner.map(Node::span);
        }
    } else if is_on_prototype {
        parsed.define(Kind::Field, name, whole, None).owner = owner.map(Node::span);
    } else if owner_name == Some("exports") && place.scope == Scope::File {
        // `exports.a = a` only passes on what is defined elsewhere.
        let is_new =
            !matches!(value.kind(), "identifier" | "assignment_expression" | "unary_expression");
        if is_new && !is_import(value, place.file) {
            parsed.define(Kind::Variable, name, whole, None);
        }
    }
    Some(())
}

/// Adds a function or a class that has a name of its own, unless it was just bound to that name.
fn named_value(place: Place, parsed: &mut Parsed) -> Option<()> {
    let name = place.node.field("name")?;
    let is_bound = parsed.definitions.last().is_some_and(|last| {
        place.text(last.name) == place.text(name) && last.signature.contains(name.span())
    });
    if !is_bound {
        bind(name.span(), Some(place.node), place.with_wrappers(&WRAPPERS), parsed);
    }
    Some(())
}
