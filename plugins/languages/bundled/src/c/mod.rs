//! C and C++.
//!
//! The grammar is given the code without its `#` lines, which may cut any construct in two, and
//! whose macro bodies it does not parse. Macros still defeat it in places, and `recovery` reads
//! those statements from their tokens.

mod declarator;
mod grammar;
mod names;
pub mod preprocessor;
pub mod recovery;
pub mod tokens;
mod words;

use proagent_language::tree_sitter::Language;
use proagent_language::{Parsed, Result};

use crate::common::with_only;
use recovery::Code;
use tokens::Token;

pub fn parse_c(text: &str) -> Result<Parsed> {
    parse(tree_sitter_c::LANGUAGE.into(), text, false)
}

pub fn parse_cpp(text: &str) -> Result<Parsed> {
    parse(tree_sitter_cpp::LANGUAGE.into(), text, true)
}

fn parse(grammar: Language, text: &str, is_cpp: bool) -> Result<Parsed> {
    let mut parsed = Parsed::default();
    let tokens = tokens::split(text, &mut parsed);
    let code = preprocessor::read(text, &tokens, &mut parsed);
    let shown = with_only(code.iter().map(|token| token.span()), text)?;
    let mut statements = grammar::parse(grammar, &shown, is_cpp)?;

    let is_cpp = is_cpp || looks_like_cpp(&code);
    let code = Code::new(text, code, is_cpp, &mut parsed);
    recovery::declarations::read(&code, &mut statements, &mut parsed);
    recovery::calls::read(&tokens, is_cpp, &mut parsed);
    statements.merge_into(&mut parsed, &shown);
    parsed.tidy(text);
    Ok(parsed)
}

/// C++ may still come to the C grammar in a `.h` file, and recovery must then know its keywords.
fn looks_like_cpp(code: &[Token]) -> bool {
    code.windows(3).any(|row| match [row[0].text, row[1].text, row[2].text] {
        ["template", "<", _] | ["using", "namespace", _] | ["namespace", "{", _] => true,
        ["namespace" | "class", _, "{" | ":"] | ["public", ":", _] => true,
        [_, "::", _] => row[0].is_word() && row[2].is_word(),
        _ => false,
    })
}
