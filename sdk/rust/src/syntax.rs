//! What the host's `syntax` service says of code: definitions, imports and references.
//!
//! Names are resolved from the source alone, with no compiler. Lines are counted from 1.

use std::ops::RangeInclusive;

/// What a definition defines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A function that belongs to no type.
    Function,
    /// A function that belongs to a type.
    Method,
    /// A class.
    Class,
    /// Also a trait or a protocol.
    Interface,
    /// A struct.
    Struct,
    /// An enum.
    Enum,
    /// Any other type, or a name for one.
    Type,
    /// Also a namespace or a package.
    Module,
    /// A constant.
    Constant,
    /// A variable that is not local to a function.
    Variable,
    /// Also a property, or an enum's member.
    Field,
    /// A macro.
    Macro,
    /// Also a view or an index in a database.
    Table,
    /// A block that adds to a type defined elsewhere, such as Rust's `impl`. It has that type's name.
    Extension,
    /// A test or a group of tests that is named by a string, such as `it("retries", …)`.
    Test,
    /// A part of a document, under its heading.
    Section,
    /// Anything else.
    #[default]
    Other,
}

impl Kind {
    /// The kind's name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Type => "type",
            Self::Module => "module",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Field => "field",
            Self::Macro => "macro",
            Self::Table => "table",
            Self::Extension => "extension",
            Self::Test => "test",
            Self::Section => "section",
            Self::Other => "other",
        }
    }
}

/// A named thing in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// The path to read or cite.
    pub path: String,
    /// Its bare name.
    pub name: String,
    /// With the names of what holds it, such as `Charge.settle`.
    pub qualified_name: String,
    /// What it defines.
    pub kind: Kind,
    /// Its lines, with any decorators and attributes.
    pub lines: RangeInclusive<u32>,
    /// Where the comment above it starts, or else its first line.
    pub comment_first: u32,
    /// Its head, exactly as it stands from `signature_first` on, without the body.
    pub signature: String,
    /// The line on which `signature` starts.
    pub signature_first: u32,
    /// How many definitions it is inside.
    pub depth: u32,
    /// Whether it only announces a definition, as a C prototype does.
    pub is_declaration: bool,
    /// Whether it is a test, or inside one.
    pub is_test: bool,
    /// Whether it was guessed from keywords and indentation, and not parsed.
    pub is_guess: bool,
}

/// One module that a statement imports.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// Where the statement starts.
    pub line: u32,
    /// As written, without quotes: `..models`, `./util.js`, `crate::store`, `sys/types.h`.
    pub module: String,
    /// What is taken from the module, by the names that it has there.
    pub names: Vec<String>,
    /// The whole statement, or its first 200 bytes.
    pub statement: String,
}

/// What one file defines and imports.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The path to read or cite.
    pub path: String,
    /// The language that parsed the file. Without one the definitions are guesses, and the imports
    /// are unknown, although the list is empty.
    pub language: Option<String>,
    /// Why the lists may be incomplete, such as a syntax error. It completes a sentence that begins
    /// with the path.
    pub problem: Option<String>,
    /// In the order of the file.
    pub definitions: Vec<Definition>,
    /// One for each module that is imported.
    pub imports: Vec<Import>,
}

/// What a line does with a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It defines the name.
    Definition,
    /// It announces a definition, as a C prototype does.
    Declaration,
    /// It calls a function or constructs a type.
    Call,
    /// It imports the name.
    Import,
    /// Any other use in code.
    #[default]
    Use,
    /// The name is in a comment or prose. A [`Reference`] counts a string as this too.
    Mention,
    /// It makes a subtype, or overrides a method. A [`Reference`] never has this role.
    Implementation,
    /// The name is in a string of a source file. A [`Reference`] never has this role.
    String,
}

impl Role {
    /// The role's name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::Declaration => "declaration",
            Self::Call => "call",
            Self::Import => "import",
            Self::Use => "use",
            Self::Mention => "mention",
            Self::Implementation => "implementation",
            Self::String => "string",
        }
    }
}

/// A line on which a name stands as a whole word.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reference {
    /// The path to read or cite.
    pub path: String,
    /// The line's number.
    pub line: u32,
    /// The line without its indentation. A long one is cut around the name.
    pub text: String,
    /// What the line does with the name.
    pub role: Role,
    /// The qualified name of the innermost definition around it.
    pub holder: Option<String>,
    /// Whether the line is in a test.
    pub is_test: bool,
    /// False where the name is qualified, and nothing ties this line to the qualifier.
    pub is_likely: bool,
}

/// How many lines of one file hold a name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// The path to read or cite.
    pub path: String,
    /// The lines that define the name.
    pub definitions: u32,
    /// The lines that announce a definition.
    pub declarations: u32,
    /// The lines that call it.
    pub calls: u32,
    /// The lines that import it.
    pub imports: u32,
    /// The lines that use it in any other way.
    pub uses: u32,
    /// The lines that have it in a comment, a string or prose.
    pub mentions: u32,
    /// How many of those, mentions aside, are in tests.
    pub in_tests: u32,
    /// The lines whose role is unknown, because too many files hold the name to parse them all.
    pub unsorted: u32,
    /// Whether the roles were guessed, because no language parsed the file.
    pub is_guess: bool,
}

/// Where a name is used.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// The likely ones come first. Then come files with definitions, other source, and tests.
    pub references: Vec<Reference>,
    /// Every file that holds the name, whether or not its lines are listed.
    pub files: Vec<Tally>,
}

/// A definition that much else depends on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landmark {
    /// The definition itself.
    pub definition: Definition,
    /// How many other source files were seen to use its name. Of a large project only a sample is
    /// read.
    pub users: u32,
}
