//! How wasmtime is configured. The compiler's process and the host must agree on it.

use proagent_base::storage::MIB;
use wasmtime::{Config, Engine, WasmBacktraceDetails};

/// An interpreter needs this much to recurse as deeply as scripts expect.
const WASM_STACK_BYTES: u64 = 16 * MIB;

/// Host services run on what the guest leaves of the same stack.
const HOST_STACK_BYTES: u64 = 8 * MIB;

pub fn new_engine() -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .max_wasm_stack(WASM_STACK_BYTES as usize)
        .async_stack_size((WASM_STACK_BYTES + HOST_STACK_BYTES) as usize)
        // The same plugin gives the same bytes on every processor.
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        // These make cached code larger and slower to load, and traces work without them.
        .generate_address_map(false)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable);
    if cfg!(unix) {
        config.native_unwind_info(false);
    }
    let caps = process_caps();
    // A copy-on-write image is a file in memory, which a cap on file size also counts.
    config.memory_init_cow(!caps.file_size);
    if caps.address_space {
        // Each memory usually reserves over 4 GiB, so that its code needs no bounds checks.
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(32 * MIB)
            .memory_guard_size(MIB / 16);
    }
    Engine::new(&config)
}

/// Which limits the system has put on this process. Shared machines often set some.
#[derive(Default)]
struct Caps {
    address_space: bool,
    file_size: bool,
}

#[cfg(unix)]
fn process_caps() -> Caps {
    use rustix::process::{Resource, getrlimit};

    let is_capped = |resource| getrlimit(resource).current.is_some();
    Caps { address_space: is_capped(Resource::As), file_size: is_capped(Resource::Fsize) }
}

#[cfg(not(unix))]
fn process_caps() -> Caps {
    Caps::default()
}
