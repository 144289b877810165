//! Covers for what inotify does not report of mounts: a disk that is mounted on a watched folder,
//! and an edit to a single file that is mounted from elsewhere, as by `docker run -v file:file`.

use std::collections::HashSet;
use std::path::Path;

use super::{Events, WatchId};

const TABLE: &str = "/proc/self/mountinfo";

pub struct Mounts {
    table: String,
    /// The folders that hold a mount point, spelled as in the table.
    parents: HashSet<String>,
    /// The watches on those folders.
    watched_parents: HashSet<WatchId>,
}

impl Mounts {
    pub fn read() -> Option<Self> {
        read_table().map(Self::of)
    }

    fn of(table: String) -> Self {
        let points = table.lines().filter_map(|line| line.split(' ').nth(4));
        let parents = points.filter_map(|point| Some(point.rsplit_once('/')?.0.into())).collect();
        Self { table, parents, watched_parents: HashSet::new() }
    }

    pub(super) fn note_watch(&mut self, id: WatchId, folder: &Path) {
        let mut spelled = folder.to_string_lossy().into_owned();
        for c in ['\\', ' ', '\t', '\n'] {
            spelled = spelled.replace(c, &format!("\\{:03o}", c as u8));
        }
        if self.parents.contains(&spelled) {
            self.watched_parents.insert(id);
        }
    }

    /// Has the folders that hold a mount point read again. Returns whether that is enough, which it
    /// is not after anything was mounted or unmounted.
    pub fn report(&mut self, events: &mut Events) -> bool {
        let Some(table) = read_table() else { return false };
        if table != self.table {
            *self = Self::of(table);
            return false;
        }
        events.0.extend(self.watched_parents.iter().map(|id| (*id, HashSet::new())));
        true
    }
}

fn read_table() -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(TABLE).ok()?).into_owned())
}
