//! Says what is wrong with a file that is not a usable plugin, and what to do about it. Each
//! message completes a sentence that begins with the plugin's name.

use wasmparser::{Parser, Payload};
use wasmtime::component::Component;

use super::bindings::PluginPre;
use super::engine::Runtime;
use super::state::State;
use crate::storage::MIB;
use crate::text::one_line;

pub const MAX_COMPONENT_BYTES: u64 = 64 * MIB;

const PACKAGE: &str = "proagent:context/";
const FRAMEWORK: &str = "proagent:context/framework";

pub fn check_form(bytes: &[u8]) -> Result<(), String> {
    const MAGIC: &[u8] = b"\0asm";
    let problem = if bytes.is_empty() {
        "is empty; build or download it again"
    } else if bytes.starts_with(b"version https://git-lfs") {
        "is a Git LFS pointer, not the plugin; run `git lfs pull`"
    } else if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        "is not WebAssembly; give a `.wasm` component, or a JavaScript module ending in `.mjs`"
    } else if Parser::is_core_wasm(bytes) {
        "is a core WebAssembly module, not a component; build it for `wasm32-wasip2`"
    } else if !ends_properly(bytes) {
        "is truncated or damaged; build or download it again"
    } else {
        return Ok(());
    };
    Err(problem.into())
}

fn ends_properly(bytes: &[u8]) -> bool {
    matches!(Parser::new(0).parse_all(bytes).last(), Some(Ok(Payload::End(_))))
}

pub fn invalid(error: &wasmtime::Error) -> String {
    let cause = one_line(&error.root_cause().to_string(), 300);
    format!("is not a valid component ({cause}); build it again")
}

/// Checks the component's imports and exports against the host's.
pub fn link(runtime: &Runtime, component: &Component) -> Result<PluginPre<State>, String> {
    let linked = runtime.linker.instantiate_pre(component);
    let cause = |error: wasmtime::Error| one_line(&format!("{error:#}"), 300);
    let signature = component.component_type();
    let mut exports = signature.exports(&runtime.engine).map(|(name, _)| name);
    let Some(exported) = exports.find(|name| name.split('@').next() == Some(FRAMEWORK)) else {
        return Err(format!(
            "is a component, but does not export `{FRAMEWORK}`; build it against proagent's WIT package"
        ));
    };
    let version = one_line(exported.split_once('@').map_or("none", |(_, version)| version), 40);
    if !version.starts_with("1.") {
        return Err(format!(
            "is built for version {version} of the plugin interface, and this proagent runs 1.x; \
             rebuild the plugin, or update proagent"
        ));
    }
    let linked = linked.map_err(|error| {
        let cause = cause(error);
        let remedy = match cause.contains(PACKAGE) {
            true => "update proagent, or rebuild the plugin against this version's WIT package",
            false => "a plugin may import only proagent's services and WASI 0.2, without HTTP",
        };
        format!("needs an import that this proagent does not provide ({cause}); {remedy}")
    })?;
    PluginPre::new(linked).map_err(|error| {
        format!(
            "does not match the plugin interface ({}); rebuild it against proagent's WIT package",
            cause(error)
        )
    })
}
