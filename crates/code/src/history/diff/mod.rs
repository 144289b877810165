//! What the uncommitted changes, or some commits, did to the visible files.
//!
//! Old text is read to compare it and to name the definitions that it had. Only line numbers and
//! those names leave this module.

mod lines;
mod names;
mod renames;
mod revisions;
mod trees;
mod uncommitted;

use anyhow::{Result, ensure};
use gix::{ObjectId, Repository};
use proagent_view::View;
use rayon::prelude::*;

use super::versions::Versions;
use super::{NoHistory, gaps};
use crate::outline::Kind;
use crate::{Clock, Snapshot};

/// The most files that are compared line by line, and listed.
const MAX_FILES: usize = 20_000;

/// The fields of these types are those of their namesakes in the WIT package.
#[derive(Default)]
pub struct Diff {
    pub files: Vec<FileDiff>,
    pub gaps: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Added,
    Modified,
    Renamed,
    Removed,
}

pub struct FileDiff {
    pub path: String,
    pub status: Status,
    pub earlier_path: Option<String>,
    pub written: Vec<[u32; 2]>,
    pub cuts: Vec<Cut>,
    pub removed: Option<Vec<RemovedDefinition>>,
    pub problem: Option<String>,
}

#[derive(PartialEq)]
pub struct Cut {
    pub after: u32,
    pub holder: Option<String>,
}

pub struct RemovedDefinition {
    pub name: String,
    pub qualified_name: String,
    pub kind: Kind,
}

/// A file on one side of a change.
#[derive(Clone)]
struct Side {
    /// From the project root.
    path: String,
    /// None for the file on the disk.
    blob: Option<ObjectId>,
}

/// A file before and after a change. It has at least one side.
struct Pair {
    before: Option<Side>,
    after: Option<Side>,
}

/// What every step of a comparison needs.
struct Comparison<'a> {
    view: &'a View,
    repository: &'a Repository,
    /// Leads from the top of the work tree to the project root.
    prefix: &'a [u8],
    clock: &'a dyn Clock,
}

/// Compares what `range` names, or else the checked-out commit with the working tree. None if
/// `range` is a single revision that names no commit.
pub fn diff(snapshot: &Snapshot, range: Option<&str>, clock: &dyn Clock) -> Result<Option<Diff>> {
    let _span = tracing::debug_span!("diff").entered();
    let history = &snapshot.history;
    let (repository, prefix) = (&history.repository()?, history.location()?.1);
    let comparison = Comparison { view: &snapshot.view, repository, prefix, clock };
    let mut gaps = Vec::new();
    let pairs = match range {
        None => comparison.uncommitted(history.head()?, &mut gaps),
        Some(range) => match revisions::ends(repository, history.head()?, range)? {
            Some((before, after)) => comparison.between(before, after, &mut gaps),
            None => return Ok(None),
        },
    };
    ensure!(pairs.is_ok() || !gaps::is_partial(repository), NoHistory(gaps::NO_OLD_TREES.into()));
    let mut pairs = comparison.join_renames(pairs?);
    pairs.sort_by(|a, b| a.path().cmp(b.path()));
    if pairs.len() > MAX_FILES {
        gaps.push(format!("only the first {MAX_FILES} of the changed files were compared"));
        pairs.truncate(MAX_FILES);
    }

    let shared = repository.clone().into_sync();
    let view = &*snapshot.view;
    let compared = pairs.par_iter().map_init(
        || shared.to_thread_local(),
        |repository, pair| Comparison { view, repository, prefix, clock }.compare_lines(pair),
    );
    let mut compared: Vec<_> = compared.flatten().collect();
    comparison.name_definitions(&snapshot.syntax, &mut compared);
    Ok(Some(Diff { files: compared.into_iter().map(|it| it.file).collect(), gaps }))
}

impl Pair {
    /// The path after the change, or else the one that was removed.
    fn path(&self) -> &str {
        self.after.as_ref().or(self.before.as_ref()).map_or("", |side| &side.path)
    }
}

impl Comparison<'_> {
    /// A side's bytes, with its credentials.
    fn bytes(&self, side: &Side) -> Result<Vec<u8>> {
        match side.blob {
            Some(blob) => Versions::new(self.repository, self.clock).bytes(blob),
            None => Ok(self.view.unmasked_bytes(&side.path)?),
        }
    }

    /// The same as text, if it can be read and is text.
    fn text(&self, side: &Side) -> Option<String> {
        proagent_base::text::decode(self.bytes(side).ok()?)
    }
}
