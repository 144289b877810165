//! Starts the compiler's process, and waits for it no longer than it may take.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use proagent_base::text::one_line;
use wasmtime::Engine;

use super::{Budget, Failure, POLL, child, form};
use crate::plugin::Cancellation;

/// None if this program cannot act as the compiler.
pub(super) fn start(budget: Budget) -> Option<io::Result<Child>> {
    let start = || {
        let mut command = Command::new(own_program()?);
        command.args([child::ARGUMENT, &budget.memory_mib.to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    };
    child::is_available().then(start)
}

/// Linux can still start a program whose file an upgrade has replaced.
fn own_program() -> io::Result<PathBuf> {
    let named = std::env::current_exe();
    let running = PathBuf::from("/proc/self/exe");
    if named.as_ref().is_ok_and(|path| path.exists()) || !running.exists() {
        named
    } else {
        Ok(running)
    }
}

/// Has a started `child` compile `wasm`. The process has ended when this returns.
pub(super) fn compile(
    mut child: Child,
    wasm: &[u8],
    budget: Budget,
    cancellation: &Cancellation,
) -> Result<Vec<u8>, Failure> {
    let piped = "the child's streams are piped";
    let mut input = child.stdin.take().expect(piped);
    let output = child.stdout.take().expect(piped);
    let errors = child.stderr.take().expect(piped);
    let output = in_thread(|| read_all(output));
    let errors = in_thread(|| read_all(errors));
    // If the child has died, its status says more than this would.
    let length = (wasm.len() as u64).to_le_bytes();
    input.write_all(&length).and_then(|()| input.write_all(wasm)).ok();

    let output = wait_for(&output, budget, cancellation);
    if output.is_err() {
        child.kill().ok();
    }
    let status = child.wait();
    let output = output?;
    let text = |bytes: &[u8]| one_line(&String::from_utf8_lossy(bytes), 400);
    match status.as_ref().ok().and_then(|status| status.code()) {
        Some(0) => Ok(output),
        Some(child::REFUSED) => Err(Failure::Refused(text(&output))),
        Some(child::OUT_OF_MEMORY) => Err(Failure::OutOfMemory),
        _ => match text(&errors.recv().unwrap_or_default()) {
            // Rust says this before it aborts.
            errors if errors.contains("memory allocation of") => Err(Failure::OutOfMemory),
            errors => {
                let status = status.map_or_else(|error| error.to_string(), |it| it.to_string());
                Err(Failure::Refused(format!("made the compiler fail ({status}) {errors}")))
            }
        },
    }
}

/// Compiles a bundled plugin in this process, on threads that no search is waiting for. Work that is given up goes on
/// until it ends, since a thread cannot be stopped.
pub(super) fn compile_here(
    engine: &Engine,
    wasm: &[u8],
    budget: Budget,
    cancellation: &Cancellation,
) -> Result<Vec<u8>, Failure> {
    let engine = engine.clone();
    let wasm = wasm.to_vec();
    let compiled = in_thread(move || {
        let threads = rayon::ThreadPoolBuilder::new().build();
        let threads = threads.map_err(|error| format!("cannot be compiled: {error}"))?;
        threads.install(|| form::compile(&engine, &wasm))
    });
    wait_for(&compiled, budget, cancellation)?.map_err(Failure::Refused)
}

fn read_all(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).ok();
    bytes
}

/// If no thread starts, the channel closes with nothing in it.
fn in_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).ok()).ok();
    receiver
}

fn wait_for<T>(
    result: &Receiver<T>,
    budget: Budget,
    cancellation: &Cancellation,
) -> Result<T, Failure> {
    let started = Instant::now();
    loop {
        match result.recv_timeout(POLL) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Failure::Refused("made the compiler fail".into()));
            }
            Err(_) if cancellation.is_set() => return Err(Failure::Cancelled),
            Err(_) if started.elapsed() > budget.time => return Err(Failure::TimedOut),
            Err(_) => {}
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_child_that_takes_too_long_is_killed() {
        let mut command = Command::new("sleep");
        command.arg("1000").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        let process = rustix::process::Pid::from_child(&child);
        let budget = Budget { time: Duration::from_millis(20), memory_mib: 1 };
        let outcome = compile(child, b"", budget, &Cancellation::default());
        assert!(matches!(outcome, Err(Failure::TimedOut)));
        assert!(rustix::process::test_kill_process(process).is_err());
    }
}
