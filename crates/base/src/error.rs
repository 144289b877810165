//! The error that ends a command, as opposed to a diagnostic, which ends one framework.

use std::fmt;
use std::path::Path;

use crate::answer::{Code, Diagnostic};
use crate::remedy::Remedy;

/// Why a host could not do what it was asked.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    remedy: Option<Remedy>,
    source: Option<std::io::Error>,
}

/// What an [`Error`] is about, for a caller that treats some differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The query, or something else that the caller gave, cannot be used.
    InvalidInput,
    /// The folder is not a project, or is one that no framework may read.
    NoProject,
    /// `proagent.toml`, the session, the approvals or an agent's settings are damaged or too new.
    StoredFile,
    /// The project's `adapter.json` files are invalid.
    ProjectAdapters,
    /// A plugin cannot be found, fetched or loaded.
    Plugin,
    /// The system refused something. The error's source says what.
    Io,
    /// The work was cancelled, or ended by a fault in proagent itself.
    Interrupted,
}

#[doc(hidden)]
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[doc(hidden)]
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, hint: None, remedy: None, source: None }))
    }

    #[doc(hidden)]
    pub fn invalid_input(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::InvalidInput, message)
    }

    #[doc(hidden)]
    pub fn plugin(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Plugin, message)
    }

    #[doc(hidden)]
    pub fn stored_file(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::StoredFile, message)
    }

    /// A failure to `action` the file at `path`.
    #[doc(hidden)]
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::system(&format!("{action} `{}`", path.display()), cause)
    }

    /// A failure of the system's, which kept us from doing `action`.
    #[doc(hidden)]
    pub fn system(action: &str, cause: &std::io::Error) -> Self {
        let mut error = Self::of_kind(ErrorKind::Io, format!("cannot {action}: {cause}"));
        error.0.source = Some(match cause.raw_os_error() {
            Some(code) => std::io::Error::from_raw_os_error(code),
            None => std::io::Error::new(cause.kind(), cause.to_string()),
        });
        error
    }

    /// Puts what the message is about in front of it.
    #[doc(hidden)]
    pub fn about(mut self, subject: &str) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Adds advice that reads the same in every front end.
    #[doc(hidden)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        (self.0.hint, self.0.remedy) = (Some(hint.into()), None);
        self
    }

    /// Adds advice that each front end words for itself.
    #[doc(hidden)]
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        (self.0.hint, self.0.remedy) = (Some(remedy.to_string()), Some(remedy));
        self
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    #[doc(hidden)]
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// The same problem as one that costs a single framework its answer.
    #[doc(hidden)]
    pub fn to_load_failure(&self) -> Diagnostic {
        match (self.remedy(), self.hint()) {
            (Some(remedy), _) => {
                Diagnostic::new(Code::LoadFailed, self.to_string()).with_remedy(remedy.clone())
            }
            (None, Some(hint)) => Diagnostic::new(Code::LoadFailed, format!("{self}; {hint}")),
            (None, None) => Diagnostic::new(Code::LoadFailed, self.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_ref()?)
    }
}
