//! Reads the project's files within size limits, and words the warnings about those that are odd.

use proagent_sdk::Project;

use crate::document::Document;

/// The most that is read of a contract, standard, skill or memory file. It is sixteen times a
/// default answer.
const MAX_DOCUMENT_BYTES: usize = 256 << 10;

/// The largest source file that is analysed. A larger one is a bundle or a table.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// A Markdown file, as far as it can be read. Adds a warning unless that is all of it.
pub fn document(project: &Project, path: &str, warnings: &mut Vec<String>) -> Document {
    let mut text = project.text(path).unwrap_or_else(|error| {
        warnings.push(error.to_string());
        String::new()
    });
    if text.len() > MAX_DOCUMENT_BYTES {
        let limit = text.floor_char_boundary(MAX_DOCUMENT_BYTES);
        text = text[..text[..limit].rfind('\n').unwrap_or(limit)].into();
        let kib = MAX_DOCUMENT_BYTES >> 10;
        warnings.push(format!("only the first {kib} KiB of `{path}` were read"));
    }
    Document::parse(path, text)
}

pub fn too_large(path: &str) -> String {
    format!("`{path}` was not analysed: it is over {} MiB", MAX_SOURCE_BYTES >> 20)
}

/// A file's text, or else the warning about it. A binary file counts as empty.
pub fn text_unless_binary(project: &Project, path: &str) -> Result<String, String> {
    match project.text(path).map_err(|error| error.to_string()) {
        // The host's errors have no kind, only a message.
        Err(message) if message.ends_with("not text") => Ok(String::new()),
        result => result,
    }
}
