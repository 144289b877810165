//! Tells whether all that an earlier query saw of the tree still holds, so that what a guest made
//! of it can be kept. It reads only the folders that the earlier query read.

use super::folder::{Entry, Folder, Kind};
use super::{Hidden, Mount, Reach};

impl Mount {
    /// Afterwards this mount has read all that `earlier` had, and so can stand in for it.
    pub fn agrees_with(&self, earlier: &Self, reach: Reach) -> bool {
        self.guest_path == earlier.guest_path
            && self.real_path() == earlier.real_path()
            && earlier.root_if_read().is_none_or(|then| agree(self.root(), then, "", reach))
    }
}

fn agree(now: &Folder, then: &Folder, path: &str, reach: Reach) -> bool {
    let (now, then) = match then.contents_if_read().map(|then| (now.contents(), then)) {
        None => return true,
        Some((Ok(now), Ok(then))) => (now, then),
        Some((now, then)) => return now.is_err() && then.is_err(),
    };
    let path_of = |name: &str| if path.is_empty() { name.into() } else { format!("{path}/{name}") };
    let is_reached = |entry: &&Entry| {
        entry.hidden.as_ref().is_none_or(|hidden| reach.lifts(hidden, &path_of(&entry.name)))
    };
    let is_same = |new: &Entry, old: &Entry| {
        let is_same_kind = match (&new.kind, &old.kind) {
            (Kind::File(new), Kind::File(old)) | (Kind::Link(new), Kind::Link(old)) => {
                new == old && old.was_settled_at(then.read_at)
            }
            (Kind::Folder(now), Kind::Folder(then)) => agree(now, then, &path_of(&old.name), reach),
            _ => false,
        };
        is_same_kind
            && new.name == old.name
            && new.hidden.as_ref().map(Hidden::rule) == old.hidden.as_ref().map(Hidden::rule)
    };
    let mut new = now.entries.iter().filter(is_reached);
    let mut old = then.entries.iter().filter(is_reached);
    old.all(|old| new.next().is_some_and(|new| is_same(new, old))) && new.next().is_none()
}
