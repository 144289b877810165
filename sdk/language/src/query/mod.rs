//! A whole language from a grammar and a query, with what its names mean.
//!
//! The host starts a fresh instance for every file, and tree-sitter analyses the whole grammar to
//! compile a query, which takes longer than parsing most files. So the query is read and matched
//! here, by the kinds and fields of nodes alone.

mod label;
mod matcher;
mod outline;
mod pattern;
mod reader;
mod scopes;
mod statements;
mod tree;
mod values;

use tree_sitter::Language;

use crate::walk::parse;
use crate::{Parsed, Result};
use scopes::Scopes;
use tree::Tree;

/// Parses `text` with a grammar, and finds what `query` captures in it.
///
/// `docs/add-a-language.md` lists the captures, and the part of tree-sitter's query syntax that is
/// understood. A kind of node that the grammar lacks matches nothing, so check the query in a test
/// with [`tree_sitter::Query::new`].
///
/// ```
/// let query = r#"
///     (comment) @comment
///     (function_declaration name: (identifier) @name) @definition.function
///     (function_call name: (identifier) @name) @reference.call
/// "#;
/// let text = "function add(a, b) -- a sum\n  return sum(a, b)\nend";
/// let parsed = proagent_language::parse_with_query(tree_sitter_lua::LANGUAGE, query, text).unwrap();
/// assert_eq!(parsed.definitions[0].signature.of(text), "function add(a, b)");
/// assert_eq!(parsed.calls[0].of(text), "sum");
/// ```
pub fn parse_with_query(grammar: impl Into<Language>, query: &str, text: &str) -> Result<Parsed> {
    let grammar = grammar.into();
    let query = reader::read(query, &grammar)?;
    let syntax = parse(&grammar, text)?;
    let tree = Tree::new(&syntax, text);
    let matches = matcher::find_all(&query, &tree);
    let scopes = Scopes::new(&tree, &matches);
    let mut parsed = outline::find(&tree, &matches, &scopes);
    parsed.statements = statements::find(&query, &tree, &matches, &scopes, &parsed.definitions);
    Ok(parsed)
}
