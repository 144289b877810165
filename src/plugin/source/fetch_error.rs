//! Why a fetch failed.

use std::fmt::Display;
use std::time::Duration;

use proagent_base::error::Error;
use proagent_base::remedy::Remedy;
use proagent_base::storage::MIB;
use proagent_base::text::one_line;

use super::address::without_credentials;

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

    pub fn too_slow(what: &str, limit: Duration) -> Self {
        Self::with_remedy(format!("{what} {} s", limit.as_secs_f64()), Remedy::RaiseTimeout)
    }

    pub fn has_met_limit(&self) -> bool {
        matches!(self.remedy, Some(Remedy::RaiseTimeout | Remedy::RaiseCloneSize))
    }

    /// For a URL that was tried as a file, which failed with this, and then as a repository.
    pub fn and_as_repository(self, other: &Self) -> Self {
        format!("{}; and as a git URL, {}", self.message, other.message).into()
    }

    /// For a fetch that failed with this after one with the checkout's header had failed with `first`.
    pub fn after_checkouts_header(mut self, first: &Self) -> Self {
        if first.message != self.message {
            self.message += &format!("; and with the checkout's `extraHeader`, {}", first.message);
        }
        self
    }

    pub fn into_error(self, spec: &impl Display) -> Error {
        self.into_cause().about(&format!("cannot fetch `{spec}`"))
    }

    /// The error by itself, for a caller that says what was being fetched.
    pub fn into_cause(self) -> Error {
        let error = Error::plugin(self.message);
        match self.remedy {
            Some(remedy) => error.with_remedy(remedy),
            None => error,
        }
    }
}

impl From<Error> for FetchError {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), remedy: error.remedy().cloned() }
    }
}

impl From<String> for FetchError {
    fn from(message: String) -> Self {
        Self { message, remedy: None }
    }
}

/// The causes of an error in one line, without the credentials of any URL in them.
pub fn describe(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let mut causes: Vec<String> = causes.map(|cause| cause.to_string()).collect();
    causes.dedup_by(|inner, outer| outer.contains(inner.as_str()));
    let cleaned = |word: &str| {
        let start = word.trim_end_matches([')', ':']);
        without_credentials(start) + &word[start.len()..]
    };
    let words: Vec<_> = causes.join(": ").split(' ').map(cleaned).collect();
    one_line(&words.join(" "), 600)
}
