//! Scala.

use proagent_language::{Kind, Parsed, Result, parse_with_query};

pub fn parse(text: &str) -> Result<Parsed> {
    let query = include_str!("query.scm");
    let mut parsed = parse_with_query(tree_sitter_scala::LANGUAGE, query, text)?;
    // A `package` line that has no body holds the rest of the file.
    for package in parsed.definitions.iter_mut().filter(|it| it.kind == Kind::Module) {
        let is_object = package.signature.of(text).starts_with("package object ");
        if package.whole.end == package.name.end && !is_object {
            package.whole.end = text.trim_end().len().max(package.name.end);
        }
    }
    Ok(parsed)
}
