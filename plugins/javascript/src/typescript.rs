//! Turns a TypeScript module into JavaScript. Each is taken alone, and no types are checked.

use std::path::Path;

use oxc_allocator::{Allocator, CloneIn};
use oxc_ast::ast::{ImportDeclaration, ImportDeclarationSpecifier, Program, Statement};
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_diagnostics::Diagnostics;
use oxc_parser::Parser;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::SourceType;
use oxc_transformer::{JsxOptions, TransformOptions, Transformer};

use crate::places;

/// A syntax error, with its line counted from 1.
pub struct Fault {
    pub message: String,
    pub line: usize,
}

/// Also notes how the result's lines lead back to those of `path`.
///
/// `should_run` decides whether to keep an import from which no value is used. It gets the
/// specifier, and whether a name that is not marked with `type` is used as one.
pub fn to_javascript(
    path: &str,
    source: &str,
    should_run: impl Fn(&str, bool) -> bool,
) -> Result<String, Fault> {
    let check = |diagnostics: &Diagnostics| {
        let Some(error) = diagnostics.errors().next() else { return Ok(()) };
        let offset = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
        let line = 1 + source.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        Err(Fault { message: error.message.to_string(), line })
    };
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, source, SourceType::ts().with_unambiguous(true)).parse();
    check(&parsed.diagnostics)?;

    let mut program = parsed.program;
    let analysed = SemanticBuilder::new().with_enum_eval(true).build(&program);
    let scoping = analysed.semantic.into_scoping();
    keep_side_effects(&allocator, &mut program, &scoping, should_run);
    let options = TransformOptions { jsx: JsxOptions::disable(), ..TransformOptions::default() };
    let transformer = Transformer::new(&allocator, Path::new(path), &options);
    check(&transformer.build_with_scoping(scoping, &mut program).diagnostics)?;

    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        source_map_path: Some(path.into()),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(&program);
    if let Some(map) = &generated.map {
        places::note_map(path, map);
    }
    Ok(generated.code)
}

/// The transformer removes each import or re-export that brings no value, so this puts one without
/// names in front of it.
fn keep_side_effects<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    scoping: &Scoping,
    should_run: impl Fn(&str, bool) -> bool,
) {
    for at in (0..program.body.len()).rev() {
        let nameless = match &program.body[at] {
            Statement::ImportDeclaration(import)
                if import.import_kind.is_value() && import.specifiers.is_some() =>
            {
                let has_unmarked_types = match use_of(import, scoping) {
                    Use::Values => continue,
                    other => other == Use::UnmarkedTypes,
                };
                if !should_run(&import.source.value, has_unmarked_types) {
                    continue;
                }
                let mut copy = import.clone_in(allocator);
                copy.specifiers = None;
                Statement::ImportDeclaration(copy)
            }
            Statement::ExportFromDeclaration(export)
                if export.export_kind.is_value()
                    && export.specifiers.iter().all(|it| it.export_kind.is_type())
                    && should_run(&export.source.value, false) =>
            {
                let mut copy = export.clone_in(allocator);
                copy.specifiers.clear();
                Statement::ExportFromDeclaration(copy)
            }
            _ => continue,
        };
        program.body.insert(at, nameless);
    }
}

/// The most that a module makes of an import's names, apart from those marked with `type`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Nothing,
    UnmarkedTypes,
    Values,
}

fn use_of(import: &ImportDeclaration, scoping: &Scoping) -> Use {
    let is_marked = |name: &ImportDeclarationSpecifier| matches!(name, ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type());
    let names = import.specifiers.iter().flatten().filter(|name| !is_marked(name));
    let references =
        names.flat_map(|name| scoping.get_resolved_references(name.local().symbol_id()));
    let uses = references.map(|it| if it.is_type() { Use::UnmarkedTypes } else { Use::Values });
    uses.max().unwrap_or(Use::Nothing)
}
