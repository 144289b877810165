//! Takes whatever a guest prints, and keeps the end of it for diagnostics.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

const KEPT_BYTES: usize = 32 * 1024;

/// The most that a guest may hand over in one write.
pub const WRITE_BYTES: usize = 256 * 1024;

/// The JavaScript runtime tells the host two things by a write that begins with one of these: its stack,
/// every so often, since a guest that is stopped can say no more; and that it has restored its state.
const STACK_MARK: &[u8] = b"\0stack\n";
const RESTORED_MARK: &[u8] = b"\0restored\n";

/// Never full and never closed, so that a talkative plugin does not fail.
#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    stack: Bytes,
    was_restored: bool,
}

impl Output {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.0.lock().bytes.make_contiguous()).into_owned()
    }

    /// Where a script last said that it was, the innermost call first.
    pub fn take_stack(&self) -> Option<String> {
        let stack = std::mem::take(&mut self.0.lock().stack);
        (!stack.is_empty()).then(|| String::from_utf8_lossy(&stack).into_owned())
    }

    pub fn was_restored(&self) -> bool {
        self.0.lock().was_restored
    }

    pub fn clear(&self) {
        *self.0.lock() = Kept::default();
    }
}

impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let kept = &mut *self.0.lock();
        if bytes.starts_with(STACK_MARK) {
            kept.stack = bytes.slice(STACK_MARK.len()..bytes.len().min(KEPT_BYTES));
        } else if bytes == RESTORED_MARK {
            kept.was_restored = true;
        } else {
            kept.bytes.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
            let excess = kept.bytes.len().saturating_sub(KEPT_BYTES);
            kept.bytes.drain(..excess);
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(WRITE_BYTES)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Output {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3, which is not linked, asks for this.
    fn async_stream(&self) -> Box<dyn tokio::io::AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
