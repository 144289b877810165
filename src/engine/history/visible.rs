//! A log as a guest may see it. Paths are judged only as they are needed.

use std::cell::Cell;

use anyhow::Result;
use gix::ObjectId;

use super::log::{self, Kind, Log, Record};
use crate::engine::Scopes;
use crate::engine::view::View;

/// Judging all the paths of a vast import would take seconds, on every query that finds it.
const MAX_PATHS: usize = 1000;

pub struct Commit {
    pub id: String,
    pub time: i64,
    pub message: String,
    pub paths: Vec<String>,
}

pub struct VisibleLog<'a> {
    pub(super) log: &'a Log,
    view: &'a View,
    scopes: &'a Scopes,
    /// For each of the log's paths.
    is_visible: Vec<Cell<Option<bool>>>,
}

impl<'a> VisibleLog<'a> {
    pub fn new(log: &'a Log, view: &'a View, scopes: &'a Scopes) -> Self {
        Self { log, view, scopes, is_visible: vec![Cell::new(None); log.paths.len()] }
    }

    /// The positions of the commits within the scopes, newest first.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.log.commits.len()).filter(|&position| self.shows(&self.log.commits[position]))
    }

    pub fn commits(&self, positions: impl Iterator<Item = usize>) -> Result<Vec<Commit>> {
        let (repository, _) = self.view.repository()?;
        let read = |position: usize| {
            let record = &self.log.commits[position];
            let commit = repository.find_commit(ObjectId::from_bytes_or_panic(&record.id))?;
            let paths =
                record.own_paths().iter().filter(|&&it| self.shows_path(it)).take(MAX_PATHS);
            Ok(Commit {
                id: commit.id.to_string(),
                time: commit.time().map_or(0, |time| time.seconds),
                message: log::message(&commit),
                paths: paths.map(|&path| self.log.paths[path as usize].clone()).collect(),
            })
        };
        positions.map(read).collect()
    }

    /// A commit that changes only hidden files does not exist.
    pub(super) fn shows(&self, record: &Record) -> bool {
        let counts = |&path: &u32| {
            self.scopes.contains(&self.log.paths[path as usize]) && self.shows_path(path)
        };
        match record.kind {
            Kind::Ordinary => record.paths.iter().any(counts),
            Kind::Merge => self.scopes.is_everything() && record.paths.iter().any(counts),
            Kind::Bare => self.scopes.is_everything(),
        }
    }

    pub(super) fn shows_path(&self, path: u32) -> bool {
        let (known, path) = (&self.is_visible[path as usize], &self.log.paths[path as usize]);
        let is_visible = known.get().unwrap_or_else(|| self.view.hides(path).is_none());
        known.set(Some(is_visible));
        is_visible
    }
}
