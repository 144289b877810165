//! Finds the definitions and calls in the tree of the SQL grammar.

use proagent_language::{
    Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, Span, walk_or_give_up,
};

use super::recovery::calls::NOT_FUNCTIONS;
use super::recovery::definitions::CONSTRAINTS;
use crate::statements::Statements;

pub fn parse(text: &str) -> Result<Statements> {
    let mut statements = Vec::new();
    let part_of = |_: &str| Part::Other;
    let found = walk_or_give_up(tree_sitter_sequel::LANGUAGE, text, part_of, |place, parsed| {
        if place.kind == "statement" && !place.node.has_error() {
            statements.extend(with_semicolon(place).map(|span| (span, Scope::File)));
        }
        visit(place, parsed)
    })?;
    Ok(found.map(|found| Statements::new(found, statements)).unwrap_or_default())
}

/// A statement with its semicolon. Without one, the grammar may have stopped short of its end.
fn with_semicolon(statement: Place) -> Option<Span> {
    let span = statement.node.span();
    let rest = statement.file[span.end..].trim_start().strip_prefix(';')?;
    Some(Span::new(span.start, statement.file.len() - rest.len()))
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "create_table" | "create_view" | "create_materialized_view" => {
            create(Kind::Table, node.child_of_kind("object_reference")?, place, parsed)?;
        }
        // The grammar calls an index's name its column.
        "create_index" => create(Kind::Table, node.field("column")?, place, parsed)?,
        "create_function" => {
            create(Kind::Function, node.child_of_kind("object_reference")?, place, parsed)?;
        }
        "create_trigger" => {
            let names = node.children_of_kind("object_reference");
            create(Kind::Function, *names.first()?, place, parsed)?;
            parsed.call(bare_name(*names.last()?, place));
        }
        "create_type" => {
            create(Kind::Type, node.child_of_kind("object_reference")?, place, parsed)?
        }
        "create_sequence" => {
            create(Kind::Other, node.child_of_kind("object_reference")?, place, parsed)?;
        }
        "create_schema" | "create_database" => {
            create(Kind::Module, node.child_of_kind("identifier")?, place, parsed)?;
        }
        "column_definition" => {
            place.parent()?.parent_of_kind(&["create_table"])?;
            let name = node.field("name").filter(|&it| !is_any(place.text(it), &CONSTRAINTS))?;
            parsed.define(Kind::Field, bare_name(name, place), place, None);
        }
        "invocation" => {
            let name = bare_name(node.child_of_kind("object_reference")?, place);
            if !is_any(place.text(name), &NOT_FUNCTIONS) {
                parsed.call(name);
            }
        }
        "cast" => parsed.call(node.child_of_kind("keyword_cast")?),
        _ => {}
    }
    Some(())
}

fn create(kind: Kind, name: Node, place: Place, parsed: &mut Parsed) -> Option<()> {
    let bodies = ["column_definitions", "keyword_as", "function_body"];
    let body = match place.kind {
        // Its columns are those that it returns, and so belong to its head.
        "create_function" => place.node.child_of_kind("function_body"),
        _ => place.node.parts().find(|part| bodies.contains(&part.kind())),
    };
    let definition = parsed.define(kind, bare_name(name, place), place, body);
    if body.is_none() {
        definition.signature = definition.whole;
    }
    definition.whole = with_semicolon(place).unwrap_or(definition.whole);
    Some(())
}

/// The `b` of `a."b"`.
fn bare_name(name: Node, place: Place) -> Span {
    name.field("name").unwrap_or(name).span().trimmed(place.file, &['"', '`', '\''])
}

fn is_any(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}
