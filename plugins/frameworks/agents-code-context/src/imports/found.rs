//! The imports of one file, as its language spells them.

use serde::{Deserialize, Serialize};

use super::MAX_NAME_BYTES;

/// The most that one file's imports may spell in all. A grouped import repeats its prefix for each
/// member, so they can be far longer than the file.
const MAX_IMPORTS_BYTES: usize = 256 << 10;

/// One thing that a file imports.
#[derive(Serialize, Deserialize)]
pub struct Import {
    pub name: String,
    pub line: u32,
    pub is_declaration: bool,
}

/// Collects what a file imports, within the limits.
#[derive(Default)]
pub struct Found {
    pub imports: Vec<Import>,
    pub is_incomplete: bool,
    bytes: usize,
}

impl Found {
    /// Adds the name that `parts` spell together, and returns it unless a limit kept it out.
    pub fn add(&mut self, parts: &[&str], line: u32) -> Option<&mut Import> {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        if length > MAX_NAME_BYTES || self.bytes + length > MAX_IMPORTS_BYTES {
            self.is_incomplete = true;
            return None;
        }
        self.bytes += length;
        self.imports.push(Import { name: parts.concat(), line, is_declaration: false });
        self.imports.last_mut()
    }

    /// Adds each name that an import takes, after its module, or else the module alone.
    pub fn add_members(&mut self, import: &proagent_sdk::Import, separator: &str) {
        let module = import.module.as_str();
        let separator =
            if module.is_empty() || module.ends_with(separator) { "" } else { separator };
        for name in &import.names {
            self.add(&[module, separator, name], import.line);
        }
        if import.names.is_empty() {
            self.add(&[module], import.line);
        }
    }
}
