//! The time by which one framework must finish what it is doing now.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use proagent_base::answer::{Code, Diagnostic};
use proagent_code::Clock;

use crate::plugin::Cancellation;

/// How often a guest that is asleep, or stuck, is looked at.
pub(super) const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// The longest that the host's own work may take. A repository can make git's data slow to read.
const HOST_WORK_LIMIT: Duration = Duration::from_secs(30 * 60);

/// Any longer limit means none, and would overflow the time.
pub(super) const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Default)]
pub struct Deadline {
    current: Mutex<Option<Limit>>,
    /// With the time that the guest has to stop by itself.
    cancellation: OnceLock<(Cancellation, Duration)>,
    has_cut_short: AtomicBool,
}

struct Limit {
    ends_at: Instant,
    /// Services stop this long before the end, so that the guest can answer with what they have.
    reserve: Duration,
    timed_out: TimedOut,
}

/// The error that stops a guest whose deadline has passed. It holds what to tell the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct TimedOut(pub Diagnostic);

/// Lifts the deadline when dropped.
pub struct Running<'a>(&'a Deadline);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *self.0.current.lock() = None;
    }
}

impl Deadline {
    /// Sets the deadline to `limit` from now.
    pub fn start(&self, limit: Duration, on_passing: Diagnostic) -> Running<'_> {
        let ends_at = Instant::now() + limit.min(LONGEST);
        let timed_out = TimedOut(on_passing);
        *self.current.lock() = Some(Limit { ends_at, reserve: limit.min(LONGEST) / 3, timed_out });
        Running(self)
    }

    /// From now on, cancelling stops the guest as the deadline does, once `grace` has passed.
    pub fn set_cancellation(&self, cancellation: Cancellation, grace: Duration) {
        self.cancellation.get_or_init(|| (cancellation, grace));
    }

    /// When to check again on a guest that is asleep.
    pub fn next_check(&self) -> Option<Instant> {
        self.current.lock().as_ref().map(|it| it.ends_at.min(Instant::now() + CHECK_INTERVAL))
    }

    pub fn check(&self) -> Result<(), TimedOut> {
        if self.cancellation.get().is_some_and(|(it, grace)| it.is_older_than(*grace)) {
            return Err(TimedOut(Diagnostic::new(Code::Timeout, "the query was cancelled")));
        }
        self.check_allowing(Duration::ZERO)
    }

    pub(super) fn check_allowing(&self, grace: Duration) -> Result<(), TimedOut> {
        match &*self.current.lock() {
            Some(limit) if Instant::now() >= limit.ends_at + grace => Err(limit.timed_out.clone()),
            _ => Ok(()),
        }
    }

    /// Whether a service has stopped early for want of time, so that what it returned was partial.
    pub fn has_cut_short(&self) -> bool {
        self.has_cut_short.load(Ordering::Relaxed)
    }

    /// Does work of the host's own, and moves the deadline on by as long as that took.
    pub fn excluding<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        let paused = self.current.lock().take();
        let started = Instant::now();
        let message = format!("{activity} took over {} minutes", HOST_WORK_LIMIT.as_secs() / 60);
        let running = self.start(HOST_WORK_LIMIT, Diagnostic::new(Code::Timeout, message));
        let result = work();
        drop(running);
        *self.current.lock() =
            paused.map(|it| Limit { ends_at: it.ends_at + started.elapsed(), ..it });
        result
    }
}

impl Clock for Deadline {
    fn pause_for(&self, activity: &str, work: &mut dyn FnMut()) {
        self.excluding(activity, work);
    }

    fn is_up(&self) -> bool {
        let is_near = |limit: &Limit| Instant::now() + limit.reserve >= limit.ends_at;
        let is_up = self.check().is_err() || self.current.lock().as_ref().is_some_and(is_near);
        if is_up {
            self.has_cut_short.store(true, Ordering::Relaxed);
        }
        is_up
    }
}
