//! Context for coding agents, from frameworks that nobody has to trust.
//!
//! A framework is a WebAssembly component. It sees a read-only view of the project without its
//! secrets, has no network unless it gives that view up, and runs on a budget. When it fails, the caller gets an empty
//! [`Answer`] and the reason.
//!
//! ```no_run
//! use proagent::{Host, Options, Query};
//!
//! // First in `main`: it lets plugins be compiled in a child process, under limits.
//! proagent::run_compiler_if_asked();
//!
//! let host = Host::open(Options::default())?;
//! for answer in host.retrieve(&Query::new("where are retries scheduled"))? {
//!     for snippet in answer.snippets {
//!         println!("{}: {}", snippet.path, snippet.reason);
//!     }
//! }
//! # Ok::<(), proagent::Error>(())
//! ```

mod answer;
mod compat;
mod engine;
mod error;
mod facts;
mod frontend;
#[cfg(test)]
#[path = "../fuzz/checks/mod.rs"]
mod fuzz_checks;
mod grant;
mod limits;
mod plugin;
mod progress;
mod project;
mod query;
mod remedy;
mod storage;
mod sync;
mod text;

pub use answer::{Answer, Code, Diagnostic, Snippet, Symbol};
pub use error::{Error, ErrorKind};
pub use facts::{FollowUp, ReferenceKind, SnippetKind};
#[doc(hidden)]
pub use frontend::cli;
pub use limits::Limits;
pub use plugin::compile::run_compiler_if_asked;
pub use query::{Framework, Host, Navigation, Need, NeedKind, Options, Origin, Query, Remote};
