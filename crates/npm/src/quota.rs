//! How much one tree may hold. Its packages are unpacked side by side, and all draw on this.

use std::sync::atomic::{AtomicU64, Ordering};

use proagent_base::error::{Error, Result};
use proagent_base::limits::Limits;
use proagent_base::remedy::Remedy;
use proagent_base::storage::MIB;

/// Files and folders together.
const MAX_ENTRIES: u64 = 100_000;

/// A tree may be this many times as large as a clone, which is measured while it is compressed.
const UNPACKED_FACTOR: u64 = 4;

pub struct Quota {
    max_bytes: u64,
    bytes: AtomicU64,
    entries: AtomicU64,
}

impl Quota {
    pub fn new(limits: &Limits) -> Self {
        let max_bytes = limits.max_clone_mib.saturating_mul(UNPACKED_FACTOR * MIB);
        Self { max_bytes, bytes: 0.into(), entries: 0.into() }
    }

    pub(crate) fn take(&self, entries: u64, bytes: u64) -> Result<()> {
        let add = |total: &AtomicU64, amount: u64, limit: u64| {
            let within = |old: u64| old.checked_add(amount).filter(|new| *new <= limit);
            total.try_update(Ordering::Relaxed, Ordering::Relaxed, within).is_ok()
        };
        if !add(&self.entries, entries, MAX_ENTRIES) {
            return Err(Error::plugin(format!("the packages have over {MAX_ENTRIES} files")));
        }
        if !add(&self.bytes, bytes, self.max_bytes) {
            let limit = self.max_bytes / MIB;
            let message = format!("unpacked, the packages are over the size limit of {limit} MiB");
            return Err(Error::plugin(message).with_remedy(Remedy::RaiseCloneSize));
        }
        Ok(())
    }
}
