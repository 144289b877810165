//! The commands for people who write plugins.

mod check;
mod scaffold;

pub use check::{Report, check};
pub use scaffold::{Language, scaffold};
