//! The types generated for languages, and their conversion to the engine's.

use proagent_base::text::one_line;
use proagent_code::outline::{Parsed, RawDefinition, RawImport, Span};
use proagent_code::syntax::language::LanguageInfo;

pub use self::exports::proagent::context::{names, parser};
use crate::plugin::sandbox::services::kind_from_wire;

wasmtime::component::bindgen!({
    path: "wit",
    world: "language-with-names",
    exports: { default: async },
    with: { "proagent:context/code": crate::plugin::sandbox::bindings::code },
});

/// The most extensions, file names and interpreters of each kind that a language may claim.
const MAX_CLAIMS: usize = 64;

/// What a language says of itself, bounded and safe to show, and its version.
pub fn info(info: parser::Info) -> (LanguageInfo, String) {
    let words = |list: Vec<String>| {
        let words = list.into_iter().map(|word| one_line(&word, 64));
        words.filter(|word| !word.is_empty()).take(MAX_CLAIMS).collect()
    };
    let extensions = info.extensions.iter().map(|it| it.trim_start_matches('.').into()).collect();
    let own = LanguageInfo {
        name: one_line(&info.name, 64),
        extensions: words(extensions),
        file_names: words(info.file_names),
        interpreters: words(info.interpreters),
    };
    (own, one_line(&info.version, 64))
}

/// The spans are not checked here.
pub fn parsed(parsed: parser::Parsed) -> Parsed {
    let definition = |it: parser::Definition| RawDefinition {
        kind: kind_from_wire(it.kind),
        name: span(it.name),
        owner: it.owner.map(span),
        whole: span(it.whole),
        signature: span(it.signature),
        is_declaration: it.is_declaration,
        is_test: it.is_test,
        is_guess: false,
    };
    let import = |it: parser::Import| RawImport {
        statement: span(it.statement),
        module: spans(it.module),
        names: spans(it.names),
    };
    Parsed {
        definitions: parsed.definitions.into_iter().map(definition).collect(),
        calls: spans(parsed.calls),
        imports: parsed.imports.into_iter().map(import).collect(),
        comments: spans(parsed.comments),
        strings: spans(parsed.strings),
        errors: spans(parsed.errors),
        statements: None,
    }
}

pub fn span(span: parser::Span) -> Span {
    span.start..span.end
}

pub fn spans(spans: Vec<parser::Span>) -> Vec<Span> {
    spans.into_iter().map(span).collect()
}
