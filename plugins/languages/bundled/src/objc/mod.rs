//! Objective-C.
//!
//! As in C, comments, strings and `#` lines are read from the tokens. The grammar is given the rest,
//! without the macros that it would stumble over. It knows no C++, so where it meets errors, `recovery`
//! reads the classes and methods from the tokens.

mod macros;
mod recovery;

use proagent_language::{Kind, Parsed, Result, parse_with_query};

use crate::c::recovery::calls;
use crate::c::{preprocessor, tokens};

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = Parsed::default();
    let tokens = tokens::split(text, &mut parsed);
    let code = preprocessor::read(text, &tokens, &mut parsed);
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        if matches!(line, [hash, word, _, ..] if hash.text == "#" && word.text == "define") {
            // With no definitions to compare with, this takes no longer in a file of many macros.
            let mut body = Parsed::default();
            calls::read(&line[3..], false, &mut body);
            parsed.calls.extend(body.calls);
        }
    }

    let shown = macros::without_macros(&code, text)?;
    let found = parse_with_query(tree_sitter_objc::LANGUAGE, include_str!("query.scm"), &shown)?;
    for mut definition in found.definitions {
        // The grammar was not shown the bracket that ends `NS_ENUM(Type, Name)`.
        if definition.kind == Kind::Enum && text[definition.signature.end..].starts_with(')') {
            definition.signature.end += 1;
            definition.whole.end = definition.whole.end.max(definition.signature.end);
        }
        parsed.definitions.push(definition);
    }
    parsed.calls.extend(found.calls);
    parsed.imports.extend(found.imports);
    parsed.errors.extend(found.errors);
    parsed.statements = found.statements;
    if !parsed.errors.is_empty() {
        recovery::read(&code, text, &mut parsed);
    }
    parsed.tidy(text);
    Ok(parsed)
}
