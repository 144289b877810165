//! Terraform, and other files in HCL.

use proagent_language::{Parsed, Result, parse_with_query};

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = parse_with_query(tree_sitter_hcl::LANGUAGE, include_str!("query.scm"), text)?;
    // Expressions say `var.a` and `local.a`, and those words begin the keywords of their blocks.
    for owner in parsed.definitions.iter_mut().filter_map(|it| it.owner.as_mut()) {
        match owner.of(text) {
            "variable" => owner.end = owner.start + "var".len(),
            "locals" => owner.end = owner.start + "local".len(),
            _ => {}
        }
    }
    Ok(parsed)
}
