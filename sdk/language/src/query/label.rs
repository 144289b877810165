//! What the name of a capture, such as `@definition.class`, asks for.

use crate::Kind;
use crate::tags::kind_named;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    // What a node is.
    Comment,
    String,
    Code,
    Attribute,
    Scope,
    Members,
    Variable,

    // What a match adds to the outline.
    Definition(Kind),
    Declaration(Kind),
    Call,
    Import,
    Test,
    Skip,

    // What a match states about names.
    Value(Form),
    Bind(Form),
    BindMember,
    Pattern,
    Base,
    Open,
    Package,
    Export,

    // The parts of a match that those use.
    Name,
    Path,
    Owner,
    Body,
    Imported,
    Of,
    Type,
    Module,
    Arguments,
    Callback,
    Within,

    /// It starts with `_`, and only predicates use it.
    Private,
}

/// How a value is made of the other captures of its match.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Same,
    Name,
    Literal,
    Own,
    Base,
    Member,
    Key,
    Call,
    Instance,
    List,
    Element,
    Unwrapped,
    Either,
    DefaultExport,
    Function,
    TypeParameter,
    CallbackParameter,
}

impl Label {
    /// `name` is without its `@`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.split_once('.').unwrap_or((name, "")) {
            ("definition", kind) => Self::Definition(kind_named(kind)),
            ("declaration", kind) => Self::Declaration(kind_named(kind)),
            ("value", form) => Self::Value(Form::named(form)?),
            ("bind", form) => Self::Bind(Form::named(form)?),
            _ => match name {
                "comment" => Self::Comment,
                "string" => Self::String,
                "code" => Self::Code,
                "attribute" => Self::Attribute,
                "scope" => Self::Scope,
                "members" => Self::Members,
                "variable" => Self::Variable,
                "reference.call" => Self::Call,
                "import" => Self::Import,
                "test" => Self::Test,
                "skip" => Self::Skip,
                "bind-member" => Self::BindMember,
                "pattern" => Self::Pattern,
                "base" => Self::Base,
                "open" => Self::Open,
                "package" => Self::Package,
                "export" => Self::Export,
                "name" => Self::Name,
                "path" => Self::Path,
                "owner" => Self::Owner,
                "body" => Self::Body,
                "imported" => Self::Imported,
                "of" => Self::Of,
                "type" => Self::Type,
                "module" => Self::Module,
                "arguments" => Self::Arguments,
                "callback" => Self::Callback,
                "within" => Self::Within,
                _ if name.starts_with('_') => Self::Private,
                _ => return None,
            },
        })
    }
}

impl Form {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "" => Self::Same,
            "name" => Self::Name,
            "literal" => Self::Literal,
            "own" => Self::Own,
            "base" => Self::Base,
            "member" => Self::Member,
            "key" => Self::Key,
            "call" => Self::Call,
            "instance" => Self::Instance,
            "list" => Self::List,
            "element" => Self::Element,
            "unwrapped" => Self::Unwrapped,
            "either" => Self::Either,
            "default-export" => Self::DefaultExport,
            "function" => Self::Function,
            "type-parameter" => Self::TypeParameter,
            "callback-parameter" => Self::CallbackParameter,
            _ => return None,
        })
    }
}
