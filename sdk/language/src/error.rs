//! How parsing fails.

/// Any error. Its message tells the user why a file was not parsed.
pub type Error = Box<dyn std::error::Error>;

/// The result of parsing. A syntax error is no failure: it goes in
/// [`Parsed::errors`](crate::Parsed::errors).
pub type Result<T, E = Error> = std::result::Result<T, E>;
