//! The rules of EDC version 2: its layout, its manifest and its classifier.
//!
//! The `edc` plugin depends on this crate too, so that it routes exactly as the commands and hooks
//! do. Use nothing here but the standard library and serde_json.

mod classifier;
mod glob;
mod layout;
mod manifest;
pub mod work;

pub use classifier::{Classifier, State, ignore_patterns};
pub use layout::*;
pub use manifest::{Freshness, Manifest, Module};
