//! Says what is wrong with a file that cannot be compiled, and what to do about it. Each message
//! completes a sentence that begins with the plugin's name.

use proagent_base::text::one_line;
use wasmparser::{Parser, Payload, Validator, WasmFeatures};
use wasmtime::Engine;

use crate::plugin::WASM_MAGIC;

/// Checks that the bytes are a whole component.
pub fn check(bytes: &[u8]) -> Result<(), String> {
    let problem = if bytes.is_empty() {
        "is empty; build or download it again"
    } else if bytes.starts_with(b"version https://git-lfs") {
        "is a Git LFS pointer, not the plugin; run `git lfs pull`"
    } else if !bytes.starts_with(WASM_MAGIC) && !WASM_MAGIC.starts_with(bytes) {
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

/// Compiles a component, once it is known to be valid. The compiler would find a fault only on reaching it.
pub fn compile(engine: &Engine, wasm: &[u8]) -> Result<Vec<u8>, String> {
    let validate = |features| Validator::new_with_features(features).validate_all(wasm).map(drop);
    match validate(engine.get_wasm_features()) {
        Ok(()) => engine.precompile_component(wasm).map_err(|error| invalid(&error)),
        Err(error) if validate(WasmFeatures::all()).is_ok() => Err(format!(
            "uses a feature of WebAssembly that proagent lacks ({}); build it without that, for \
             WASI 0.2 and one thread",
            one_line(error.message(), 300)
        )),
        Err(error) => Err(invalid(&error.into())),
    }
}

pub fn invalid(error: &wasmtime::Error) -> String {
    let cause = one_line(&error.root_cause().to_string(), 300);
    format!("is not a valid component ({cause}); build it again")
}
