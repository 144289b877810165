//! The limits on a query.

use std::time::Duration;

/// Room for a bug report with its logs, and less than a command line can carry.
#[doc(hidden)]
pub const MAX_TASK_BYTES: usize = 100_000;

/// What one framework may use. All limits are always on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Fuel, about one unit an instruction, for `retrieve`. `discover` gets twenty times this.
    pub fuel: u64,
    /// Wall time for `retrieve`, and the longest silence from a plugin's server. `discover` and a whole
    /// fetch get eight times this. The host's compiling and indexing do not count.
    pub timeout: Duration,
    /// Memory, all of a plugin's memories together, in MiB.
    pub max_memory_mib: u64,
    /// The size of a clone or a download, in MiB.
    pub max_clone_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 30_000_000_000,
            timeout: Duration::from_secs(15),
            max_memory_mib: 512,
            max_clone_mib: 128,
        }
    }
}

impl Limits {
    /// The limits for work that is done once: `discover`, and a clone.
    #[doc(hidden)]
    pub fn for_preparing(&self) -> Self {
        Self {
            fuel: self.fuel.saturating_mul(20),
            timeout: self.timeout.saturating_mul(8),
            ..*self
        }
    }
}
