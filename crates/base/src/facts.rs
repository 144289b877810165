//! What a framework says of its answer as data, so that nothing has to read its prose.

use serde::Serialize;

/// What a [`Snippet`](crate::Snippet) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SnippetKind {
    /// Text that bears on the task, and nothing more particular.
    Passage,
    /// The definition or the file that the task names.
    Definition,
    /// One line on which the task's name stands.
    Reference,
    /// A line that stands for a place which is not quoted.
    RunnerUp,
}

/// What a line does with a name. Where it does several things, the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReferenceKind {
    /// It defines the name.
    Definition,
    /// It only announces a definition, as a C prototype does.
    Declaration,
    /// It imports the name.
    Import,
    /// It makes a subtype, or overrides a method.
    Implementation,
    /// It calls a function, or constructs a type.
    Call,
    /// It has the name in code in any other way.
    Use,
    /// It has the name in a string of a source file.
    String,
    /// It has the name in a comment or in prose.
    Mention,
}

impl ReferenceKind {
    /// Every role.
    pub const ALL: [Self; 8] = [
        Self::Definition,
        Self::Declaration,
        Self::Import,
        Self::Call,
        Self::Use,
        Self::Implementation,
        Self::String,
        Self::Mention,
    ];

    /// The word for it in JSON and after `--only`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::Declaration => "declaration",
            Self::Import => "import",
            Self::Call => "call",
            Self::Use => "use",
            Self::Implementation => "implementation",
            Self::String => "string",
            Self::Mention => "mention",
        }
    }

    /// The role that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }
}

/// A call that gets something which an answer leaves out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FollowUp {
    /// What that is, such as `lines 41-90 remain`.
    pub missing: String,
    /// The command or tool: `context`, `references`, `callees`, `outline`, `read` or `history`.
    pub command: &'static str,
    /// Its argument. It comes from a plugin, so quote it before giving it to a shell.
    pub target: String,
}

impl FollowUp {
    #[doc(hidden)]
    pub fn new(missing: String, command: &'static str, target: String) -> Self {
        Self { missing, command, target }
    }
}
