//! What the names in a C or C++ file mean, as far as the grammar can read it.

use proagent_language::{
    Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Scope, Sight, UNKNOWN,
};

use super::declarator::{Declarator, last_name};
use crate::scopes::{after, rest_of_scope};

pub const CPP: Rules = Rules { has_implicit_receiver: true, ..C };

pub const C: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Project,
    has_implicit_receiver: false,
    has_implicit_interfaces: false,
};

const BLOCKS: [&str; 6] = [
    "compound_statement",
    "declaration_list",
    "for_statement",
    "if_statement",
    "switch_statement",
    "while_statement",
];

/// What a list of parameters may belong to.
const SIGNATURES: [&str; 6] = [
    "catch_clause",
    "declaration",
    "field_declaration",
    "function_definition",
    "lambda_expression",
    "type_definition",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "field_expression" => _ = names.value(node),
        "qualified_identifier" if place.parent()?.kind != place.kind => _ = names.value(node),
        "using_declaration" if node.child_of_kind("namespace").is_some() => {
            names.open(names.value(node.parts().last()), rest_of_scope(place, &BLOCKS));
        }
        "base_class_clause" => {
            let bases = node.parts().filter(|it| it.kind() != "access_specifier");
            names.add_bases(
                last_name(place.parent()?.node.field("name")?)?.0,
                names.all_typed(bases),
            );
        }
        "type_parameter_declaration" | "optional_type_parameter_declaration" => {
            let (name, template) =
                (node.child_of_kind("type_identifier")?, place.parent()?.parent()?.node);
            names.bind_type_parameter(name, template, Vec::new());
            names.add_type_parameter(template.parts().last()?.field("name")?, name);
        }
        "alias_declaration" => {
            names.bind(
                node.field("name")?,
                rest_of_scope(place, &BLOCKS),
                names.typed(node.field("type")),
            );
        }
        "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
            for declarator in node.fields("declarator") {
                declare(declarator, place, names);
            }
        }
        "parameter_declaration" | "optional_parameter_declaration" => {
            let name = Declarator::read(node.field("declarator")?)?.name;
            names.bind(name, after(node, place.enclosing(&SIGNATURES)?.node), names.typed(node));
        }
        "for_range_loop" => {
            let item = || names.element(names.value(node.field("right")));
            let value = declared(node).map_or_else(item, |it| names.typed(it));
            names.bind(
                Declarator::read(node.field("declarator")?)?.name,
                node.field("body")?,
                value,
            );
        }
        "structured_binding_declarator" => {
            node.parts().for_each(|name| names.bind(name, rest_of_scope(place, &BLOCKS), UNKNOWN));
        }
        // The `.a` of `A b = { .a = 1 }`.
        "field_designator" => {
            let holder = place.parent()?.parent()?.with_wrappers(&["init_declarator"]).parent()?;
            let is_first = place.earlier_siblings().next().is_none();
            let of = names.typed(holder.node.field("type").filter(|_| is_first));
            names.member(of, node.first_part()?);
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" | "type_identifier" | "namespace_identifier" => names.name(node),
        "this" => names.own(node),
        "field_expression" => names.member(of("argument"), last_name(node)?.0),
        // `A::B::c` is nested to the right.
        "qualified_identifier" => {
            let (mut path, mut rest) =
                (node.field("scope").map(|it| names.value(it)), node.field("name")?);
            loop {
                let name = last_name(rest.field("scope").unwrap_or(rest))?.0;
                path = Some(path.map_or_else(|| names.name(name), |of| names.member(of, name)));
                if rest.kind() != "qualified_identifier" {
                    return path;
                }
                rest = rest.field("name")?;
            }
        }
        "template_function" | "template_type" => of("name"),
        "call_expression" => {
            let callee = node.field("function")?;
            let name = last_name(callee).map_or("", |(name, _)| names.text(name));
            if name.ends_with("_cast") || matches!(name, "make_shared" | "make_unique") {
                return Some(names.typed(template_arguments(callee).next()));
            }
            names.call(names.value(callee), node.parts_of("arguments"))
        }
        "new_expression" | "cast_expression" | "compound_literal_expression" => {
            names.typed(node.field("type"))
        }
        "pointer_expression" => of("argument"),
        "subscript_expression" => names.element(of("argument")),
        "parenthesized_expression" => names.value(node.first_part()),
        "conditional_expression" => names.either([of("consequence"), of("alternative")]),
        "null" => NULL,
        kind if kind.ends_with("_literal") => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "type_identifier" | "qualified_identifier" | "template_type" => {
            names.generic(names.value(node), template_arguments(node))
        }
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            names.typed(node.field("name"))
        }
        "primitive_type" | "sized_type_specifier" => LITERAL,
        _ => names.typed(node.field("type")?),
    })
}

/// The `C` and `D` of `a::B<C, D>`.
fn template_arguments(mut name: Node) -> impl Iterator<Item = Node> {
    while let Some(inner) = name.field("name").filter(|_| name.kind() == "qualified_identifier") {
        name = inner;
    }
    name.parts_of("arguments")
}

/// The type in a declaration, unless that is `auto`.
fn declared(declaration: Node) -> Option<Node> {
    declaration.field("type").filter(|it| it.kind() != "placeholder_type_specifier")
}

/// States one of the names that a declaration, a definition or a typedef has.
fn declare(declarator: Node, place: Place, names: &Names) -> Option<()> {
    let Declarator { name, is_function, .. } = Declarator::read(declarator)?;
    let value = names.typed_or_value(declared(place.node), declarator.field("value"));
    let wrappers = || {
        std::iter::successors(Some(declarator), |it| {
            it.field("declarator").or_else(|| it.first_part())
        })
    };
    let parameters = wrappers().find_map(|it| it.field("parameters"));
    let is_local = place.scope == Scope::Function;
    // In a function, `A a(b);` makes a variable.
    let value = match parameters.filter(|_| !(is_function && is_local)) {
        Some(list) => names.function(names.all_typed(list.parts()), value),
        None if wrappers().any(|it| it.kind() == "array_declarator") => names.list(value),
        None => value,
    };
    if is_local {
        names.bind(name, rest_of_scope(place, &BLOCKS), value);
    } else {
        names.define(name, value);
    }
    Some(())
}
