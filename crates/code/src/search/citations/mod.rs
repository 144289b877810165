//! The paths and names that a text spells out, and the files that they mean.
//!
//! `spans` finds them in the text, and the other modules each take what they need from that.

mod files;
mod frames;
mod mentions;
mod modules;
mod origin;
mod spans;

pub use files::{Citation, citations};
pub use mentions::{Mention, mentions};
pub use modules::strengths;
