//! Caps a guest's memory. wasmtime's own limiter judges each memory alone, and a component may
//! have thousands.

use proagent_base::storage::MIB;
use wasmtime::ResourceLimiter;

/// One component is made of several core instances, each with its tables.
const MAX_INSTANCES: usize = 1000;

/// Each memory reserves gigabytes of address space, however small it is.
pub const MAX_MEMORIES: usize = 64;

/// The most that the host allocates for the arguments or the result of one call.
pub const MAX_TRANSFER_BYTES: u64 = 64 * MIB;

pub struct MemoryLimiter {
    limit: usize,
    /// Memories and tables together. Neither ever shrinks.
    pub used: usize,
    /// A refused guest usually aborts with a trap that looks unrelated.
    pub has_refused: bool,
}

impl MemoryLimiter {
    pub fn new(limit_bytes: u64) -> Self {
        let limit = limit_bytes.try_into().unwrap_or(usize::MAX);
        Self { limit, used: 0, has_refused: false }
    }

    fn grow(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.limit - self.used;
        self.used += if fits { bytes } else { 0 };
        self.has_refused |= !fits;
        fits
    }
}

impl ResourceLimiter for MemoryLimiter {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(desired.saturating_sub(current)))
    }

    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        self.has_refused = true;
        Ok(())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(desired.saturating_sub(current).saturating_mul(size_of::<usize>())))
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_INSTANCES
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }
}
