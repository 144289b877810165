//! What the host's `syntax` service says of how definitions bear on one another: which lines mean
//! one, what it calls, and what implements it.

use crate::host::Services;
use crate::{Definition, Project, Result, Role};

/// A reply answers for only so many targets, so more than this would be sent in vain.
const TARGETS_PER_CALL: usize = 256;

/// What relations are asked of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target {
    /// All the definitions of a bare or qualified name. It need not have any.
    Name(String),
    /// One definition in a file.
    Place {
        /// The file.
        path: String,
        /// Its bare name. For [`Project::callees`], an empty one stands for the statement at `line`.
        name: String,
        /// One of its lines. With 0, it is all that the file defines under `name`, which may then be
        /// qualified.
        line: u32,
    },
}

impl From<&Definition> for Target {
    fn from(it: &Definition) -> Self {
        Self::Place { path: it.path.clone(), name: it.name.clone(), line: it.signature_first }
    }
}

/// How a name in the code is tied to a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tie {
    /// It was resolved to that definition.
    Resolved,
    /// It was resolved to something that the definition overrides or implements, so it may run it.
    Dispatched,
    /// It was resolved to something that overrides the definition, and so shares its name.
    Overriding,
    /// It could not be resolved.
    #[default]
    Unresolved,
    /// It was resolved to something else.
    Other,
}

/// A line that means a target, or may.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The path to read or cite.
    pub path: String,
    /// The line's number.
    pub line: u32,
    /// The line without its indentation. A long one is cut around the name.
    pub text: String,
    /// What the line does with the name.
    pub role: Role,
    /// The innermost definition around the name. Where the line defines that name, it is that
    /// definition.
    pub holder: Option<Definition>,
    /// Whether the line is in a test.
    pub is_test: bool,
    /// [`Tie::Other`] only where the target is a bare name, for which every line is listed.
    pub tie: Tie,
    /// From 0 to 1. It is 0.5 or more only if the line is resolved, or the target is a bare name.
    pub confidence: f64,
}

/// How many lines of one file have one role and one tie.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkCount {
    /// The path to read or cite.
    pub path: String,
    /// What the lines do with the name.
    pub role: Role,
    /// How they are tied to the target.
    pub tie: Tie,
    /// Whether they are in tests.
    pub is_test: bool,
    /// How many they are.
    pub lines: u32,
}

/// The lines that mean one target.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Links {
    /// What the target stands for.
    pub definitions: Vec<Definition>,
    /// The surest come first. Among equals come files with definitions, other source, and tests.
    pub links: Vec<Link>,
    /// Every line that was analysed, whether or not it is listed.
    pub counts: Vec<LinkCount>,
    /// The files that were too many to analyse, each with how many of its lines have the name.
    pub unanalysed: Vec<(String, u32)>,
    /// The files with the name that no language parsed, so that their roles are guessed.
    pub guessed: Vec<String>,
}

/// Something that a definition calls.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Callee {
    /// As it is written in the call.
    pub name: String,
    /// The file of the first such call.
    pub path: String,
    /// The line of that call.
    pub line: u32,
    /// That line without its indentation.
    pub text: String,
    /// [`Tie::Other`] is a local, a builtin, or something from outside the project. One that is
    /// dispatched implements the nearest resolved one before it, which has no body.
    pub tie: Tie,
    /// Given if it is resolved or dispatched. If it is unresolved, this is the project's only
    /// definition of that name, if there is just one.
    pub definition: Option<Definition>,
}

/// What one target calls.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Calls {
    /// In the order of the calls, and each once.
    pub callees: Vec<Callee>,
    /// Why the list may be incomplete, as a sentence.
    pub problem: Option<String>,
}

/// The subtypes of a type, or what overrides a member.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subtypes {
    /// The nearest come first.
    pub definitions: Vec<Definition>,
    /// False if too many files might hold one to analyse them all.
    pub is_complete: bool,
}

impl Project {
    /// The lines that mean each of the first `targets`, in order. They share the work of parsing.
    /// For each, it lists the first `limit` lines that have one of `roles`, and counts them all.
    ///
    /// The host answers for at least one target, and stops when it has used much of the plugin's
    /// time. So the list may be shorter than `targets`: ask again, or say what was left out.
    pub fn links(
        &self,
        targets: &[Target],
        scopes: &[String],
        roles: &[Role],
        limit: u32,
    ) -> Result<Vec<Links>> {
        self.services.links(&targets[..targets.len().min(TARGETS_PER_CALL)], scopes, roles, limit)
    }

    /// What each of the first `targets` calls, in order. As with [`links`](Self::links), the list may
    /// be shorter than `targets`.
    pub fn callees(&self, targets: &[Target]) -> Result<Vec<Calls>> {
        self.services.callees(&targets[..targets.len().min(TARGETS_PER_CALL)])
    }

    /// A type's subtypes at any remove, or all that overrides or implements a member.
    pub fn implementations(&self, target: &Target, scopes: &[String]) -> Result<Subtypes> {
        self.services.implementations(target, scopes)
    }

    /// The only roles that the current query asks for, as `references --only` does. Empty means any.
    pub fn wanted_roles(&self) -> Vec<Role> {
        self.services.wanted_roles()
    }
}
