//! Reuses an adapter's state until its code or something that it read changes.
//!
//! Every read goes through [`observed`], which notes it in the [`journal`]. After a costly
//! `discover`, [`snapshot`] stores the journal with an [`image`] of memory.

pub mod adapter_cache;
mod free_memory;
mod image;
pub mod journal;
pub mod observed;
pub mod probe;
mod question;
pub mod snapshot;
mod store;
