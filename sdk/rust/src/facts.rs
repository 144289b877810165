//! What a framework may say of its answer as data. The host then lays the answer out, judges it for
//! a prompt and words the next step as it does for its own frameworks.

use crate::Role;

/// What one snippet is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fact {
    /// Text that bears on the task, and nothing more particular.
    Passage,
    /// The definition or the file that the task names.
    Definition,
    /// One line on which the task's name stands.
    Reference {
        /// What the line does with the name.
        role: Role,
        /// The name of the definition around the line, if that is worth showing.
        holder: Option<String>,
    },
    /// A line that stands for a place which there was no room, or no cause, to quote.
    RunnerUp,
}

/// One of proagent's commands, which are also its tools for an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Searches for a task.
    Context,
    /// Lists the lines that have a name.
    References,
    /// Lists the definitions of a file, or maps a folder.
    Outline,
    /// Gives a definition or some lines.
    Read,
    /// Lists the commits that changed a definition or some lines.
    History,
    /// Lists what a definition calls.
    Callees,
}

/// A call that gets something which an answer leaves out. The host words it, and quotes the target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowUp {
    /// What is left out, as a clause: `lines 41-90 remain`.
    pub missing: String,
    /// What to call.
    pub command: Command,
    /// Its argument, without quotes.
    pub target: String,
}

impl FollowUp {
    /// Says that `command` with `target` gets what is `missing`.
    pub fn new(missing: impl Into<String>, command: Command, target: impl Into<String>) -> Self {
        Self { missing: missing.into(), command, target: target.into() }
    }
}
