//! Converts the engine's relations to those of the WIT package.

use proagent_code::syntax::relations::{
    Callee, Calls, Link, LinkCount, Linkage, Located, Subtypes, Tie,
};

use super::super::facts::role_to_wire;
use super::super::{bounded, size_of_strings};
use super::wire::{definition, size_of_definition};
use crate::plugin::sandbox::bindings::syntax;

fn tie(tie: Tie) -> syntax::Tie {
    match tie {
        Tie::Resolved => syntax::Tie::Resolved,
        Tie::Dispatched => syntax::Tie::Dispatched,
        Tie::Overriding => syntax::Tie::Overriding,
        Tie::Unresolved => syntax::Tie::Unresolved,
        Tie::Other => syntax::Tie::Other,
    }
}

/// As many as fit in a reply.
fn definitions(all: Vec<Located>) -> Result<Vec<syntax::Definition>, String> {
    bounded(all.into_iter().map(|(path, it)| Ok(definition(path, it))), size_of_definition)
}

pub fn linkage(found: Linkage) -> Result<syntax::Linkage, String> {
    let count = |it: LinkCount| syntax::LinkCount {
        path: it.path,
        role: role_to_wire(it.role),
        tie: tie(it.tie),
        is_test: it.is_test,
        lines: it.lines,
    };
    Ok(syntax::Linkage {
        definitions: definitions(found.definitions)?,
        links: bounded(found.links.into_iter().map(|it| Ok(link(it))), size_of_link)?,
        counts: found.counts.into_iter().map(count).collect(),
        unanalysed: found.unanalysed,
        guessed: found.guessed,
    })
}

fn link(it: Link) -> syntax::Link {
    syntax::Link {
        holder: it.holder.map(|holder| definition(it.path.clone(), holder)),
        path: it.path,
        line: it.line,
        text: it.text,
        role: role_to_wire(it.role),
        is_test: it.is_test,
        tie: tie(it.tie),
        confidence: it.confidence,
    }
}

pub fn calls(found: Calls) -> syntax::Calls {
    let callee = |it: Callee| syntax::Callee {
        name: it.name,
        path: it.path,
        line: it.line,
        text: it.text,
        tie: tie(it.tie),
        definition: it.definition.map(|(path, it)| definition(path, it)),
    };
    syntax::Calls {
        callees: found.callees.into_iter().map(callee).collect(),
        problem: found.problem,
    }
}

pub fn subtypes(found: Subtypes) -> Result<syntax::Subtypes, String> {
    let all = found.definitions.len();
    let definitions = definitions(found.definitions)?;
    Ok(syntax::Subtypes { is_complete: found.is_complete && definitions.len() == all, definitions })
}

fn size_of_link(it: &syntax::Link) -> usize {
    size_of_strings([&it.path, &it.text]) + it.holder.as_ref().map_or(0, size_of_definition)
}

pub fn size_of_linkage(found: &syntax::Linkage) -> usize {
    let paths =
        found.counts.iter().map(|it| &it.path).chain(found.unanalysed.iter().map(|it| &it.0));
    let definitions = found.definitions.iter().map(size_of_definition);
    size_of_strings(paths) + found.links.iter().map(size_of_link).chain(definitions).sum::<usize>()
}

pub fn size_of_calls(found: &syntax::Calls) -> usize {
    let size = |it: &syntax::Callee| {
        size_of_strings([&it.name, &it.path, &it.text])
            + it.definition.as_ref().map_or(0, size_of_definition)
    };
    found.callees.iter().map(size).sum()
}
