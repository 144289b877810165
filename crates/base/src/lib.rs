//! What every other part of proagent uses: errors, answers, limits, text and storage.
//!
//! The `proagent` package re-exports some of these types. Their hidden methods are for its use alone.

#[warn(missing_docs)]
pub mod answer;
pub mod error;
#[warn(missing_docs)]
pub mod facts;
pub mod grant;
#[warn(missing_docs)]
pub mod limits;
pub mod progress;
pub mod remedy;
pub mod storage;
pub mod text;
