//! The relations of the `syntax` service, as the JSON that `proagent.d.ts` describes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::to_json::{array, definition};
use crate::facts::{name_of_role, role_named};
use crate::proagent::context::{facts, syntax};

/// Without a path it is a name.
#[derive(Clone, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Target {
    path: Option<String>,
    name: String,
    line: u32,
}

impl Target {
    pub fn to_wire(&self) -> syntax::Target {
        let Self { path, name, line } = self.clone();
        match path {
            Some(path) => syntax::Target::Place(syntax::Place { path, name, line }),
            None => syntax::Target::Name(name),
        }
    }
}

pub fn targets(targets: &[Target]) -> Vec<syntax::Target> {
    targets.iter().map(Target::to_wire).collect()
}

pub fn roles(names: &[String]) -> Result<Vec<facts::Role>, String> {
    names.iter().map(|it| role_named(it).ok_or_else(|| format!("`{it}` is no role"))).collect()
}

pub fn role(it: facts::Role) -> Value {
    name_of_role(it).into()
}

fn tie(it: syntax::Tie) -> &'static str {
    match it {
        syntax::Tie::Resolved => "resolved",
        syntax::Tie::Dispatched => "dispatched",
        syntax::Tie::Overriding => "overriding",
        syntax::Tie::Unresolved => "unresolved",
        syntax::Tie::Other => "other",
    }
}

pub fn linkage(it: syntax::Linkage) -> Value {
    json!({
        "definitions": array(it.definitions, definition),
        "links": array(it.links, link),
        "counts": array(it.counts, count),
        "unanalysed": array(it.unanalysed, |(path, lines)| json!({"path": path, "lines": lines})),
        "guessed": it.guessed,
    })
}

fn link(it: syntax::Link) -> Value {
    json!({
        "path": it.path,
        "line": it.line,
        "text": it.text,
        "role": role(it.role),
        "holder": it.holder.map(definition),
        "isTest": it.is_test,
        "tie": tie(it.tie),
        "confidence": it.confidence,
    })
}

fn count(it: syntax::LinkCount) -> Value {
    json!({
        "path": it.path,
        "role": role(it.role),
        "tie": tie(it.tie),
        "isTest": it.is_test,
        "lines": it.lines,
    })
}

pub fn calls(it: syntax::Calls) -> Value {
    json!({"callees": array(it.callees, callee), "problem": it.problem})
}

fn callee(it: syntax::Callee) -> Value {
    json!({
        "name": it.name,
        "path": it.path,
        "line": it.line,
        "text": it.text,
        "tie": tie(it.tie),
        "definition": it.definition.map(definition),
    })
}

pub fn subtypes(it: syntax::Subtypes) -> Value {
    json!({"definitions": array(it.definitions, definition), "isComplete": it.is_complete})
}
