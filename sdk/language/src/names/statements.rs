//! What a file states about its names. These types mirror the `names` interface in `plugin.wit`.

use crate::Span;

/// The position of an expression in [`Statements::expressions`].
pub type Id = u32;

/// What one file states about the meaning of its names. The host joins that across files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statements {
    /// Each refers only to earlier ones.
    pub expressions: Vec<Expression>,
    /// The names that are no definitions: locals, parameters and imports.
    pub bindings: Vec<Binding>,
    /// What wildcard imports bring in.
    pub opened: Vec<Opened>,
    /// More about definitions.
    pub details: Vec<Detail>,
    /// The package that the whole file is in, unless that is among its definitions.
    pub package: Option<Span>,
    /// What an import gets that asks for no name.
    pub default_export: Option<Id>,
    /// What the file can use without importing it.
    pub sight: Sight,
    /// Whether a bare name can mean a member of the type around it.
    pub has_implicit_receiver: bool,
    /// Whether a type implements every interface whose methods it has.
    pub has_implicit_interfaces: bool,
}

/// A value, a type or a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Expression {
    /// Nothing is evident.
    Unknown,
    /// A value of a type that the language has built in.
    Literal,
    /// A bare name, which is looked up from where it stands.
    Name(Span),
    /// `of.name`.
    Member { of: Id, name: Span },
    /// What `of(arguments)` returns.
    Call { of: Id, arguments: Vec<Id> },
    /// A value of the type `of<arguments>`.
    Instance { of: Id, arguments: Vec<Id> },
    /// The generic function `of<arguments>`.
    Specialised { of: Id, arguments: Vec<Id> },
    /// `this` or `self`. Its span, like that of the next two, is any inside the type that is meant.
    Own(Span),
    /// The type of `this`.
    OwnType(Span),
    /// `super`.
    Base(Span),
    /// A built-in list of one thing, or a map of two.
    Collection(Vec<Id>),
    /// An item of a collection, or a value of a map.
    Element(Id),
    /// What `await`, `?` or the like takes out.
    Unwrapped(Id),
    /// An object or a type that has no name, as the name and the value of each field.
    Fields(Vec<(Span, Id)>),
    /// Several values in a fixed order.
    Tuple(Vec<Id>),
    /// The value at a position in the tuple `of`.
    Nth { of: Id, position: u32 },
    /// Any of these.
    Either(Vec<Id>),
    /// A module, in the pieces of [`Import::module`](crate::Import::module).
    Module(Vec<Span>),
    /// A module's default export.
    DefaultExport(Id),
    /// A function, a lambda or the type of one. `parameters` has no `self`.
    Function { parameters: Vec<Id>, result: Id },
    /// The `T` of `<T extends bound>`.
    TypeParameter { name: Span, bound: Option<Id> },
    /// The parameter at `position` of a lambda that is that `argument` in a call of `callee`.
    CallbackParameter { callee: Id, argument: u32, position: u32 },
    /// What the function of this name returns, as for a test's fixture.
    Injected(Span),
    /// The result of a function that tests whether its argument is this, as `a is B` declares.
    Guard(Id),
    /// The value `of`, where `test` has said yes or no of it. It is narrower if `test` gives a guard.
    Guarded { of: Id, test: Id, outcome: bool },
}

/// A name that is no definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Where it is introduced.
    pub name: Span,
    /// Where it can be seen.
    pub reach: Reach,
    /// What it stands for.
    pub value: Id,
}

/// Where a binding can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// In these bytes. Of several bindings, the one that starts last is meant.
    Within(Span),
    /// As a member of the type around it.
    Member,
    /// Only from other files.
    Exported,
}

/// A module or a type whose members can all be used by their bare names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opened {
    /// Where they can.
    pub within: Span,
    /// The module or the type.
    pub of: Id,
}

/// More about a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detail {
    /// The definition's name.
    pub name: Span,
    /// A function, a variable's value, or an instance of what a type's name stands for.
    pub value: Option<Id>,
    /// An instance of each type that it extends, implements or embeds.
    pub bases: Vec<Id>,
    /// Their names, in order.
    pub type_parameters: Vec<Span>,
    /// What is special about it.
    pub marks: Vec<Mark>,
}

/// What is special about a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A function whose last parameter takes any number of arguments.
    Variadic,
    /// A function whose result is stated as what awaiting or entering it gives.
    Unwraps,
    /// A function that is called as a method of its first argument, which is not among its parameters.
    Extends,
    /// A type whose values are taken apart into their fields, in order.
    Positional,
    /// A definition that every file sees, although the language's sight is [`Sight::None`].
    Global,
}

/// Which other files' top-level definitions a file can use without importing them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sight {
    /// None.
    None,
    /// Those in its folder.
    Folder,
    /// Those in its package or namespace.
    Package,
    /// All.
    #[default]
    Project,
}
