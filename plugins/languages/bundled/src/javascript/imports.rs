//! `import`, `export … from`, `require(…)` and `import(…)`.

use proagent_language::{Node, NodeExt, Parsed, Place, Span};

use super::nodes::statement_of;
use crate::common::unquoted;

/// Adds an `import` or `export` statement, if it names a module.
pub fn statement(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let source = node
        .field("source")
        .or_else(|| node.child_of_kind("import_require_clause")?.field("source"))?;
    let clause = node.child_of_kind("import_clause").unwrap_or(node);
    let mut names = Vec::new();
    for part in clause.all_children() {
        match part.kind() {
            // A default import has no name in its module, but is nearly always given the same one.
            "identifier" | "*" => names.push(part.span()),
            "named_imports" | "export_clause" => {
                let specifiers = part.parts().filter_map(|specifier| specifier.field("name"));
                names.extend(specifiers.map(|name| unquoted(name, place.file)));
            }
            _ => {}
        }
    }
    parsed.import(node, unquoted(source, place.file), names);
    Some(())
}

/// Adds `require("…")` or `import("…")`, with the names that are taken from its result.
pub fn call(place: Place, parsed: &mut Parsed) -> Option<()> {
    let source = source(place.node)?;
    let mut value = place.with_wrappers(&["await_expression", "parenthesized_expression"]);
    let mut names = Vec::new();
    if let Some(member) = value.parent_of_kind(&["member_expression"]) {
        let is_promise = value.node == place.node && place.text(place.node).starts_with("import");
        names.extend(member.node.field("property").filter(|_| !is_promise).map(Node::span));
        value = member;
    }
    let mut statement = value;
    if let Some(declarator) = value.parent_of_kind(&["variable_declarator"]) {
        statement = statement_of(declarator);
        if names.is_empty() {
            names = keys(declarator.node.field("name")?);
        }
    }
    parsed.import(statement.node, unquoted(source, place.file), names);
    Some(())
}

/// Whether a value is a module, or a member of one.
pub fn is_import(mut value: Node, text: &str) -> bool {
    while let "await_expression" | "parenthesized_expression" | "member_expression" = value.kind() {
        let Some(inner) = value.named_child(0) else { return false };
        value = inner;
    }
    let function = value.field("function").map(|function| function.span().of(text));
    matches!(function, Some("require" | "import")) && source(value).is_some()
}

/// The first argument of a call, if it is a string without code in it.
pub fn source(call: Node) -> Option<Node> {
    let source = call.field("arguments")?.parts().next()?;
    let is_string = matches!(source.kind(), "string" | "template_string");
    (is_string && source.child_of_kind("template_substitution").is_none()).then_some(source)
}

/// The `a` and `b` of `{ a, b: c }`.
fn keys(pattern: Node) -> Vec<Span> {
    let key = |part: Node| match part.kind() {
        "shorthand_property_identifier_pattern" => Some(part.span()),
        "pair_pattern" | "object_assignment_pattern" => part.named_child(0).map(Node::span),
        _ => None,
    };
    pattern.parts().filter_map(key).collect()
}
