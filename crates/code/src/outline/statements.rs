//! What one file states about the meaning of its names. These mirror the interface `names` of the WIT
//! package, which explains each.

use serde::{Deserialize, Serialize};

use super::Span;

/// The position of an expression in [`Statements::expressions`].
pub type Id = u32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Statements {
    pub expressions: Vec<Expression>,
    pub bindings: Vec<Binding>,
    pub opened: Vec<Opened>,
    pub details: Vec<Detail>,
    pub package: Option<Span>,
    pub default_export: Option<Id>,
    pub sight: Sight,
    pub has_implicit_receiver: bool,
    pub has_implicit_interfaces: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Expression {
    Unknown,
    Literal,
    Name(Span),
    Member { of: Id, name: Span },
    Call { of: Id, arguments: Vec<Id> },
    Instance { of: Id, arguments: Vec<Id> },
    Specialised { of: Id, arguments: Vec<Id> },
    Own(Span),
    OwnType(Span),
    Base(Span),
    Collection(Vec<Id>),
    Element(Id),
    Unwrapped(Id),
    Fields(Vec<(Span, Id)>),
    Tuple(Vec<Id>),
    Nth { of: Id, position: u32 },
    Either(Vec<Id>),
    Module(Vec<Span>),
    DefaultExport(Id),
    Function { parameters: Vec<Id>, result: Id },
    TypeParameter { name: Span, bound: Option<Id> },
    CallbackParameter { callee: Id, argument: u32, position: u32 },
    Injected(Span),
    Guard(Id),
    Guarded { of: Id, test: Id, outcome: bool },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Binding {
    pub name: Span,
    pub reach: Reach,
    pub value: Id,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    Within(Span),
    Member,
    Exported,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Opened {
    pub within: Span,
    pub of: Id,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Detail {
    pub name: Span,
    pub value: Option<Id>,
    pub bases: Vec<Id>,
    pub type_parameters: Vec<Span>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Variadic,
    Unwraps,
    Extends,
    Positional,
    Global,
}

/// A language that states nothing is taken to see the whole project.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Sight {
    None,
    Folder,
    Package,
    #[default]
    Project,
}
