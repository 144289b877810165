//! A whole language from a grammar and its tags query.

use std::collections::BTreeMap;

use tree_sitter::{Language, Node, Query, QueryCursor, StreamingIterator};

use crate::walk::{parse, walk_tree};
use crate::{Definition, Kind, NodeExt, Parsed, Part, Result, Span};

/// Parses `text` with a grammar, and finds what `tags_query` captures in it.
///
/// Each pattern captures a `@name`, and a node that says what the name is:
///
/// | Capture | What it adds |
/// | --- | --- |
/// | `@definition.function`, `@definition.class` and so on | A definition of that [`Kind`] |
/// | `@reference.call`, `@reference.send` | A call |
/// | `@import` | An import of the module in `@name` |
///
/// A definition may also capture an `@owner`. If several patterns define one name, the first wins.
/// Comments and strings are the nodes whose kinds are named so.
pub fn parse_with_tags(
    grammar: impl Into<Language>,
    tags_query: &str,
    text: &str,
) -> Result<Parsed> {
    let grammar = grammar.into();
    let query = Query::new(&grammar, tags_query).map_err(|it| format!("bad tags query: {it}"))?;
    let tree = parse(&grammar, text)?;
    let mut parsed = walk_tree(&tree, text, part_of, |_, _| None, None);

    let mut definitions = BTreeMap::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(&query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let captures = found.captures().iter();
        let captures = captures.map(|it| (query.capture_names()[it.index as usize], it.node));
        let captured = |wanted| captures.clone().find(|it| it.0 == wanted).map(|it| it.1.span());
        let Some(name) = captured("name") else { continue };
        for (label, node) in captures.clone() {
            if let Some(kind) = label.strip_prefix("definition.") {
                let mut definition = definition(kind_named(kind), name, node, text);
                definition.owner = captured("owner");
                definitions.insert((name, found.pattern_index), definition);
            } else if matches!(label, "reference.call" | "reference.send") {
                parsed.call(name);
            } else if label == "import" {
                parsed.import(node, name.trimmed(text, &['"', '\'', '<', '>']), Vec::new());
            }
        }
    }
    parsed.definitions = definitions.into_values().collect();
    parsed.definitions.dedup_by_key(|definition| definition.name);
    parsed.calls.sort_unstable();
    parsed.calls.dedup();
    parsed.tidy(text);
    Ok(parsed)
}

fn definition(kind: Kind, name: Span, node: Node, text: &str) -> Definition {
    let whole = node.span();
    let end = match node.field("body") {
        Some(body) if body.start_byte() >= name.end => body.start_byte(),
        _ => name.through(whole).first_line(text).end,
    };
    Definition::new(kind, name, whole, Span::new(whole.start, end))
}

pub(crate) fn kind_named(name: &str) -> Kind {
    match name {
        "function" => Kind::Function,
        "method" | "constructor" => Kind::Method,
        "class" | "object" => Kind::Class,
        "interface" | "trait" | "protocol" => Kind::Interface,
        "struct" | "union" => Kind::Struct,
        "enum" => Kind::Enum,
        "type" => Kind::Type,
        "module" | "namespace" | "package" => Kind::Module,
        "constant" => Kind::Constant,
        "variable" => Kind::Variable,
        "field" | "property" => Kind::Field,
        "macro" => Kind::Macro,
        "table" => Kind::Table,
        "extension" => Kind::Extension,
        "test" => Kind::Test,
        "section" => Kind::Section,
        _ => Kind::Other,
    }
}

/// Goes by the names that grammars usually give their nodes.
fn part_of(kind: &str) -> Part {
    let ends_with = |ends: &[&str]| ends.iter().any(|end| kind.ends_with(end));
    if ends_with(&["comment"]) {
        Part::Comment
    } else if ends_with(&["string", "string_literal", "string_lit", "heredoc_body"]) {
        // This one is a row of strings, each with a node of its own.
        if kind == "concatenated_string" { Part::Other } else { Part::String }
    } else if ends_with(&["interpolation", "substitution", "expansion", "interpolated_expression"])
    {
        Part::Interpolation
    } else {
        Part::Other
    }
}
