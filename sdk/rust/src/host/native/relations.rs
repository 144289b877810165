//! The test host's relations. It infers no types: a name is resolved if the supplied outlines define
//! it just once.

use super::Host;
use super::syntax::{all_definitions, definitions, has_word, outline, references};
use crate::host::Services;
use crate::{
    Callee, Calls, Definition, Link, LinkCount, Links, Result, Role, Subtypes, Target, Tie,
};

pub fn links(
    host: &Host,
    target: &Target,
    scopes: &[String],
    roles: &[Role],
    limit: u32,
) -> Result<Links> {
    let (Target::Name(name) | Target::Place { name, .. }) = target;
    let bare = name.rsplit(['.', ':']).next().unwrap_or_default();
    let is_bare = *target == Target::Name(bare.into());
    let mut found = Links { definitions: meant_by(host, target), ..Links::default() };
    let is_unique = found.definitions.len() == 1 && only_definition(host, bare).is_some();
    for it in references(host, bare, scopes, u32::MAX, true)?.references {
        let around = outline(host, &it.path).definitions;
        let holder = around.into_iter().rfind(|holder| holder.lines.contains(&it.line));
        let tie = match it.role {
            Role::Definition | Role::Declaration => {
                let is_meant = holder.as_ref().is_some_and(|it| found.definitions.contains(it));
                if is_meant { Tie::Resolved } else { Tie::Other }
            }
            role if is_unique && role != Role::Mention => Tie::Resolved,
            _ => Tie::Unresolved,
        };
        let crate::Reference { path, line, text, role, is_test, .. } = it;
        found.counts.push(LinkCount { path: path.clone(), role, tie, is_test, lines: 1 });
        if roles.contains(&role) && (is_bare || tie != Tie::Other) {
            let confidence = if is_bare || tie == Tie::Resolved { 1.0 } else { 0.3 };
            found.links.push(Link { path, line, text, role, holder, is_test, tie, confidence });
        }
    }
    found.links.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    found.links.truncate(limit as usize);
    Ok(found)
}

/// A call is a word with `(` after it, below the first line of the definition's signature.
pub fn callees(host: &Host, target: &Target) -> Result<Calls> {
    let mut calls = Calls::default();
    for caller in meant_by(host, target) {
        let text = host.text(&caller.path)?;
        let body = caller.signature_first + 1..=*caller.lines.end();
        for (line, text) in (1..).zip(text.lines()).filter(|(line, _)| body.contains(line)) {
            for (at, _) in text.match_indices('(') {
                let mut words = text[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_');
                let name = words.next().unwrap_or_default().to_owned();
                if name.is_empty() || calls.callees.iter().any(|it| it.name == name) {
                    continue;
                }
                let definition = only_definition(host, &name);
                let tie = if definition.is_some() { Tie::Resolved } else { Tie::Unresolved };
                let (path, text) = (caller.path.clone(), text.trim().into());
                calls.callees.push(Callee { name, path, line, text, tie, definition });
            }
        }
    }
    Ok(calls)
}

/// Finds the definitions whose signatures name the target and which are of its kind, or classes.
pub fn implementations(host: &Host, target: &Target, scopes: &[String]) -> Subtypes {
    let meant = meant_by(host, target);
    let mut definitions = all_definitions(host, scopes);
    definitions.retain(|it| {
        let is_like = |base: &Definition| [base.kind, crate::Kind::Class].contains(&it.kind);
        let implements = |base: &Definition| is_like(base) && has_word(&it.signature, &base.name);
        !meant.contains(it) && meant.iter().any(implements)
    });
    Subtypes { definitions, is_complete: true }
}

fn meant_by(host: &Host, target: &Target) -> Vec<Definition> {
    match target {
        Target::Name(name) => definitions(host, name, &[], u32::MAX),
        Target::Place { path, name, line: 0 } => {
            definitions(host, name, std::slice::from_ref(path), u32::MAX)
        }
        Target::Place { path, name, line } => {
            let mut all = outline(host, path).definitions.into_iter();
            Vec::from_iter(all.rfind(|it| it.name == *name && it.lines.contains(line)))
        }
    }
}

fn only_definition(host: &Host, name: &str) -> Option<Definition> {
    let [only] = definitions(host, name, &[], 2).try_into().ok()?;
    Some(only)
}
