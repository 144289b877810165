//! Converts the engine's syntax types to those of the WIT package.

use proagent_base::facts::ReferenceKind;
use proagent_code::outline::Kind;
use proagent_code::syntax::relations::Link;
use proagent_code::syntax::{Definition, Import, ParsedFile, Tally};

use super::super::size_of_strings;
use crate::plugin::sandbox::bindings::{code, syntax};

const KINDS: [(Kind, code::Kind); 17] = [
    (Kind::Function, code::Kind::Function),
    (Kind::Method, code::Kind::Method),
    (Kind::Class, code::Kind::Class),
    (Kind::Interface, code::Kind::Interface),
    (Kind::Struct, code::Kind::Struct),
    (Kind::Enum, code::Kind::Enum),
    (Kind::Type, code::Kind::Type),
    (Kind::Module, code::Kind::Module),
    (Kind::Constant, code::Kind::Constant),
    (Kind::Variable, code::Kind::Variable),
    (Kind::Field, code::Kind::Field),
    (Kind::Macro, code::Kind::Macro),
    (Kind::Table, code::Kind::Table),
    (Kind::Extension, code::Kind::Extension),
    (Kind::Test, code::Kind::Test),
    (Kind::Section, code::Kind::Section),
    (Kind::Other, code::Kind::Other),
];

pub fn kind_from_wire(kind: code::Kind) -> Kind {
    KINDS.iter().find(|pair| pair.1 == kind).map_or(Kind::Other, |pair| pair.0)
}

pub fn kind(kind: Kind) -> code::Kind {
    KINDS.iter().find(|pair| pair.0 == kind).map_or(code::Kind::Other, |pair| pair.1)
}

pub fn definition(path: String, it: Definition) -> syntax::Definition {
    syntax::Definition {
        path,
        name: it.name,
        qualified_name: it.qualified_name,
        kind: kind(it.kind),
        first: it.first,
        last: it.last,
        comment_first: it.comment_first,
        signature: it.signature,
        signature_first: it.signature_first,
        depth: it.depth,
        is_declaration: it.is_declaration,
        is_test: it.is_test,
        is_guess: it.is_guess,
    }
}

/// A file's outline, with as many definitions as fit in `max_bytes`.
pub fn outline(file: &ParsedFile, max_bytes: usize) -> syntax::Outline {
    let lines = file.lines();
    let mut definitions = Vec::new();
    let mut problem = file.problem.clone();
    let mut bytes = 0;
    for found in file.definitions(&lines).map(|it| definition(file.path.clone(), it)) {
        bytes += size_of_definition(&found);
        if bytes > max_bytes {
            problem = Some(format!("has too many definitions to list past line {}", found.first));
            break;
        }
        definitions.push(found);
    }
    let import = |Import { line, module, names, statement }| syntax::Import {
        line,
        module,
        names,
        statement,
    };
    let imports = file.imports(&lines).into_iter().map(import).collect();
    let path = file.path.clone();
    let language = file.language.clone();
    syntax::Outline { path, language, problem, definitions, imports }
}

pub fn unread_outline(path: String, problem: String) -> syntax::Outline {
    syntax::Outline {
        path,
        language: None,
        problem: Some(problem),
        definitions: Vec::new(),
        imports: Vec::new(),
    }
}

pub fn size_of_definition(it: &syntax::Definition) -> usize {
    size_of_strings([&it.path, &it.name, &it.qualified_name, &it.signature])
}

pub fn size_of_outline(outline: &syntax::Outline) -> usize {
    let size_of_import =
        |it: &syntax::Import| size_of_strings(it.names.iter().chain([&it.module, &it.statement]));
    let definitions = outline.definitions.iter().map(size_of_definition);
    definitions.chain(outline.imports.iter().map(size_of_import)).sum()
}

pub fn reference(link: Link) -> syntax::Reference {
    let is_likely = link.is_likely();
    let Link { path, line, text, role, holder, is_test, .. } = link;
    let holder = holder.map(|it| it.qualified_name);
    let role = match role {
        ReferenceKind::Definition => syntax::Role::Definition,
        ReferenceKind::Declaration => syntax::Role::Declaration,
        ReferenceKind::Import => syntax::Role::Import,
        ReferenceKind::Call => syntax::Role::Call,
        ReferenceKind::Use | ReferenceKind::Implementation => syntax::Role::Use,
        ReferenceKind::String | ReferenceKind::Mention => syntax::Role::Mention,
    };
    syntax::Reference { path, line, text, role, holder, is_test, is_likely }
}

pub fn tally(tally: Tally) -> syntax::Tally {
    syntax::Tally {
        definitions: tally.with_kind(ReferenceKind::Definition),
        declarations: tally.with_kind(ReferenceKind::Declaration),
        calls: tally.with_kind(ReferenceKind::Call),
        imports: tally.with_kind(ReferenceKind::Import),
        uses: tally.with_kind(ReferenceKind::Use) + tally.with_kind(ReferenceKind::Implementation),
        mentions: tally.with_kind(ReferenceKind::String) + tally.with_kind(ReferenceKind::Mention),
        in_tests: tally.in_tests,
        unsorted: tally.unsorted,
        is_guess: tally.is_guess,
        path: tally.path,
    }
}
