//! What the log keeps of one commit.

use serde::{Deserialize, Serialize};

use crate::search::words::Term;

/// One commit.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CommitRecord {
    pub id: Vec<u8>,
    /// Positions in the log's paths.
    pub paths: Vec<u32>,
    pub kind: CommitKind,
    pub terms: Vec<ShortTerm>,
    /// How many of the terms are in the first line.
    pub subject_terms: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum CommitKind {
    Ordinary,
    /// Its paths repeat its branch's. A few are kept, only to judge whether it is visible.
    Merge,
    /// It changes nothing, or a shallow clone lacks its parent.
    Bare,
    /// A partial clone lacks the trees that would tell what it changed. They may be fetched later.
    Unread,
}

/// Half a term's hash, which halves the file. A project's words are too few to collide.
pub(super) type ShortTerm = [u8; 4];

pub(super) fn short(term: Term) -> ShortTerm {
    (term.0 as u32).to_le_bytes()
}

impl CommitRecord {
    /// The paths that a guest may be told of, once they are judged.
    pub fn own_paths(&self) -> &[u32] {
        if self.kind == CommitKind::Ordinary { &self.paths } else { &[] }
    }
}
