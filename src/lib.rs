//! Context for coding agents, from frameworks that nobody has to trust.
//!
//! A framework is a WebAssembly component. It sees a read-only view of the project without its
//! secrets, has no network, and runs on a budget. When it fails, the caller gets an empty
//! [`Answer`] and the reason.
//!
//! ```no_run
//! use proagent::{Host, Options, Query};
//!
//! let host = Host::open(Options::default())?;
//! for answer in host.retrieve(&Query::new("where are retries scheduled"))? {
//!     for snippet in answer.snippets {
//!         println!("{}: {}", snippet.path, snippet.reason);
//!     }
//! }
//! # Ok::<(), proagent::Error>(())
//! ```

mod agents;
mod answer;
mod author;
#[doc(hidden)]
pub mod cli;
mod edc;
mod error;
mod host;
mod limits;
mod mcp;
mod page;
mod progress;
mod project;
mod project_adapters;
mod review;
mod sandbox;
mod setup;
mod source;
mod storage;
mod text;
mod workspace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use answer::{Answer, Code, Diagnostic, Snippet};
pub use error::Error;
pub use host::{Framework, Host, Options, Origin, Query};
pub use limits::Limits;

/// A panic while serving one framework must not take the others down with it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
