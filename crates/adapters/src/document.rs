//! Reads a manifest or a declaration. Its size, then secrets, then its syntax can each refuse it.

use std::io::ErrorKind;
use std::path::Path;

use proagent_base::storage;
use proagent_base::text::{Decoded, unix_line_ends};
use serde_json::Value;

use super::json::{self, Failure, MAX_DEPTH, MAX_VALUES};
use super::{Problem, secrets};

pub const MAX_BYTES: u64 = 256 * 1024;

/// The JSON in the file at `path`, which a problem calls `file`.
pub fn read(path: &Path, file: &str) -> Result<Value, Problem> {
    let bytes = storage::read_regular(path, MAX_BYTES).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => {
            let message = format!("the file is over {} KiB: shorten it", MAX_BYTES / 1024);
            Problem::at(file, "manifest-too-large", message)
        }
        _ => Problem::unreadable(file, &error),
    })?;
    // Binary data is screened too, and then fails as JSON.
    let decoded = Decoded::new(&bytes);
    let text = unix_line_ends(&decoded.text);
    if let Some(secrets::Found { kind, line }) = secrets::find(&text) {
        let message = format!("line {line} seems to hold {kind}: remove or reword it");
        return Err(Problem::at(file, "secret-like-content", message));
    }
    json::parse(&text).map_err(|failure| match failure {
        Failure::Malformed { line, column } => {
            let message = format!(
                "the JSON breaks at line {line}, column {column}: correct it, and leave out \
                 comments and trailing commas"
            );
            Problem::at(file, "malformed-json", message)
        }
        Failure::TooComplex => {
            let message = format!(
                "the file has over {MAX_VALUES} values or over {MAX_DEPTH} levels of nesting: \
                 simplify it"
            );
            Problem::at(file, "manifest-too-complex", message)
        }
    })
}
