//! What a language finds in a file. These types mirror the `parser` interface in `plugin.wit`.

use tree_sitter::Node;

use crate::Statements;

/// Everything found in one file, in any order. A name in none of these spans counts as a plain use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parsed {
    /// Local variables and parameters are not definitions.
    pub definitions: Vec<Definition>,
    /// The name of each function that is called, and of each type that is constructed.
    pub calls: Vec<Span>,
    /// One for each module that a statement imports.
    pub imports: Vec<Import>,
    /// Docstrings too.
    pub comments: Vec<Span>,
    /// The literal text of strings, with their quotes but without any code inside them.
    pub strings: Vec<Span>,
    /// What could not be parsed.
    pub errors: Vec<Span>,
    /// What the file's names mean, if the language says so.
    pub statements: Option<Statements>,
}

impl Parsed {
    /// Adds a call of the function or type with this name.
    pub fn call(&mut self, name: impl Into<Span>) {
        self.calls.push(name.into());
    }

    /// Adds an import of a module that is written in one piece.
    pub fn import(
        &mut self,
        statement: impl Into<Span>,
        module: impl Into<Span>,
        names: Vec<Span>,
    ) {
        self.imports.push(Import {
            statement: statement.into(),
            module: vec![module.into()],
            names,
        });
    }
}

/// Something that a file gives a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// What it defines.
    pub kind: Kind,
    /// The bare last name: `b` of `A::b`.
    pub name: Span,
    /// What it belongs to without standing inside it: a Go receiver's type, or `A` in
    /// `void A::b()`.
    pub owner: Option<Span>,
    /// With decorators, attributes and words such as `export`, but not the comment above.
    pub whole: Span,
    /// The head: without decorators, attributes or the body.
    pub signature: Span,
    /// Whether it only announces a definition, as a C prototype does.
    pub is_declaration: bool,
    /// Whether an attribute or the like marks it as a test. That then holds for all inside it.
    pub is_test: bool,
}

impl Definition {
    /// A definition that has no owner, and is neither a declaration nor a test.
    pub fn new(kind: Kind, name: Span, whole: Span, signature: Span) -> Self {
        Self { kind, name, owner: None, whole, signature, is_declaration: false, is_test: false }
    }
}

/// What a definition defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A function that belongs to no type.
    Function,
    /// Also a constructor.
    Method,
    /// Also a singleton object.
    Class,
    /// Also a trait or a protocol.
    Interface,
    /// Also a union.
    Struct,
    /// An enumeration. Its members are fields.
    Enum,
    /// Any other type, or a name for one.
    Type,
    /// Also a namespace or a package.
    Module,
    /// A value that does not change.
    Constant,
    /// A variable outside any function or type.
    Variable,
    /// Also a property, or an enum's member.
    Field,
    /// Code that is expanded before it is compiled.
    Macro,
    /// Also a view or an index in a database.
    Table,
    /// A block that adds to a type defined elsewhere, such as Rust's `impl`. It has that type's
    /// name.
    Extension,
    /// A test or a group of tests that is named by a string, such as `it("retries", …)`.
    Test,
    /// A part of a document, under its heading.
    Section,
    /// Anything else.
    Other,
}

/// One module that a statement imports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The whole statement.
    pub statement: Span,
    /// Without quotes. It has several pieces only where the statement nests them, and the host then
    /// joins them with `::`.
    pub module: Vec<Span>,
    /// What is taken from the module, by the names that it has there.
    pub names: Vec<Span>,
}

/// A range of UTF-8 bytes in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`. It is empty if `end` comes first.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end: end.max(start) }
    }

    /// The part of `text` that this covers, or nothing if it does not fit `text`.
    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    /// From the start of this to the end of `last`.
    pub fn through(self, last: impl Into<Span>) -> Self {
        Self::new(self.start, last.into().end)
    }

    /// Whether it covers no bytes.
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Whether all of `other` is within this.
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// This without any of `characters` at either end.
    pub fn trimmed(self, text: &str, characters: &[char]) -> Self {
        let rest = self.of(text).trim_start_matches(characters);
        let start = self.end - rest.len();
        Self::new(start, start + rest.trim_end_matches(characters).len())
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node<'_>) -> Self {
        Self::new(node.start_byte(), node.end_byte())
    }
}
