//! A plugin that is one WebAssembly component.

use proagent_base::error::Error;
use proagent_base::storage::{self, MIB};

use crate::plugin::{MAX_COMPONENT_BYTES, Plugin};

pub fn plugin(label: String, bytes: Vec<u8>) -> Plugin {
    let sha256 = storage::sha256(&bytes);
    Plugin::component(label, bytes.into(), sha256)
}

pub fn too_large(label: &str) -> Error {
    Error::plugin(format!("`{label}` is over the size limit of {} MiB", MAX_COMPONENT_BYTES / MIB))
        .with_hint("build it in release mode, without debug information")
}
