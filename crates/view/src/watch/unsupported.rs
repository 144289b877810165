//! Takes the place of inotify on systems whose reports can arrive after the query that needs them.

use super::{Events, WatchId};

/// There is none.
pub enum Queue {}

impl Queue {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn max_watches(&self) -> usize {
        match *self {}
    }

    pub(super) fn remove(&self, _: WatchId) {
        match *self {}
    }

    pub(super) fn add(&self, _: &cap_std::fs::Dir) -> Option<WatchId> {
        match *self {}
    }

    pub fn take_events(&self) -> Option<Events> {
        match *self {}
    }
}
