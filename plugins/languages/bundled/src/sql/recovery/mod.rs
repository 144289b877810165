//! Reads the statements that the grammar cannot, from their tokens.
//!
//! The dialects differ most in their stored procedures. But they agree on `CREATE`, and on little
//! else that matters here.

pub mod calls;
pub mod definitions;
