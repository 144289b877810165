//! The component's exports. [`export!`](crate::export) is the only way in.

#[cfg(feature = "names")]
mod names;

use std::marker::PhantomData;

use bindings::exports::proagent::context::parser as wit;

use crate::{Definition, Import, Info, Kind, Language, Parsed, Span};

#[allow(missing_docs)]
pub mod bindings {
    #[cfg(not(feature = "names"))]
    wit_bindgen::generate!({
        path: "../../wit",
        world: "language",
        pub_export_macro: true,
        export_macro_name: "export_language",
    });
    #[cfg(feature = "names")]
    wit_bindgen::generate!({
        path: "../../wit",
        world: "language-with-names",
        pub_export_macro: true,
        export_macro_name: "export_language",
    });
}

/// Answers the host's calls with a language.
pub struct Exported<L>(PhantomData<L>);

impl<L: Language> wit::Guest for Exported<L> {
    fn describe() -> wit::Info {
        let Info { name, version, extensions, file_names, interpreters } = L::describe();
        wit::Info { name, version, extensions, file_names, interpreters }
    }

    fn parse(text: String, extension: String) -> Result<wit::Parsed, String> {
        L::parse(&text, &extension).map(parsed).map_err(|error| error.to_string())
    }
}

fn parsed(parsed: Parsed) -> wit::Parsed {
    wit::Parsed {
        definitions: parsed.definitions.into_iter().map(definition).collect(),
        calls: spans(parsed.calls),
        imports: parsed.imports.into_iter().map(import).collect(),
        comments: spans(parsed.comments),
        strings: spans(parsed.strings),
        errors: spans(parsed.errors),
    }
}

fn definition(definition: Definition) -> wit::Definition {
    wit::Definition {
        kind: kind(definition.kind),
        name: span(definition.name),
        owner: definition.owner.map(span),
        whole: span(definition.whole),
        signature: span(definition.signature),
        is_declaration: definition.is_declaration,
        is_test: definition.is_test,
    }
}

fn import(Import { statement, module, names }: Import) -> wit::Import {
    wit::Import { statement: span(statement), module: spans(module), names: spans(names) }
}

/// A `usize` has 32 bits here, so nothing is lost.
fn span(span: Span) -> wit::Span {
    wit::Span { start: span.start as u32, end: span.end as u32 }
}

fn spans(spans: Vec<Span>) -> Vec<wit::Span> {
    spans.into_iter().map(span).collect()
}

fn kind(kind: Kind) -> wit::Kind {
    match kind {
        Kind::Function => wit::Kind::Function,
        Kind::Method => wit::Kind::Method,
        Kind::Class => wit::Kind::Class,
        Kind::Interface => wit::Kind::Interface,
        Kind::Struct => wit::Kind::Struct,
        Kind::Enum => wit::Kind::Enum,
        Kind::Type => wit::Kind::Type,
        Kind::Module => wit::Kind::Module,
        Kind::Constant => wit::Kind::Constant,
        Kind::Variable => wit::Kind::Variable,
        Kind::Field => wit::Kind::Field,
        Kind::Macro => wit::Kind::Macro,
        Kind::Table => wit::Kind::Table,
        Kind::Extension => wit::Kind::Extension,
        Kind::Test => wit::Kind::Test,
        Kind::Section => wit::Kind::Section,
        Kind::Other => wit::Kind::Other,
    }
}
