//! Write a proagent context framework in Rust.
//!
//! Implement [`Framework`], name the type in [`export!`], and build the crate as a `cdylib` for
//! `wasm32-wasip2`. The same code compiles natively, where [`testing`] stands in for the host.
//!
//! ```
//! use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};
//!
//! struct Todos;
//!
//! impl Framework for Todos {
//!     fn describe() -> Info {
//!         Info::new("todos", "1.0.0", "the first TODO of each file").with_capabilities(["search"])
//!     }
//!
//!     fn discover(_: &Project) -> Result<Self> {
//!         Ok(Self)
//!     }
//!
//!     fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
//!         let mut found = Vec::new();
//!         for file in project.files(&query.scopes)? {
//!             let Ok(text) = project.text(&file.path) else { continue };
//!             if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, it)| it.contains("TODO")) {
//!                 found.push(Snippet::excerpt(&file.path, &text, line..=line + 2).because("a TODO"));
//!             }
//!         }
//!         Ok(Retrieval::fill(found, query.max_bytes))
//!     }
//! }
//!
//! proagent_sdk::export!(Todos);
//! ```

mod answer;
mod budget;
mod dependencies;
mod diff;
mod facts;
mod file;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod guest;
mod history;
mod host;
pub mod http;
mod lines;
mod named;
mod needs;
mod project;
mod query;
mod relations;
mod search;
mod spellings;
mod syntax;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
mod text;
mod tools;

pub use answer::{Info, Retrieval, Snippet};
pub use budget::Budget;
pub use dependencies::{Dependency, FileDependencies, User, Users};
pub use diff::{Cut, Diff, FileDiff, RemovedDefinition, Status};
pub use facts::{Command, Fact, FollowUp};
pub use file::File;
pub use history::{Change, Commit, CommitMatch, Lineage};
pub use lines::Lines;
pub use named::NamedPaths;
pub use needs::{Needs, Setting};
pub use project::Project;
pub use query::Query;
pub use relations::{Callee, Calls, Link, LinkCount, Links, Subtypes, Target, Tie};
pub use search::{Citation, Hit, Purpose, Quote, Task, Word};
pub use serde_json::json;
pub use spellings::Spelling;
pub use syntax::{Definition, Import, Kind, Landmark, Outline, Reference, Role, Tally, Usage};
pub use tools::{Call, Output, Tool, Tools};

/// Any error. Its message reaches the user as a `plugin-error` diagnostic.
pub type Error = Box<dyn std::error::Error>;

/// The result of anything that a framework does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A source of context.
pub trait Framework: Sized + 'static {
    /// Says what this framework is. The project cannot be read yet.
    fn describe() -> Info;

    /// Says what it needs, such as hosts, given its settings as a JSON object. By default, nothing.
    fn needs(_settings: &str) -> Needs {
        Needs::default()
    }

    /// Prepares for queries. Only here is [`Project::cache`] writable.
    fn discover(project: &Project) -> Result<Self>;

    /// Answers a query, best snippet first.
    ///
    /// A snippet without provenance is given the framework's name and its own path.
    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval>;
}

/// Makes a [`Framework`] the component's export. `export!(Name, with_tools)` exports its [`Tools`] too.
#[macro_export]
macro_rules! export {
    ($framework:ty) => {
        #[cfg(target_family = "wasm")]
        const _: () = {
            type Exported = $crate::guest::Exported<$framework>;
    $crate::guest::bindings::export_plugin!(Exported with_types_in $crate::guest::bindings);
        };

        // A native build exports nothing, and would otherwise call the framework dead code.
        #[cfg(not(target_family = "wasm"))]
        const _: fn() -> $crate::Info = <$framework as $crate::Framework>::describe;
    };
    ($framework:ty, with_tools) => {
        $crate::export!($framework);

        #[cfg(target_family = "wasm")]
        const _: () = {
            use $crate::guest::tool_bindings;
            type Exported = $crate::guest::Exported<$framework>;
    tool_bindings::export_tools!(Exported with_types_in tool_bindings);
        };

        #[cfg(not(target_family = "wasm"))]
        const _: fn(&$framework) -> Vec<$crate::Tool> = <$framework as $crate::Tools>::tools;
    };
}
