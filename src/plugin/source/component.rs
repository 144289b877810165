//! A plugin that is one WebAssembly component.

use std::io;
use std::path::Path;

use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, MIB};

use crate::plugin::{MAX_COMPONENT_BYTES, Plugin};

pub fn plugin(label: String, bytes: Vec<u8>) -> Plugin {
    let sha256 = storage::sha256(&bytes);
    Plugin::component(label, bytes.into(), sha256)
}

/// Reads a plugin's entry file, which may be no larger than a component.
pub fn read(path: &Path, label: &str) -> Result<Vec<u8>> {
    storage::read_regular(path, MAX_COMPONENT_BYTES).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => too_large(label),
        _ => Error::plugin(format!("cannot read `{label}`: {error}")),
    })
}

pub fn too_large(label: &str) -> Error {
    Error::plugin(format!("`{label}` is over the size limit of {} MiB", MAX_COMPONENT_BYTES / MIB))
        .with_hint("build it in release mode, without debug information")
}
