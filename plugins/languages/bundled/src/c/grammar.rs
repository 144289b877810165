//! Finds the definitions and calls in the tree of the C or the C++ grammar, which share most of
//! their kinds of node.
//!
//! A grammar that meets a macro may report no error and still be wrong: `class EXPORT A {…}` is a
//! function to it. Such places are added to the errors, which leaves them to recovery.

use proagent_language::tree_sitter::Language;
use proagent_language::{
    Definition, Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, Span,
    walk_with_names_or_give_up,
};

use super::declarator::{Declarator, last_name};
use super::names;
use super::words::{keyword, looks_like_macro};
use crate::statements::Statements;

const WRAPPERS: [&str; 3] = ["template_declaration", "friend_declaration", "linkage_specification"];
const DECLARATIONS: [&str; 3] = ["declaration", "field_declaration", "type_definition"];

pub fn parse(grammar: Language, text: &str, is_cpp: bool) -> Result<Statements> {
    let mut statements = Vec::new();
    let mut misread = Vec::new();
    let visit_and_note = |place: Place, parsed: &mut Parsed| {
        if is_statement(place) {
            statements.push((place.node.span(), place.scope));
        }
        if visit(place, parsed).is_none() {
            misread.push(place.node.span());
        }
        Some(())
    };
    let rules = if is_cpp { &names::CPP } else { &names::C };
    let found = walk_with_names_or_give_up(grammar, text, part_of, visit_and_note, rules)?;
    let Some(mut found) = found else { return Ok(Statements::default()) };
    found.errors.extend(misread);
    // The grammar takes `static_cast<T>(a)` and the like for calls.
    found.calls.retain(|name| keyword(name.of(text), is_cpp).is_none());
    Ok(Statements::new(found, statements))
}

fn part_of(kind: &str) -> Part {
    match kind {
        "attribute_declaration" | "attribute_specifier" => Part::Attribute,
        "field_declaration_list" => Part::Type,
        "compound_statement" | "requirement_seq" => Part::Function,
        _ => Part::Other,
    }
}

/// Whether a node is a whole statement of a file, a namespace or a type.
fn is_statement(place: Place) -> bool {
    let lists = ["translation_unit", "declaration_list", "field_declaration_list", "ERROR"];
    if place.parent_of_kind(&lists).is_none() || place.node.has_error() {
        return false;
    }
    match place.kind {
        // The semicolon is not part of these.
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            place.file[place.node.end_byte()..].trim_start().starts_with(';')
        }
        "function_definition" | "namespace_definition" | "alias_declaration" => true,
        kind => DECLARATIONS.contains(&kind) || WRAPPERS.contains(&kind),
    }
}

/// Returns `None` where the grammar has misread the code.
fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        // Only a macro, such as `for_each(item) {…}`, looks like a function inside another.
        "function_definition" if place.scope == Scope::Function => return None,
        "function_definition" => {
            let declarator = Declarator::read(node.field("declarator")?)?;
            function(&declarator, place, parsed)?;
        }
        // These are the parameters of `f(a) int a; {…}`.
        "declaration" if place.parent_of_kind(&["function_definition"]).is_some() => {}
        "declaration" if place.scope == Scope::Function => local_variables(place, parsed)?,
        "declaration" | "field_declaration" | "type_definition"
            if place.scope != Scope::Function =>
        {
            for declarator in node.fields("declarator") {
                declaration(&Declarator::read(declarator)?, place, parsed)?;
            }
        }
        "struct_specifier" | "union_specifier" => type_with_body(Kind::Struct, place, parsed)?,
        "class_specifier" => type_with_body(Kind::Class, place, parsed)?,
        "enum_specifier" => type_with_body(Kind::Enum, place, parsed)?,
        "enumerator" if place.scope != Scope::Function => {
            parsed.define(Kind::Field, node.field("name")?, place, None);
        }
        "alias_declaration" | "concept_definition" if place.scope != Scope::Function => {
            parsed.define(Kind::Type, node.field("name")?, place.with_wrappers(&WRAPPERS), None);
        }
        "namespace_definition" => {
            if let Some((name, owner)) = node.field("name").and_then(last_name) {
                parsed.define(Kind::Module, name, place, node.field("body")).owner = owner;
            }
        }
        // `a < b && c > (d)` is no call of a template.
        "binary_expression" if place.parent_of_kind(&["template_argument_list"]).is_some() => {
            let is_in_callee = place.parent()?.parent_of_kind(&["template_function"]).is_some();
            if is_in_callee && matches!(place.text(node.field("operator")?), "&&" | "||") {
                return None;
            }
        }
        "call_expression" => call(node.field("function"), place, parsed),
        "new_expression" | "compound_literal_expression" => call(node.field("type"), place, parsed),
        "field_initializer" => call(node.named_child(0), place, parsed),
        "macro_type_specifier" => call(node.field("name"), place, parsed),
        "offsetof_expression" => parsed.call(node.child(0)?),
        // The grammar takes the `b(c)` of `A<b(c)>` for a function's type.
        "abstract_function_declarator" if node.field("declarator").is_none() => {
            let descriptor = place.parent_of_kind(&["type_descriptor"]);
            call(descriptor.and_then(|it| it.node.field("type")), place, parsed);
        }
        _ => {}
    }
    Some(())
}

fn call(callee: Option<Node>, place: Place, parsed: &mut Parsed) {
    if let Some((name, _)) = callee.and_then(last_name) {
        parsed.call(name.trimmed(place.file, &['~']));
    }
}

/// Adds the call of `A` in `A a(1);` and `A a{1};`.
fn local_variables(place: Place, parsed: &mut Parsed) -> Option<()> {
    let declarator = place.node.field("declarator")?;
    let value = declarator.field("value").filter(|_| declarator.child_of_kind("=").is_none());
    // The grammar cannot tell `A a(b);` from a function's declaration.
    let is_ambiguous =
        declarator.kind() == "function_declarator" && Declarator::read(declarator)?.is_function;
    if value.is_some() || is_ambiguous {
        call(place.node.field("type"), place, parsed);
    }
    // Nor does it see the call in `A a(b(c));`.
    let parameters = declarator.field("parameters").filter(|_| is_ambiguous);
    let hides_call = parameters.is_some_and(|it| place.text(it).matches('(').count() > 1);
    (!hides_call).then_some(())
}

fn function(declarator: &Declarator, place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let return_type = node.field("type");
    // `struct a {…} __aligned(8);` is no function.
    if return_type.is_some_and(|it| it.field("body").is_some()) {
        return None;
    }
    let is_macro = declarator.owner.is_none() && looks_like_macro(place.text(declarator.name));
    // Only a member, such as a constructor, has no return type.
    let may_lack_type = !is_macro && (place.scope == Scope::Type || declarator.owner.is_some());
    if !declarator.is_function || !(return_type.is_some() || may_lack_type) {
        return None;
    }
    let whole = place.with_wrappers(&WRAPPERS);
    let body = node.field("body").or_else(|| node.child_of_kind("try_statement"));
    let end_of_head = node.child_of_kind("field_initializer_list").or(body);
    let definition = parsed.define(Kind::Function, declarator.name, whole, end_of_head);
    definition.owner = declarator.owner;
    definition.is_declaration = body.is_none()
        && node.child_of_kind("default_method_clause").is_none()
        && node.child_of_kind("delete_method_clause").is_none();
    if place.parent_of_kind(&["friend_declaration"]).is_some() {
        definition.kind = Kind::Function;
    }
    Some(())
}

/// Adds one of the names that a declaration or a typedef has.
fn declaration(declarator: &Declarator, place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let name = declarator.name;
    let is_typedef = place.kind == "type_definition";
    if declarator.is_function && !is_typedef {
        return function(declarator, place, parsed);
    }
    let its_type = node.field("type")?;
    let body = its_type.field("body");
    // Neither `class EXPORT A;` nor `struct a {…} __packed;` makes a variable.
    let is_forward = its_type.kind() == "class_specifier" && body.is_none();
    if is_forward || (body.is_some() && !is_typedef && looks_like_macro(place.text(name))) {
        return None;
    }
    // `typedef struct a {…} a;` is one definition, which `type_with_body` adds.
    let type_name = body.and_then(|_| name_of_type(its_type, place));
    if is_typedef && type_name.is_some_and(|(it, _)| place.text(it) == place.text(name)) {
        return Some(());
    }
    let has_word = |word: &str| node.parts().any(|part| place.text(part) == word);
    let is_constant = has_word("const") || has_word("constexpr") || declarator.is_constant;
    let kind = match place.scope {
        _ if is_typedef => Kind::Type,
        Scope::File if is_constant => Kind::Constant,
        _ => Kind::Variable,
    };
    let definition = parsed.define(kind, name, place.with_wrappers(&WRAPPERS), None);
    definition.owner = declarator.owner;
    definition.is_declaration = has_word("extern") && !declarator.has_value;
    if body.is_some() {
        start_signature_at_name(definition, place.file);
    }
    Some(())
}

fn type_with_body(kind: Kind, place: Place, parsed: &mut Parsed) -> Option<()> {
    let Some(body) = place.node.field("body") else { return Some(()) };
    if place.scope == Scope::Function && kind == Kind::Enum {
        return Some(());
    }
    // The members of a local type without a name are as local as its variable. Recovery skips them.
    if place.scope == Scope::Function && place.node.field("name").is_none() {
        return None;
    }
    let statement = place.parent_of_kind(&DECLARATIONS).unwrap_or(place);
    if let Some((name, owner)) = name_of_type(place.node, statement) {
        let definition = parsed.define(kind, name, statement.with_wrappers(&WRAPPERS), Some(body));
        definition.owner = owner;
        if name.start > body.start_byte() {
            start_signature_at_name(definition, place.file);
        }
    }
    Some(())
}

/// A type's own name and owner, or else the first name that a typedef gives it.
fn name_of_type(node: Node, statement: Place) -> Option<(Span, Option<Span>)> {
    match node.field("name") {
        Some(name) => last_name(name),
        None if statement.kind == "type_definition" => {
            Some((Declarator::read(statement.node.field("declarator")?)?.name, None))
        }
        None => None,
    }
}

/// For a name after a type's body, as in `typedef struct {…} name;`. A signature is one piece of
/// the file, so it cannot have both the head and the name without all the members.
pub fn start_signature_at_name(definition: &mut Definition, text: &str) {
    definition.signature = definition.name.through(definition.whole).first_line(text);
}
