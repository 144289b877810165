//! The plugins that are built into the binary.

use crate::error::{Error, Result};
use crate::plugin::{Plugin, Script};

/// Each one's name, SHA-256 and bytes.
static BUNDLE: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub const JAVASCRIPT: &str = "javascript";

pub fn plugin(name: &str) -> Result<Plugin> {
    let found = BUNDLE.iter().find(|(bundled, ..)| *bundled == name);
    let &(_, sha256, wasm) =
        found.ok_or_else(|| Error::plugin(format!("`{name}` is not built into this proagent")))?;
    Ok(Plugin { label: name.into(), wasm: wasm.into(), sha256: sha256.into(), script: None })
}

/// The JavaScript runtime, set to load `script`.
pub fn javascript(label: String, script: Script) -> Result<Plugin> {
    Ok(Plugin { label, script: Some(script), ..plugin(JAVASCRIPT)? })
}
