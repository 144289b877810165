//! Runs one framework on a thread of its own, so that neither a hang nor a panic in it reaches the
//! caller. A guest stops at its deadline wherever it yields; this gives up on one that cannot.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use proagent_base::answer::{Code, Diagnostic};

use super::deadline::{CHECK_INTERVAL, Deadline};

/// How long past its deadline a guest may take to stop of its own accord.
const GRACE: Duration = Duration::from_secs(1);

pub struct Supervised<T> {
    deadline: Arc<Deadline>,
    result: std::io::Result<mpsc::Receiver<T>>,
}

impl<T: Send + 'static> Supervised<T> {
    pub fn spawn(work: impl FnOnce(Arc<Deadline>) -> T + Send + 'static) -> Self {
        let deadline = Arc::new(Deadline::default());
        let (sender, receiver) = mpsc::channel();
        let theirs = deadline.clone();
        let span = tracing::Span::current();
        let run = move || sender.send(span.in_scope(|| work(theirs))).ok();
        Self { deadline, result: std::thread::Builder::new().spawn(run).map(|_| receiver) }
    }

    pub fn wait(self) -> Result<T, Diagnostic> {
        let receiver = self.result.map_err(|error| {
            Diagnostic::new(Code::LoadFailed, format!("cannot start a thread: {error}"))
        })?;
        loop {
            match receiver.recv_timeout(CHECK_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Diagnostic::new(Code::Trap, "the host panicked while running it"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.deadline.check_allowing(GRACE).map_err(|timed_out| timed_out.0)?;
                }
            }
        }
    }
}
