//! A log as a guest may see it. Paths are judged only as they are needed.

use std::cell::Cell;

use anyhow::Result;
use gix::ObjectId;
use proagent_view::Scopes;

use super::log::Log;
use super::record::{CommitKind, CommitRecord};
use super::{History, commit};

/// Judging all the paths of a vast import would take seconds, on every query that finds it.
const MAX_PATHS: usize = 1000;

/// The fields are those of `commit` in the WIT package.
pub struct Commit {
    pub id: String,
    pub time: i64,
    pub message: String,
    pub paths: Vec<String>,
}

pub struct VisibleLog<'a> {
    pub(super) log: &'a Log,
    history: &'a History,
    scopes: &'a Scopes,
    /// For each of the log's paths.
    is_visible: Vec<Cell<Option<bool>>>,
}

impl<'a> VisibleLog<'a> {
    pub(super) fn new(log: &'a Log, history: &'a History, scopes: &'a Scopes) -> Self {
        Self { log, history, scopes, is_visible: vec![Cell::new(None); log.paths.len()] }
    }

    /// The positions of the commits within the scopes, newest first.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.log.commits.len()).filter(|&position| self.shows(&self.log.commits[position]))
    }

    /// The commits at `positions`. Each is read only when it is asked for.
    pub fn commits(
        &self,
        positions: impl Iterator<Item = usize>,
    ) -> Result<impl Iterator<Item = Result<Commit>>> {
        let repository = self.history.repository()?;
        let read = move |position: usize| {
            let record = &self.log.commits[position];
            let commit = repository.find_commit(ObjectId::from_bytes_or_panic(&record.id))?;
            let paths =
                record.own_paths().iter().filter(|&&it| self.shows_path(it)).take(MAX_PATHS);
            Ok(Commit {
                id: commit.id.to_string(),
                time: commit.time().map_or(0, |time| time.seconds),
                message: commit::message(&commit),
                paths: paths.map(|&path| self.log.paths[path as usize].clone()).collect(),
            })
        };
        Ok(positions.map(read))
    }

    /// A commit that changes only hidden files does not exist.
    pub(super) fn shows(&self, record: &CommitRecord) -> bool {
        let counts = |&path: &u32| {
            self.scopes.contains(&self.log.paths[path as usize]) && self.shows_path(path)
        };
        match record.kind {
            CommitKind::Ordinary => record.paths.iter().any(counts),
            CommitKind::Merge => self.scopes.is_everything() && record.paths.iter().any(counts),
            CommitKind::Bare | CommitKind::Unread => self.scopes.is_everything(),
        }
    }

    pub(super) fn shows_path(&self, path: u32) -> bool {
        let known = &self.is_visible[path as usize];
        let path = &self.log.paths[path as usize];
        let is_visible = known.get().unwrap_or_else(|| self.history.view.hides(path).is_none());
        known.set(Some(is_visible));
        is_visible
    }
}
