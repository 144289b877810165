//! Plugins: finding their bytes, compiling them, and running them in the sandbox.

pub mod sandbox;
pub mod source;
