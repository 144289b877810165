//! What can be told of a file without a parser, from habits that most languages share.
//!
//! The index and the ranking go by this alone, since it is quick. `syntax` falls back on it where no
//! language parses a file.

mod blocks;
mod guess;
mod heads;
mod line_kinds;
mod parsed;
mod sections;
mod skeleton;
pub mod statements;
mod structure;

pub use blocks::{Block, indentation};
pub use guess::guess;
pub use heads::{definition, heads, is_container};
pub use line_kinds::{LineKind, is_comment};
pub use parsed::{Kind, Parsed, RawDefinition, RawImport, Span};
pub use skeleton::skeleton;
pub use statements::Statements;
pub use structure::Structure;
