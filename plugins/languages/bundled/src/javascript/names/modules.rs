//! What a file imports and exports.

use proagent_language::{Expression, FILE, Id, Names, Node, NodeExt, Place};

use crate::common::unquoted;
use crate::javascript::nodes::is_function_value;

pub fn import(statement: Node, names: &Names) -> Option<()> {
    if let Some(clause) = statement.child_of_kind("import_require_clause") {
        names.bind(clause.first_part()?, FILE, source(clause, names)?);
    }
    let module = source(statement, names)?;
    for part in statement.child_of_kind("import_clause")?.parts() {
        match part.kind() {
            "identifier" => names.bind(part, FILE, names.add(Expression::DefaultExport(module))),
            "namespace_import" => names.bind(part.first_part()?, FILE, module),
            _ => {
                for specifier in part.parts() {
                    let Some(name) = specifier.field("name") else { continue };
                    let alias = specifier.field("alias").unwrap_or(name);
                    names.bind(alias, FILE, exported_by(module, name, names));
                }
            }
        }
    }
    Some(())
}

/// `import a = b.c`.
pub fn import_alias(statement: Node, names: &Names) -> Option<()> {
    names.bind(statement.first_part()?, FILE, names.value(statement.parts().last()));
    Some(())
}

pub fn export(statement: Node, names: &Names) -> Option<()> {
    let module = source(statement, names);
    if let Some(keyword) = statement.child_of_kind("default") {
        let exported = statement.field("declaration").or_else(|| statement.field("value"))?;
        if let Some(name) = exported.field("name") {
            names.export_default(names.name(name));
        } else if is_function_value(exported.kind()) || exported.kind() == "class" {
            names.define(keyword, names.value(exported));
            names.export_default(names.name(keyword));
        } else {
            names.export_default(names.value(exported));
        }
    } else if statement.child_of_kind("=").is_some() {
        names.export_default(names.value(statement.first_part()));
    } else if statement.child_of_kind("*").is_some() {
        names.open(module?, FILE);
    } else if let Some(namespace) = statement.child_of_kind("namespace_export") {
        names.export(namespace.first_part()?, module?);
    }
    for specifier in statement.child_of_kind("export_clause")?.parts() {
        let Some(name) = specifier.field("name") else { continue };
        let value = module.map_or_else(|| names.name(name), |it| exported_by(it, name, names));
        let alias = specifier.field("alias").unwrap_or(name);
        if names.text(alias) == "default" {
            names.export_default(value);
        } else if module.is_some() || alias != name {
            names.export(unquoted(alias, names.file), value);
        }
    }
    Some(())
}

/// `module.exports = a` and `exports.a = b`.
pub fn assignment(place: Place, names: &Names) -> Option<()> {
    let (left, right) = (place.node.field("left")?, place.node.field("right")?);
    if names.text(left) != "module.exports" {
        left.field("object")
            .filter(|&it| matches!(names.text(it), "exports" | "module.exports"))?;
        names.export(left.field("property")?, names.value(right));
    } else if right.kind() != "object" {
        let own_name = right.field("name").map(|name| names.name(name));
        names.export_default(own_name.unwrap_or_else(|| names.value(right)));
    } else {
        for entry in right.parts() {
            match entry.kind() {
                "shorthand_property_identifier" => names.export(entry, names.value(entry)),
                "pair" => {
                    let key = unquoted(entry.field("key")?, names.file);
                    names.export(key, names.value(entry.field("value")));
                }
                "spread_element" => names.open(names.value(entry.first_part()), FILE),
                _ => {}
            }
        }
    }
    Some(())
}

/// Whether an object is the one in `module.exports = { … }`.
pub fn is_exported_object(object: Place) -> bool {
    let left =
        object.parent_of_kind(&["assignment_expression"]).and_then(|it| it.node.field("left"));
    left.is_some_and(|left| object.text(left) == "module.exports")
}

fn source(statement: Node, names: &Names) -> Option<Id> {
    Some(names.module(unquoted(statement.field("source")?, names.file)))
}

fn exported_by(module: Id, name: Node, names: &Names) -> Id {
    match names.text(name) {
        "default" => names.add(Expression::DefaultExport(module)),
        _ => names.member(module, unquoted(name, names.file)),
    }
}
