//! Wall-time limits. A guest is stopped at its deadline wherever it yields; a supervisor stops
//! waiting for one that is stuck where it cannot.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crate::answer::{Code, Diagnostic};
use crate::sync::locked;

/// How long past its deadline a guest may take to stop of its own accord.
const GRACE: Duration = Duration::from_secs(1);

/// Any longer limit means none, and would overflow the time.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The deadline of whatever one framework is doing now.
#[derive(Default)]
pub struct Clock {
    deadline: Mutex<Option<Deadline>>,
    cancellation: OnceLock<Cancellation>,
}

/// Set by a caller that no longer wants its answer.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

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
        *locked(&self.0.deadline) = None;
    }
}

impl Clock {
    pub fn start(&self, limit: Duration, message: String) -> Running<'_> {
        *locked(&self.deadline) =
            Some(Deadline { at: Instant::now() + limit.min(LONGEST), message });
        Running(self)
    }

    /// From now on, cancelling stops the guest as a deadline does.
    pub fn obey(&self, cancellation: Cancellation) {
        self.cancellation.get_or_init(|| cancellation);
    }

    /// When to check again on a guest that is asleep.
    pub fn next_check(&self) -> Option<Instant> {
        locked(&self.deadline).as_ref().map(|deadline| deadline.at.min(Instant::now() + GRACE / 4))
    }

    pub fn check(&self) -> Result<(), Overdue> {
        if self.cancellation.get().is_some_and(Cancellation::is_set) {
            return Err(Overdue("the query was cancelled".into()));
        }
        self.check_allowing(Duration::ZERO)
    }

    fn check_allowing(&self, grace: Duration) -> Result<(), Overdue> {
        match &*locked(&self.deadline) {
            Some(deadline) if Instant::now() >= deadline.at + grace => {
                Err(Overdue(deadline.message.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Does work of the host's own, which the guest is not charged for.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        let (deadline, started) = (locked(&self.deadline).take(), Instant::now());
        let result = work();
        *locked(&self.deadline) =
            deadline.map(|it| Deadline { at: it.at + started.elapsed(), ..it });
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
