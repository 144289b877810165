//! Why a fetch failed.

use crate::error::Error;
use crate::remedy::Remedy;
use crate::storage::MIB;

/// The end of a sentence that begins with the spec, and what to do about it.
pub struct FetchError {
    message: String,
    remedy: Option<Remedy>,
}

impl FetchError {
    pub fn with_remedy(message: String, remedy: Remedy) -> Self {
        Self { message, remedy: Some(remedy) }
    }

    pub fn too_large(max_bytes: u64) -> Self {
        let message = format!("it is over the size limit of {} MiB", max_bytes / MIB);
        Self::with_remedy(message, Remedy::RaiseCloneSize)
    }

    pub fn into_error(self, spec: &super::GitSpec) -> Error {
        let error = Error::plugin(format!("cannot fetch `{spec}`: {}", self.message));
        match self.remedy {
            Some(remedy) => error.with_remedy(remedy),
            None => error,
        }
    }
}

impl From<String> for FetchError {
    fn from(message: String) -> Self {
        Self { message, remedy: None }
    }
}
