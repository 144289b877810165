//! Turns what the services return into the JSON that `proagent.d.ts` describes.

use serde_json::{Value, json};

use crate::proagent::context::code::Kind;
use crate::proagent::context::{files, history, search, syntax};

pub fn array<T>(items: Vec<T>, convert: fn(T) -> Value) -> Value {
    Value::Array(items.into_iter().map(convert).collect())
}

pub fn file(it: files::File) -> Value {
    // A JavaScript number would round the stamp.
    json!({
        "path": it.path,
        "size": it.size,
        "stamp": it.stamp.to_string(),
    })
}

pub fn hit(it: search::Hit) -> Value {
    json!({
        "path": it.path,
        "first": it.first,
        "last": it.last,
        "focus": it.focus,
        "score": it.score,
        "coverage": it.coverage,
        "terms": it.terms,
        "defines": it.defines,
    })
}

pub fn quote(it: search::Quote) -> Value {
    json!({
        "path": it.path,
        "first": it.first,
        "last": it.last,
        "share": it.share,
    })
}

pub fn citation(it: search::Citation) -> Value {
    json!({
        "path": it.path,
        "first": it.first,
        "last": it.last,
        "function": it.function,
        "certainty": it.certainty,
    })
}

pub fn purpose(it: search::Purpose) -> Value {
    Value::from(match it {
        search::Purpose::Source => "source",
        search::Purpose::Test => "test",
        search::Purpose::Example => "example",
        search::Purpose::Prose => "prose",
        search::Purpose::Data => "data",
        search::Purpose::Generated => "generated",
        search::Purpose::Other => "other",
    })
}

pub fn word(it: search::Word) -> Value {
    json!({ "text": it.text, "stem": it.stem, "isFiller": it.is_filler })
}

pub fn task(it: search::Task) -> Value {
    json!({ "name": it.name, "quotation": it.quotation, "isReport": it.is_report })
}

pub fn commit(it: history::Commit) -> Value {
    json!({
        "id": it.id,
        "time": it.time,
        "message": it.message,
        "paths": it.paths,
    })
}

pub fn commit_match(it: history::Match) -> Value {
    json!({
        "commit": commit(it.commit),
        "score": it.score,
        "coverage": it.coverage,
        "terms": it.terms,
    })
}

pub fn lineage(it: history::Lineage) -> Value {
    json!({
        "changes": array(it.changes, change),
        "uncommitted": it.uncommitted,
        "cutShort": it.cut_short,
    })
}

fn change(it: history::Change) -> Value {
    json!({
        "commit": commit(it.commit),
        "added": it.added,
        "removed": it.removed,
        "surviving": it.surviving,
    })
}

pub fn diff(it: history::Difference) -> Value {
    json!({ "files": array(it.files, file_diff), "gaps": it.gaps })
}

fn file_diff(it: history::FileDiff) -> Value {
    let status = match it.status {
        history::Status::Added => "added",
        history::Status::Modified => "modified",
        history::Status::Renamed => "renamed",
        history::Status::Removed => "removed",
    };
    let removed = |it: history::RemovedDefinition| json!({ "name": it.name, "qualifiedName": it.qualified_name, "kind": kind(it.kind) });
    json!({
        "path": it.path,
        "status": status,
        "earlierPath": it.earlier_path,
        "written": it.written,
        "cuts": array(it.cuts, |it| json!({ "after": it.after, "holder": it.holder })),
        "removed": it.removed.map(|all| array(all, removed)),
        "problem": it.problem,
    })
}

pub fn outline(it: syntax::Outline) -> Value {
    json!({
        "path": it.path,
        "language": it.language,
        "problem": it.problem,
        "definitions": array(it.definitions, definition),
        "imports": array(it.imports, import),
    })
}

pub fn definition(it: syntax::Definition) -> Value {
    json!({
        "path": it.path,
        "name": it.name,
        "qualifiedName": it.qualified_name,
        "kind": kind(it.kind),
        "first": it.first,
        "last": it.last,
        "commentFirst": it.comment_first,
        "signature": it.signature,
        "signatureFirst": it.signature_first,
        "depth": it.depth,
        "isDeclaration": it.is_declaration,
        "isTest": it.is_test,
        "isGuess": it.is_guess,
    })
}

fn kind(it: Kind) -> Value {
    Value::from(match it {
        Kind::Function => "function",
        Kind::Method => "method",
        Kind::Class => "class",
        Kind::Interface => "interface",
        Kind::Struct => "struct",
        Kind::Enum => "enum",
        Kind::Type => "type",
        Kind::Module => "module",
        Kind::Constant => "constant",
        Kind::Variable => "variable",
        Kind::Field => "field",
        Kind::Macro => "macro",
        Kind::Table => "table",
        Kind::Extension => "extension",
        Kind::Test => "test",
        Kind::Section => "section",
        Kind::Other => "other",
    })
}

fn import(it: syntax::Import) -> Value {
    json!({
        "line": it.line,
        "module": it.module,
        "names": it.names,
        "statement": it.statement,
    })
}

pub fn usage(it: syntax::Usage) -> Value {
    json!({
        "references": array(it.references, reference),
        "files": array(it.files, tally),
    })
}

fn reference(it: syntax::Reference) -> Value {
    json!({
        "path": it.path,
        "line": it.line,
        "text": it.text,
        "role": role(it.role),
        "holder": it.holder,
        "isTest": it.is_test,
        "isLikely": it.is_likely,
    })
}

fn role(it: syntax::Role) -> Value {
    Value::from(match it {
        syntax::Role::Definition => "definition",
        syntax::Role::Declaration => "declaration",
        syntax::Role::Call => "call",
        syntax::Role::Import => "import",
        syntax::Role::Use => "use",
        syntax::Role::Mention => "mention",
    })
}

fn tally(it: syntax::Tally) -> Value {
    json!({
        "path": it.path,
        "definitions": it.definitions,
        "declarations": it.declarations,
        "calls": it.calls,
        "imports": it.imports,
        "uses": it.uses,
        "mentions": it.mentions,
        "inTests": it.in_tests,
        "unsorted": it.unsorted,
        "isGuess": it.is_guess,
    })
}

pub fn file_dependencies(it: syntax::FileDependencies) -> Value {
    let dependency = |it: syntax::Dependency| {
        json!({
            "path": it.path,
            "isFolder": it.is_folder,
            "line": it.line,
            "isDeclaration": it.is_declaration,
            "names": it.names,
        })
    };
    json!({
        "path": it.path,
        "isParsed": it.is_parsed,
        "problem": it.problem,
        "manifestProblems": it.manifest_problems,
        "dependencies": Value::from_iter(it.dependencies.into_iter().map(dependency)),
    })
}

pub fn users(it: syntax::UserList) -> Value {
    let user = |it: syntax::User| json!({"path": it.path, "line": it.line, "names": it.names});
    json!({"files": Value::from_iter(it.files.into_iter().map(user)), "problems": it.problems})
}

pub fn landmark(it: syntax::Landmark) -> Value {
    json!({
        "definition": definition(it.definition),
        "users": it.users,
    })
}
