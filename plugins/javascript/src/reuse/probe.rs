//! Remembers that a package's main module is no adapter, since finding that out means running it.

use serde::{Deserialize, Serialize};

use super::journal::{self, Journal, Verdict};
use super::store;

const PROBE: &str = "probe";

/// A failed attempt to load an adapter.
#[derive(Deserialize, Serialize)]
pub struct Probe {
    pub failure: String,
    journal: Journal,
    #[serde(skip)]
    is_stored: bool,
}

impl Probe {
    /// Records the attempt that has just failed.
    pub fn new(failure: String) -> Self {
        Self { failure, journal: journal::everything(), is_stored: false }
    }

    /// Returns an earlier attempt, if another would end the same way.
    pub fn stored() -> Option<Self> {
        let mut probe = store::load::<Self>(PROBE)?;
        let verdict = probe.journal.check();
        probe.is_stored = verdict == Verdict::Current;
        (verdict != Verdict::Outdated).then_some(probe)
    }

    /// Must be called in `discover`, when the cache is writable.
    pub fn store(&self) {
        if !self.is_stored {
            store::save(PROBE, self);
        }
    }
}
