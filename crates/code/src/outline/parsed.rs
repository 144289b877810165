//! The outline of one file, whether a language parsed it or it was guessed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Bytes of a file's text.
pub type Span = Range<u32>;

/// What a language says of one file. The fields are those of `parsed` in the WIT package.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Parsed {
    pub definitions: Vec<RawDefinition>,
    pub calls: Vec<Span>,
    pub imports: Vec<RawImport>,
    pub comments: Vec<Span>,
    pub strings: Vec<Span>,
    pub errors: Vec<Span>,
    /// None if its language does not export `names`.
    pub statements: Option<super::Statements>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RawDefinition {
    pub kind: Kind,
    pub name: Span,
    pub owner: Option<Span>,
    pub whole: Span,
    pub signature: Span,
    pub is_declaration: bool,
    pub is_test: bool,
    pub is_guess: bool,
}

impl RawDefinition {
    /// Whether it is its whole file, and has that file's name, as a Vue component does.
    pub fn is_component(&self) -> bool {
        self.name == (0..0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RawImport {
    pub statement: Span,
    pub module: Vec<Span>,
    pub names: Vec<Span>,
}

/// What a definition defines. The WIT package explains each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Function,
    Method,
    Class,
    Interface,
    Struct,
    Enum,
    Type,
    Module,
    Constant,
    Variable,
    Field,
    Macro,
    Table,
    Extension,
    Test,
    Section,
    Other,
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether its name is a title, which code cannot refer to.
    pub fn is_titled(self) -> bool {
        matches!(self, Self::Test | Self::Section)
    }

    /// Whether it brings its name into being.
    pub fn defines_name(self) -> bool {
        !self.is_titled() && self != Self::Extension
    }
}
