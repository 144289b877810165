//! Context for coding agents, from frameworks that nobody has to trust.
//!
//! A framework is a WebAssembly component. It sees a read-only view of the project without its
//! secrets, has no network unless it gives that view up, and runs on a budget. When it fails, the
//! caller gets an empty [`Answer`] and the reason.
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

mod edc;
mod frontend;
#[warn(missing_docs)]
mod host;
mod plugin;
mod project;

#[doc(hidden)]
pub use frontend::cli;
pub use host::{Framework, Host, Navigation, Need, NeedKind, Options, Origin, Query, Remote};
pub use plugin::compile::run_compiler_if_asked;
pub use proagent_base::answer::{Answer, Code, Diagnostic, Snippet, Symbol};
pub use proagent_base::error::{Error, ErrorKind};
pub use proagent_base::facts::{FollowUp, ReferenceKind, SnippetKind};
pub use proagent_base::limits::Limits;

/// What the fuzz targets call. It may change with any release.
#[doc(hidden)]
pub mod parsers {
    pub use crate::frontend::agents::hook::{event, named_path, shell_words, touched};
    pub use crate::frontend::agents::{Agent, settings};
    pub use crate::plugin::redaction::Redactor;
    pub use crate::plugin::source::{UrlSpec, netrc};
    pub use crate::project::{Config, Configured, Pin, Section, Session, SourceKind};
}
