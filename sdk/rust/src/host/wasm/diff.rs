//! Converts what `history.diff` returns into this crate's own types.

use super::bindings::proagent::context::history;
use super::convert::all;
use crate::{Cut, Diff, FileDiff, RemovedDefinition, Status};

impl From<history::Difference> for Diff {
    fn from(wire: history::Difference) -> Self {
        Self { files: all(wire.files), gaps: wire.gaps }
    }
}

impl From<history::FileDiff> for FileDiff {
    fn from(wire: history::FileDiff) -> Self {
        Self {
            path: wire.path,
            status: match wire.status {
                history::Status::Added => Status::Added,
                history::Status::Modified => Status::Modified,
                history::Status::Renamed => Status::Renamed,
                history::Status::Removed => Status::Removed,
            },
            earlier_path: wire.earlier_path,
            written: wire.written.into_iter().map(|(first, last)| first..=last).collect(),
            cuts: all(wire.cuts),
            removed: wire.removed.map(all),
            problem: wire.problem,
        }
    }
}

impl From<history::Cut> for Cut {
    fn from(wire: history::Cut) -> Self {
        Self { after: wire.after, holder: wire.holder }
    }
}

impl From<history::RemovedDefinition> for RemovedDefinition {
    fn from(wire: history::RemovedDefinition) -> Self {
        Self { name: wire.name, qualified_name: wire.qualified_name, kind: wire.kind.into() }
    }
}
