//! The error that ends a command, as opposed to a diagnostic, which ends one framework.

use std::fmt;

/// Why a host could not do what it was asked.
#[derive(Debug)]
pub struct Error {
    message: String,
    hint: Option<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// A failure to `action` the file at `path`.
    pub(crate) fn io(action: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot {action} `{}`: {cause}", path.display()))
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    pub(crate) fn with_hint_inline(&self) -> String {
        self.hint.as_ref().map_or_else(|| self.message.clone(), |hint| format!("{self}; {hint}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
