//! Lua.

use std::collections::BTreeSet;

use proagent_language::{Kind, Parsed, Result, parse_with_query};

use crate::common::variable_or_constant;

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = parse_with_query(tree_sitter_lua::LANGUAGE, include_str!("query.scm"), text)?;
    let methods = parsed.definitions.iter().filter(|it| it.kind == Kind::Method);
    let owners = BTreeSet::from_iter(methods.filter_map(|it| Some(it.owner?.of(text))));
    for variable in parsed.definitions.iter_mut().filter(|it| it.kind == Kind::Variable) {
        let name = variable.name.of(text);
        // A table that is given functions is all that Lua has of classes and modules.
        variable.kind = match variable.owner {
            None if owners.contains(name) => Kind::Class,
            None => variable_or_constant(name),
            Some(_) => Kind::Field,
        };
    }
    Ok(parsed)
}
