//! SQL.
//!
//! The grammar knows no stored procedures, and only part of each dialect. `recovery` reads the
//! other statements from their tokens.

mod grammar;
mod recovery;
mod tokens;

use proagent_language::{Parsed, Result};

use crate::common::with_only;

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = Parsed::default();
    let tokens = tokens::split(text, &mut parsed);
    // The grammar does not know every dialect's comments.
    let shown = with_only(tokens.iter().map(|token| token.span), text)?;
    let mut statements = grammar::parse(&shown)?;

    recovery::definitions::read(&tokens, text, &mut statements, &mut parsed);
    recovery::calls::read(&tokens, &mut parsed);
    statements.merge_into(&mut parsed, &shown);
    parsed.tidy(text);
    Ok(parsed)
}
