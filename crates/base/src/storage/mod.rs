//! The disk beneath everything that is kept: whole-file writes, locks, and the user's cache.

mod cache;
mod checksummed;
mod evict;
mod files;
mod folders;
mod hashes;
mod lock;
mod ownership;
mod paths;
mod sealed;
mod signing;
#[cfg(windows)]
pub mod windows;

pub use cache::{CACHE_SUBFOLDER, Cache, CacheEntry};
pub use checksummed::{read_checksummed, write_checksummed, write_whole};
pub use files::{
    children, fingerprint, is_real_folder, open_unlinked, read_at, read_bounded, read_regular,
    remove, rename, usage,
};
pub use folders::{
    STATE_VARIABLE, cache_folder, create_private_folder, is_disk_full, is_in_checkout, is_too_wide,
    state_folder, temporary_folder,
};
pub use hashes::{is_hex, key, path_key, sha256};
pub use lock::{Lock, PATIENCE};
pub use paths::{canonical_or_planned, path_below};
pub use sealed::Sealed;
pub use signing::SigningKey;

pub const MIB: u64 = 1024 * 1024;
