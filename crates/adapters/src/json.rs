//! Parses JSON within limits on its shape, and reads values that may have the wrong type.
//!
//! The size limit alone is not enough: a small file can hold thousands of list items that are
//! costly to check.

use serde_json::Value;
use serde_json::value::RawValue;

/// The most levels of nesting in a file. A valid manifest has six.
pub const MAX_DEPTH: usize = 32;

/// The most values in a file. A usual manifest has under a hundred.
pub const MAX_VALUES: usize = 10_000;

pub enum Failure {
    Malformed { line: usize, column: usize },
    TooComplex,
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        // Only the message tells `serde_json`'s own limit on depth from a fault of syntax.
        if error.to_string().starts_with("recursion limit") {
            return Self::TooComplex;
        }
        Self::Malformed { line: error.line(), column: error.column().max(1) }
    }
}

pub fn parse(text: &str) -> Result<Value, Failure> {
    // This refuses the key that `serde_json` reserves. A `Value` would parse the string under that
    // key, and so take a manifest inside a string for the file's own.
    serde_json::from_str::<&RawValue>(text)?;
    let value = serde_json::from_str(text)?;
    match count_values(&value, 1) {
        Some(count) if count <= MAX_VALUES => Ok(value),
        _ => Err(Failure::TooComplex),
    }
}

/// The number of values in one that stands at `depth`, with itself. None if any is too deep.
fn count_values(value: &Value, depth: usize) -> Option<usize> {
    if depth > MAX_DEPTH {
        return None;
    }
    let members = value.as_object().into_iter().flat_map(|object| object.values());
    let mut inner = items(value).iter().chain(members);
    inner.try_fold(1, |count, it| Some(count + count_values(it, depth + 1)?))
}

/// A list's items; none for any other value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text; empty for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
