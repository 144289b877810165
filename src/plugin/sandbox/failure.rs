//! Turns the way that a call ended into a diagnostic that names the cause and the remedy.

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::remedy::Remedy;
use proagent_base::storage::MIB;
use proagent_base::text::one_line;
use wasmtime::Trap;
use wasmtime::component::ResourceTableError;
use wasmtime_wasi::I32Exit;

use super::deadline::TimedOut;
use super::guest::MAX_HANDLES;
use super::memory::{MAX_MEMORIES, MAX_TRANSFER_BYTES};
use super::services::Guest;

const MAX_QUOTED_BYTES: usize = 1000;

/// The guest returned `message` as its error.
pub fn returned(guest: &Guest, message: &str) -> Diagnostic {
    let phase = guest.phase.name();
    let message = one_line(message, MAX_QUOTED_BYTES);
    refused_memory(guest).unwrap_or_else(|| {
        Diagnostic::new(Code::PluginError, format!("`{phase}` failed: {message}"))
    })
}

/// Adds where a script was to the diagnostic of a limit that stopped it.
pub fn with_place(failure: Diagnostic, stack: &str) -> Diagnostic {
    let is_own = |frame: &&str| !frame.contains("/node_modules/");
    let frame = stack.lines().find(is_own).or(stack.lines().next()).unwrap_or_default();
    let place = frame.trim_end_matches(')').rsplit(" (").next().unwrap_or_default();
    let without_column = place.rsplit_once(':').map_or(place, |(start, _)| start);
    let shown = one_line(without_column.trim_start_matches("/workspace/"), 300);
    failure.with_detail(&format!("near {shown}"))
}

/// The guest was stopped, or stopped itself. `out_of_fuel` is what to say if that is why.
pub fn stopped(guest: &Guest, error: &wasmtime::Error, out_of_fuel: String) -> Diagnostic {
    let phase = guest.phase.name();
    let trap = error.downcast_ref::<Trap>();
    let cause = error.root_cause().to_string();
    if let Some(TimedOut(diagnostic)) = error.downcast_ref() {
        return diagnostic.clone();
    } else if trap == Some(&Trap::OutOfFuel) {
        return Diagnostic::new(Code::FuelExhausted, out_of_fuel).with_remedy(Remedy::RaiseFuel);
    } else if let Some(diagnostic) = refused_memory(guest) {
        return diagnostic;
    }

    // wasmtime has no public type for these errors, so only their text tells them apart.
    if cause.contains("fuel allocated for hostcalls") {
        let code = if guest.phase.is_answering() { Code::InvalidOutput } else { Code::Trap };
        let limit = MAX_TRANSFER_BYTES / MIB;
        let message = format!(
            "`{phase}` handed over more than {limit} MiB at once, so its reply was dropped"
        );
        return Diagnostic::new(code, message);
    } else if cause.contains("Cannot allocate memory") {
        let message =
            "the system refused the memory to run it; raise the cap on address space (`ulimit -v`)";
        return Diagnostic::new(Code::MemoryLimit, message);
    } else if cause.contains("memory count too high") {
        return Diagnostic::new(
            Code::MemoryLimit,
            format!("the plugin has more than {MAX_MEMORIES} memories"),
        );
    }

    let what = if let Some(I32Exit(status)) = error.downcast_ref() {
        format!("exited with status {status}")
    } else if let Some(ResourceTableError::Full) = error.downcast_ref() {
        format!("held more than {MAX_HANDLES} handles")
    } else if trap == Some(&Trap::StackOverflow) {
        "overflowed its stack".into()
    } else {
        format!("crashed ({})", one_line(cause.trim_start_matches("wasm trap: "), 300))
    };
    let words = last_words(&guest.stderr.text()).map(|words| format!(": {words}"));
    Diagnostic::new(Code::Trap, format!("`{phase}` {what}{}", words.unwrap_or_default()))
}

fn refused_memory(guest: &Guest) -> Option<Diagnostic> {
    let phase = guest.phase.name();
    let limit = guest.context.limits.max_memory_mib;
    let message = format!("`{phase}` was refused memory (the limit is {limit} MiB)");
    guest
        .memory
        .has_refused
        .then(|| Diagnostic::new(Code::MemoryLimit, message).with_remedy(Remedy::RaiseMemory))
}

/// A Rust or Go panic's message if there is one, and otherwise the last few lines.
fn last_words(stderr: &str) -> Option<String> {
    let is_go_panic =
        |line: &&str| line.starts_with("panic: ") || line.starts_with("fatal error: ");
    if let Some(line) = stderr.lines().rfind(is_go_panic) {
        return Some(one_line(line, MAX_QUOTED_BYTES));
    }
    let stderr =
        stderr.rsplit_once("note: run with `RUST_BACKTRACE").map_or(stderr, |it| it.0).trim_end();
    let last_lines = || {
        let start = stderr.rmatch_indices('\n').nth(2).map_or(0, |(at, _)| at);
        start.max(stderr.ceil_char_boundary(stderr.len().saturating_sub(MAX_QUOTED_BYTES)))
    };
    let start = stderr.rfind("panicked at").unwrap_or_else(last_lines);
    Some(one_line(&stderr[start..], MAX_QUOTED_BYTES)).filter(|words| !words.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_go_panic_keeps_its_message_and_not_its_frames() {
        let stderr = "starting\npanic: no such page\n\ngoroutine 1 [running]:\nmain.f()\n\ta.go:3\nmain.g()\n\ta.go:9\n";
        assert_eq!(last_words(stderr).unwrap(), "panic: no such page");
    }
}
