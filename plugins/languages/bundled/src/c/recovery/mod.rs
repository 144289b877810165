//! Reads the statements that the grammar cannot, from their tokens.
//!
//! Before the preprocessor has run, any word may be a macro. So this matches brackets, reads the
//! head of each declaration, and looks inside function bodies only for calls and local types.

mod brackets;
pub mod calls;
pub mod declarations;
mod head;

pub use brackets::Code;
