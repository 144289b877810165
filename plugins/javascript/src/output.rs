//! Writes to the host's stdout and stderr. The host takes a write that begins with a NUL and one of the
//! words below for a message to itself, and not for the adapter's output.

use wasip2::cli::{stderr, stdout};

/// The most that WASI takes in one blocking write.
const MAX_WRITE: usize = 4096;

const STDERR: u8 = 2;

/// Opens the stream each time, so that no handle ends up in a snapshot.
pub fn print(descriptor: u8, bytes: &[u8]) {
    let stream = if descriptor == STDERR { stderr::get_stderr() } else { stdout::get_stdout() };
    // The host may stop listening, which is no fault of the adapter's.
    _ = bytes.chunks(MAX_WRITE).try_for_each(|chunk| stream.blocking_write_and_flush(chunk));
}

/// Sends as many whole frames as fit in one write.
pub fn tell_stack(stack: &str) {
    let message = format!("\0stack\n{stack}").into_bytes();
    let fitting = &message[..message.len().min(MAX_WRITE)];
    let end = fitting.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    print(STDERR, &fitting[..end]);
}

pub fn tell_restored() {
    print(STDERR, b"\0restored\n");
}
