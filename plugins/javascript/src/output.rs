//! Writes to the host's stdout and stderr. The host takes a write that begins with a NUL and one of the
//! words below for a message to itself, and not for the adapter's output.

use std::cell::RefCell;

use wasip2::cli::{stderr, stdout};

/// The most that WASI takes in one blocking write.
const MAX_WRITE: usize = 4096;

/// The host keeps less than this of the output, so holding more back would be of no use.
const MAX_HELD: usize = 64 << 10;

pub const STDOUT: u8 = 1;
pub const STDERR: u8 = 2;

thread_local! {
    static HELD: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
}

/// Runs `action`, and lets what it prints through only if it succeeds.
pub fn unless_it_fails<T, E>(action: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    HELD.set(Some(Vec::new()));
    let result = action();
    if let (Some(held), Ok(_)) = (HELD.take(), &result) {
        write(STDERR, &held);
    }
    result
}

/// Prints the JavaScript's own output.
pub fn print(descriptor: u8, bytes: &[u8]) {
    HELD.with_borrow_mut(|held| match held {
        Some(held) => {
            held.extend(bytes);
            if held.len() > 2 * MAX_HELD {
                held.drain(..held.len() - MAX_HELD);
            }
        }
        None => write(descriptor, bytes),
    });
}

/// Opens the stream each time, so that no handle ends up in a snapshot.
fn write(descriptor: u8, bytes: &[u8]) {
    let stream = if descriptor == STDERR { stderr::get_stderr() } else { stdout::get_stdout() };
    // The host may stop listening, which is no fault of the adapter's.
    _ = bytes.chunks(MAX_WRITE).try_for_each(|chunk| stream.blocking_write_and_flush(chunk));
}

/// Sends as many whole frames as fit in one write.
pub fn tell_stack(stack: &str) {
    let message = format!("\0stack\n{stack}").into_bytes();
    let fitting = &message[..message.len().min(MAX_WRITE)];
    let end = fitting.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    write(STDERR, &fitting[..end]);
}

pub fn tell_restored() {
    write(STDERR, b"\0restored\n");
}
