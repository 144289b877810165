//! The compiler's process. It is this same program, started again with a special argument.
//!
//! Its input is a component's length and then its bytes. Its output is the native code, or else
//! why there is none.

use std::io::{self, Read, Write};
use std::process::exit;
use std::sync::atomic::{AtomicBool, Ordering};

use proagent_base::storage::MIB;

use super::{POLL, form, new_engine};
use crate::plugin::MAX_COMPONENT_BYTES;

/// The next argument is the limit on memory, in MiB.
pub(super) const ARGUMENT: &str = "__proagent-compiler";

/// Exit statuses.
pub(super) const REFUSED: i32 = 10;
pub(super) const OUT_OF_MEMORY: i32 = 11;

/// Whether this program has shown that it knows the argument.
static IS_AVAILABLE: AtomicBool = AtomicBool::new(false);

/// Lets plugins be compiled in a child process. Call it first in `main`.
///
/// Compiling a hostile plugin can take any amount of memory and time, and only a process can be
/// limited and stopped. A [`Host`](crate::Host) starts the current program again for that. In such a
/// child this function does the work and exits. Otherwise it returns at once.
///
/// A program that does not call it can compile only the bundled plugins, and scripts, which run in
/// one of those. Any other component fails to load, with a message that names this function.
pub fn run_compiler_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != ARGUMENT) {
        return IS_AVAILABLE.store(true, Ordering::Relaxed);
    }
    let memory_mib: u64 = arguments.next().and_then(|it| it.to_str()?.parse().ok()).unwrap_or(0);
    let (status, output) = match compile(memory_mib.saturating_mul(MIB)) {
        Ok(code) => (0, code),
        Err(problem) => (REFUSED, problem.into_bytes()),
    };
    let written = io::stdout().write_all(&output).and_then(|()| io::stdout().flush());
    exit(if written.is_ok() { status } else { 1 });
}

pub(super) fn is_available() -> bool {
    IS_AVAILABLE.load(Ordering::Relaxed)
}

fn compile(max_bytes: u64) -> Result<Vec<u8>, String> {
    let failed = |error: io::Error| format!("cannot be compiled: {error}");
    restrain_process(max_bytes);
    let wasm = read_component().map_err(failed)?;
    let spawn = |work: Box<dyn FnOnce() + Send>| std::thread::Builder::new().spawn(work);
    spawn(Box::new(exit_with_parent)).map_err(failed)?;
    spawn(Box::new(move || exit_over(max_bytes))).map_err(failed)?;
    form::compile(&new_engine().map_err(|error| format!("cannot be compiled: {error}"))?, &wasm)
}

fn read_component() -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    io::stdin().read_exact(&mut length)?;
    let mut wasm = vec![0; u64::from_le_bytes(length).min(MAX_COMPONENT_BYTES) as usize];
    io::stdin().read_exact(&mut wasm).map(|()| wasm)
}

/// The parent holds our input open, so it ends however the parent does.
fn exit_with_parent() {
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
    exit(1);
}

/// Not every system enforces a limit on memory, so the process watches its own.
fn exit_over(max_bytes: u64) {
    while memory_stats::memory_stats().is_none_or(|used| used.physical_mem as u64 <= max_bytes) {
        std::thread::sleep(POLL);
    }
    exit(OUT_OF_MEMORY);
}

/// Gives way to the queries that are running, and has the system stop what outruns the watch on
/// memory. It counts memory that is only reserved too, hence the margin.
#[cfg(unix)]
fn restrain_process(max_bytes: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    rustix::process::nice(5).ok();
    for (resource, most) in [(Resource::Data, max_bytes.saturating_mul(3) / 2), (Resource::Core, 0)]
    {
        let limit = getrlimit(resource);
        let current = Some(limit.current.map_or(most, |current| current.min(most)));
        setrlimit(resource, Rlimit { current, ..limit }).ok();
    }
}

#[cfg(not(unix))]
fn restrain_process(_: u64) {}
