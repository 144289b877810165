//! What the names in a JavaScript or TypeScript file mean.

mod expected;
mod expressions;
mod jsdoc;
mod modules;
mod variables;

use proagent_language::{
    Id, LITERAL, Mark, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use self::expected::{attribute, expected};
use self::expressions::{call_signatures, declared_type, result, signature, typed, value};
use super::definitions::bare_name;

pub const JAVASCRIPT: Rules = Rules {
    visit: |place, names| {
        variables::assigned_member(place, names);
        jsdoc::visit(place, names);
        visit(place, names)
    },
    ..TYPESCRIPT
};

/// Here a class declares its fields, so an assignment adds none.
pub const TYPESCRIPT: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::None,
    has_implicit_receiver: false,
    has_implicit_interfaces: false,
};

const FUNCTIONS: [&str; 6] = [
    "arrow_function",
    "function_expression",
    "function_declaration",
    "method_definition",
    "generator_function",
    "generator_function_declaration",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    let name =
        || Some(bare_name(node.field("name").or_else(|| node.field("property"))?, names.file));
    match place.kind {
        "member_expression" | "nested_identifier" | "nested_type_identifier" => {
            names.value(node);
        }
        "pair" => {
            let key = node.field("key").filter(|it| it.kind() == "property_identifier")?;
            let declared = expected(place.parent()?, names);
            if !modules::is_exported_object(place.parent()?) {
                // An object that is held in a variable may yet be given any type.
                names.member(declared.unwrap_or(UNKNOWN), key);
            }
            let function = node.field("value").filter(|it| FUNCTIONS.contains(&it.kind()))?;
            names.define(key, names.value(function));
            names.add_bases(key, vec![declared?]);
        }
        // `{ a }` is both a key and a use of the variable.
        "shorthand_property_identifier" => {
            let declared = expected(place.parent()?, names)?;
            names.value(node);
            names.member(declared, node);
        }
        // The constructor that `super(…)` calls has no name there, so the keyword stands for it.
        "super" if place.parent()?.kind == "call_expression" => {
            names.member(names.base(node), node);
        }
        "jsx_attribute" if attribute(place, names).is_none() => {
            names.member(LITERAL, node.first_part()?);
        }
        "interface_declaration" => {
            let body = node.field("body")?;
            // An index signature makes it a map.
            let index =
                body.child_of_kind("index_signature").map(|it| names.typed(it.field("type")));
            names.add_bases(name()?, Vec::from_iter(index.map(|it| names.map(LITERAL, it))));
            names.define(name()?, call_signatures(body, names)?)
        }
        "statement_identifier" => _ = names.member(LITERAL, node),
        "ambient_declaration" if node.child_of_kind("global").is_some() => {
            mark_global(node.child_of_kind("statement_block")?, names);
        }
        "program" if is_script_of_declarations(node) => mark_global(node, names),
        "import_statement" => modules::import(node, names)?,
        "import_alias" => modules::import_alias(node, names)?,
        "export_statement" => modules::export(node, names)?,
        "assignment_expression" => {
            modules::assignment(place, names);
            variables::assignment(place, names);
        }
        "function_declaration"
        | "generator_function_declaration"
        | "function_expression"
        | "function_signature" => names.define(name()?, names.value(node)),
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            if node.child_of_kind("get").is_some() {
                names.define(name()?, result(node, names));
            } else if node.child_of_kind("set").is_none() {
                // A method of a type that has no name is no definition.
                names.bind(name()?, name()?, signature(node, names));
                let object = place.parent_of_kind(&["object"])?;
                names.add_bases(name()?, vec![expected(object, names)?]);
            }
        }
        "return_statement" => {
            names.add_return(place.enclosing(&FUNCTIONS)?.node, names.value(node.first_part()?));
        }
        // A property of a type that has no name is no definition.
        "field_definition" | "public_field_definition" | "property_signature" => {
            let value =
                declared_type(node, names).unwrap_or_else(|| names.value(node.field("value")));
            names.bind(name()?, name()?, value);
        }
        "enum_body" => {
            for member in node.parts() {
                let name = bare_name(member.field("name").unwrap_or(member), names.file);
                names.define(name, names.instance(names.own_type(name)));
            }
        }
        "class_heritage" | "extends_type_clause" => {
            let mut bases = bases(node, names);
            // The documented base comes first, so that its type arguments count.
            bases.splice(..0, jsdoc::base(place.parent()?.node, names));
            owners(place.parent()?).for_each(|owner| names.add_bases(owner, bases.clone()));
        }
        "type_alias_declaration" => alias(name()?, node.field("value")?, names),
        "type_parameter" => {
            let (name, owner) = (name()?, place.parent()?.parent()?);
            // Where no argument is given, the default is the likeliest.
            let bound = node.field("constraint").or_else(|| node.field("value"));
            names.bind_type_parameter(name, owner.node, names.all_typed(bound));
            owners(owner).for_each(|owner| names.add_type_parameter(owner, name));
        }
        _ => variables::visit(place, names)?,
    }
    Some(())
}

/// Whether a file has nothing but declarations, and is no module. All its names are then global.
fn is_script_of_declarations(program: Node) -> bool {
    let kinds = ["ambient_declaration", "interface_declaration", "type_alias_declaration"];
    program.parts().all(|it| kinds.contains(&it.kind()))
}

fn mark_global(block: Node, names: &Names) {
    for statement in block.parts() {
        let is_wrapped = matches!(statement.kind(), "ambient_declaration" | "export_statement");
        let declaration = statement.first_part().filter(|_| is_wrapped).unwrap_or(statement);
        let variables = declaration.children_of_kind("variable_declarator");
        for name in variables.into_iter().chain([declaration]).filter_map(|it| it.field("name")) {
            names.mark(name, Mark::Global);
        }
    }
}

/// The names that a class or a function is defined under: its own, and one that it is given.
fn owners(place: Place) -> impl Iterator<Item = Span> {
    let given = place.parent().and_then(|parent| match parent.kind {
        "variable_declarator" | "public_field_definition" => parent.node.field("name"),
        "assignment_expression" => parent.node.field("left"),
        "export_statement" => parent.node.child_of_kind("default"),
        _ => None,
    });
    place.node.field("name").into_iter().chain(given).map(move |name| bare_name(name, place.file))
}

fn bases(heritage: Node, names: &Names) -> Vec<Id> {
    let of_clause = |clause: Node| match clause.kind() {
        "implements_clause" => names.all_typed(clause.parts()),
        "extends_clause" => {
            vec![
                names
                    .generic(names.value(clause.field("value")), clause.parts_of("type_arguments")),
            ]
        }
        _ if heritage.kind() == "extends_type_clause" => vec![names.typed(clause)],
        _ => vec![names.instance(names.value(clause))],
    };
    heritage.parts().flat_map(of_clause).collect()
}

/// In `type A = B & { c: C }`, the field is a definition and `B` is a base.
fn alias(name: Span, target: Node, names: &Names) {
    let (mut parts, mut bases, mut has_fields) = (vec![target], Vec::new(), false);
    while let Some(part) = parts.pop() {
        match part.kind() {
            "intersection_type" => parts.extend(part.parts()),
            "object_type" if part.child_of_kind("index_signature").is_none() => has_fields = true,
            _ => bases.push(part),
        }
    }
    if has_fields {
        names.add_bases(name, names.all_typed(bases.into_iter().rev()));
        if let Some(signatures) = call_signatures(target, names) {
            names.define(name, signatures);
        }
    } else {
        names.define(name, names.typed(target));
    }
}
