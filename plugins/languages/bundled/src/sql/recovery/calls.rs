//! Finds the calls, in statements and in the bodies of routines alike.

use std::collections::HashSet;

use proagent_language::Parsed;

use crate::sql::tokens::{Token, last_name};

/// The keywords and types that parentheses may follow.
pub const NOT_FUNCTIONS: [&str; 41] = [
    "all", "and", "any", "array", "as", "between", "by", "char", "check", "conflict", "decimal",
    "default", "distinct", "else", "enum", "exists", "filter", "from", "if", "in", "int", "join",
    "key", "not", "numeric", "nvarchar", "on", "or", "over", "return", "select", "table", "then",
    "union", "unique", "using", "values", "varchar", "when", "where", "with",
];

/// After these, a name with parentheses is that of a table, an index or the like.
const BEFORE_TABLES: [&str; 8] =
    ["into", "references", "table", "on", "insert", "key", "index", "exists"];

/// Adds each `name(…)`, and each name after `EXEC` or `CALL`.
pub fn read(tokens: &[Token], parsed: &mut Parsed) {
    let defined: HashSet<_> = parsed.definitions.iter().map(|definition| definition.name).collect();
    let mut at = 0;
    while at < tokens.len() {
        let last = last_name(tokens, at);
        let is_before = |back, words| at >= back && tokens[at - back].is_any(words);
        let is_called = if tokens.get(last + 1).is_some_and(|next| next.is("(")) {
            !is_before(1, &BEFORE_TABLES) && !tokens[last].is_any(&NOT_FUNCTIONS)
        } else {
            // The second form is `EXEC @status = name`.
            let runs = &["exec", "execute", "call"];
            (is_before(1, runs) || (is_before(1, &["="]) && is_before(3, runs)))
                && !tokens[at].is_any(&["function", "procedure", "immediate", "on", "as"])
                && !tokens[at].text.starts_with('@')
        };
        parsed
            .calls
            .extend(tokens[last].name().filter(|name| is_called && !defined.contains(name)));
        at = last + 1;
    }
}
