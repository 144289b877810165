//! Protocol Buffers.

use proagent_language::{Parsed, Result, parse_with_query};

pub fn parse(text: &str) -> Result<Parsed> {
    parse_with_query(tree_sitter_proto::LANGUAGE, include_str!("query.scm"), text)
}
