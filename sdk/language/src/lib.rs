//! Teach proagent a programming language.
//!
//! Implement [`Language`], name the type in [`export!`], and build the crate as a `cdylib` for
//! `wasm32-wasip2`. The same code compiles natively, where tests can call it.
//!
//! There are three ways to fill in a [`Parsed`] from a tree-sitter grammar. [`parse_with_tags`] needs
//! only the tags query that most grammars come with. [`parse_with_query`] takes a query of your own,
//! and starts faster. [`walk`] takes more code, and can find anything. With the feature `names`, such
//! a query or `walk_with_names` also states what the names in a file mean.
//!
//! ```
//! use proagent_language::{Info, Language, Parsed, Result, parse_with_tags};
//!
//! struct Lua;
//!
//! impl Language for Lua {
//!     fn describe() -> Info {
//!         Info::new("lua", "1.0.0").with_extensions(&["lua"])
//!     }
//!
//!     fn parse(text: &str, _extension: &str) -> Result<Parsed> {
//!         parse_with_tags(tree_sitter_lua::LANGUAGE, tree_sitter_lua::TAGS_QUERY, text)
//!     }
//! }
//!
//! proagent_language::export!(Lua);
//!
//! let text = "function greet() end";
//! assert_eq!(Lua::parse(text, "lua").unwrap().definitions[0].name.of(text), "greet");
//! ```

mod error;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod guest;
mod info;
mod names;
mod node;
mod parsed;
mod place;
mod query;
mod signature;
mod tags;
mod walk;

pub use error::{Error, Result};
pub use info::Info;
pub use names::{
    Binding, Detail, Expression, FILE, Id, LITERAL, Mark, NULL, Names, Opened, Reach, Rules, Sight,
    Statements, UNKNOWN,
};
pub use node::NodeExt;
pub use parsed::{Definition, Import, Kind, Parsed, Span};
pub use place::{Part, Place, Scope};
pub use query::parse_with_query;
pub use tags::parse_with_tags;
pub use tree_sitter::{self, Node};
pub use walk::{walk, walk_or_give_up};
#[cfg(feature = "names")]
pub use walk::{walk_with_names, walk_with_names_or_give_up};

/// A parser for one programming language.
pub trait Language {
    /// Says which files this language parses.
    fn describe() -> Info;

    /// Parses one file. `extension` is the file's, in lower case, and empty if it has none.
    fn parse(text: &str, extension: &str) -> Result<Parsed>;
}

/// Makes a [`Language`] the component's export.
#[macro_export]
macro_rules! export {
    ($language:ty) => {
        #[cfg(target_family = "wasm")]
        const _: () = {
            type Exported = $crate::guest::Exported<$language>;
    $crate::guest::bindings::export_language!(Exported with_types_in $crate::guest::bindings);
        };

        // A native build exports nothing, and would otherwise call the language dead code.
        #[cfg(not(target_family = "wasm"))]
        const _: fn() -> $crate::Info = <$language as $crate::Language>::describe;
    };
}
