//! What the host lists of a file.

/// A visible file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct File {
    /// The path to read or cite.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// An opaque token that changes when the file does.
    pub stamp: u64,
}
