//! What the user can do about a problem. The layers below the front ends choose a remedy, and each
//! front end puts it in the words that its reader can act on.

use std::fmt;

use crate::grant::Grant;

/// It displays in words that suit any caller, with no flag or command in them.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    RaiseFuel,
    RaiseTimeout,
    RaiseMemory,
    RaiseCloneSize,
    RaiseBudget,
    NameRoot,
    /// Holds the path to allow.
    AllowRead(String),
    /// Holds the outside folder to add, if it is known.
    AddFolder(Option<String>),
    /// Holds the spec to approve.
    ApproveFramework(String),
    ApproveLanguage(String),
    ApprovePinnedFrameworks,
    MovePin,
    /// For a plugin that is slow to fetch.
    WarmCache,
    ShowStatus,
    MendAdapters,
    /// Holds the framework's spec or name, and what to grant it.
    GrantNetwork(String, Box<Grant>),
    /// The same for a server that was refused requests, with the tools that `--tool` must then name.
    AllowRequests(String, Box<Grant>, Vec<String>),
    /// Holds the framework's spec or name.
    AcceptTools(String),
    /// Holds the server's name.
    CallTools(String),
    ShowNeeds,
    /// For a framework with a grant that was not asked.
    AskRemote,
    SetVariable,
    /// Holds the command that gets the rest of an answer, and its target.
    Call(&'static str, String),
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RaiseFuel => f.write_str("the limit on fuel can be raised"),
            Self::RaiseTimeout => f.write_str("the limit on time can be raised"),
            Self::RaiseMemory => f.write_str("the limit on memory can be raised"),
            Self::RaiseCloneSize => f.write_str("the limit on a clone's size can be raised"),
            Self::RaiseBudget => f.write_str("ask for more bytes"),
            Self::NameRoot => f.write_str("go to a project's folder, or name one as the root"),
            Self::AllowRead(path) => write!(f, "the user can allow reading `{path}`"),
            Self::AddFolder(Some(folder)) => write!(f, "the user can add the folder `{folder}`"),
            Self::AddFolder(None) => f.write_str("the user can add an outside folder"),
            Self::ApproveFramework(spec) | Self::ApproveLanguage(spec) => {
                write!(f, "the user can approve `{spec}`")
            }
            Self::ApprovePinnedFrameworks => f.write_str("the user can approve the project's pins"),
            Self::MovePin => f.write_str("restore the pin, or update the plugin"),
            Self::WarmCache => f.write_str("ask again later, or ask it alone"),
            Self::ShowStatus => f.write_str("the project's status says which"),
            Self::MendAdapters => f.write_str("validating the installation shows every problem"),
            Self::GrantNetwork(..) | Self::AllowRequests(..) => {
                f.write_str("the user can grant it")
            }
            Self::AcceptTools(_) => f.write_str("the user can look at its tools, and accept them"),
            Self::CallTools(_) => f.write_str("its tools can be called"),
            Self::ShowNeeds => f.write_str("the list of frameworks shows what it needs"),
            Self::AskRemote => f.write_str("only a search that allows remote frameworks asks it"),
            Self::Call(command, target) => write!(f, "go on with `{command} {target}`"),
            Self::SetVariable => f.write_str("set it where proagent is started"),
        }
    }
}
