//! Wall-time limits. A guest is stopped at its deadline wherever it yields; a supervisor stops
//! waiting for one that is stuck where it cannot.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::answer::{Code, Diagnostic};
use crate::locked;

/// How long past its deadline a guest may take to stop of its own accord.
const GRACE: Duration = Duration::from_secs(1);

/// Any longer limit means none, and would overflow the time.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The deadline of whatever one framework is doing now.
#[derive(Default)]
pub struct Clock(Mutex<Option<Deadline>>);

struct Deadline {
    at: Instant,
    /// What to tell the user if it passes.
    message: String,
}

/// The error that stops a guest whose deadline has passed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Overdue(pub String);

/// Stops the clock when dropped.
pub struct Running<'a>(&'a Clock);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *locked(&self.0.0) = None;
    }
}

impl Clock {
    pub fn start(&self, limit: Duration, message: String) -> Running<'_> {
        *locked(&self.0) = Some(Deadline { at: Instant::now() + limit.min(LONGEST), message });
        Running(self)
    }

    pub fn deadline(&self) -> Option<Instant> {
        locked(&self.0).as_ref().map(|deadline| deadline.at)
    }

    pub fn check(&self) -> Result<(), Overdue> {
        self.check_allowing(Duration::ZERO)
    }

    fn check_allowing(&self, grace: Duration) -> Result<(), Overdue> {
        match &*locked(&self.0) {
            Some(deadline) if Instant::now() >= deadline.at + grace => {
                Err(Overdue(deadline.message.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Does work of the host's own, which the guest is not charged for.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        let (deadline, started) = (locked(&self.0).take(), Instant::now());
        let result = work();
        *locked(&self.0) = deadline.map(|it| Deadline { at: it.at + started.elapsed(), ..it });
        result
    }
}

/// Work on a thread of its own, so that neither a hang nor a panic in it reaches the caller.
pub struct Supervised<T> {
    clock: Arc<Clock>,
    result: std::io::Result<mpsc::Receiver<T>>,
}

impl<T: Send + 'static> Supervised<T> {
    pub fn spawn(work: impl FnOnce(Arc<Clock>) -> T + Send + 'static) -> Self {
        let clock = Arc::new(Clock::default());
        let (sender, receiver) = mpsc::channel();
        let theirs = clock.clone();
        let thread = std::thread::Builder::new().spawn(move || drop(sender.send(work(theirs))));
        Self { clock, result: thread.map(|_| receiver) }
    }

    pub fn wait(self) -> Result<T, Diagnostic> {
        let receiver = self.result.map_err(|error| {
            Diagnostic::new(Code::LoadFailed, format!("cannot start a thread: {error}"))
        })?;
        loop {
            match receiver.recv_timeout(GRACE / 4) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Diagnostic::new(Code::Trap, "the host panicked while running it"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let overdue = |Overdue(message)| Diagnostic::new(Code::Timeout, message);
                    self.clock.check_allowing(GRACE).map_err(overdue)?;
                }
            }
        }
    }
}
