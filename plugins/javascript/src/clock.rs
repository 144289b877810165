//! A monotonic clock that carries on across a snapshot, although each process has its own.

use std::cell::Cell;
use std::time::Duration;

use wasip2::clocks::monotonic_clock;

thread_local! {
    /// The time that passed before the last pause.
    static BANKED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// The host's reading when this clock last started.
    static STARTED: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Returns how long the adapter has lived.
pub fn now() -> Duration {
    let reading = monotonic_clock::now();
    let started = STARTED.get().unwrap_or(reading);
    STARTED.set(Some(started));
    BANKED.get() + Duration::from_nanos(reading.saturating_sub(started))
}

/// Stops the clock until it is next read.
pub fn pause() {
    BANKED.set(now());
    STARTED.set(None);
}

/// Blocks for `nanoseconds`.
pub fn sleep(nanoseconds: u64) {
    monotonic_clock::subscribe_duration(nanoseconds).block();
}
