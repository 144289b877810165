//! How definitions bear on one another: which lines mean one, what it calls, and what implements it.
//!
//! The [resolver](super::resolve) says what one name means. This module picks the names to ask it about.

mod callees;
mod links;
mod roles;
mod rows;
mod spellings;
mod subject;
mod subtypes;
mod unnamed;

use std::cell::{Cell, RefCell};

pub use callees::{Callee, Calls};
pub use links::{Link, LinkCount, Linkage, Wish};
use proagent_base::storage::MIB;
use proagent_base::text::Lines;
use rustc_hash::FxHashSet;
pub use subject::Target;
pub use subtypes::Subtypes;

use super::Definition;
use super::candidates::{Found, paths_of};
use super::resolve::{File, Resolver, Symbol};
use crate::paths::has_no_code;
use crate::search::FileKind;
use crate::{Clock, Snapshot};

/// The most that is parsed for one target. It takes about a third of a plugin's time.
const MAX_PARSED_BYTES: usize = 24 * MIB as usize;

/// A longer line is cut around the name.
const MAX_LINE_BYTES: usize = 160;

/// A definition, after the path of its file.
pub type Located = (String, Definition);

/// How a name in the code is tied to a definition. The WIT package explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tie {
    Resolved,
    Dispatched,
    Overriding,
    Unresolved,
    Other,
}

/// Answers questions about one snapshot, which share the work of parsing.
pub struct Relations<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) clock: &'a dyn Clock,
    pub(super) resolver: Resolver<'a>,
    /// The files with code that have been searched, and their size.
    searched: RefCell<FxHashSet<File>>,
    searched_bytes: Cell<usize>,
}

impl<'a> Relations<'a> {
    pub fn new(snapshot: &'a Snapshot, clock: &'a dyn Clock) -> Self {
        let resolver = Resolver::new(snapshot, clock);
        Self {
            snapshot,
            clock,
            resolver,
            searched: RefCell::default(),
            searched_bytes: Cell::new(0),
        }
    }

    /// Whether so much is done that a further target should wait for another call.
    pub fn is_spent(&self) -> bool {
        self.searched_bytes.get() > MAX_PARSED_BYTES || self.clock.is_up()
    }

    pub(super) fn parse(&self, found: &[Found]) -> Vec<File> {
        let files = self.resolver.files(&paths_of(found));
        for file in files.iter().filter(|it| !has_no_code(&it.path)) {
            if self.searched.borrow_mut().insert(file.clone()) {
                self.searched_bytes.set(self.searched_bytes.get() + file.text.len());
            }
        }
        files
    }
}

/// The definition of each symbol, in the same order.
pub(super) fn locate(symbols: &[Symbol]) -> Vec<Located> {
    let mut all = Vec::new();
    for of_file in symbols.chunk_by(|a, b| a.file == b.file) {
        let file = &of_file[0].file;
        let lines = file.lines();
        let is_test_file = FileKind::of(&file.path, &file.text) == FileKind::Test;
        for symbol in of_file {
            let mut definition = file.definition(symbol.position, &lines);
            definition.is_test |= is_test_file;
            all.push((file.path.clone(), definition));
        }
    }
    all
}

/// The line around `offset`, without its indentation.
fn excerpt<'a>(text: &'a str, offset: usize, lines: &Lines) -> &'a str {
    let line = lines.number_at(offset);
    let end = lines.end(line);
    let mut start = end - lines.text(line).trim_start().len();
    if end - start > MAX_LINE_BYTES {
        let latest = offset.saturating_sub(MAX_LINE_BYTES / 3).min(end - MAX_LINE_BYTES);
        start = text.ceil_char_boundary(start.max(latest));
    }
    text[start..text.floor_char_boundary(end.min(start + MAX_LINE_BYTES))].trim()
}
