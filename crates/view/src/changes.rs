//! The change log: what differs between two views of one mount. Whatever is kept from one query to
//! the next asks here whether it still holds.
//!
//! It covers the folders that the earlier view had read. Nothing can depend on the others.

use std::sync::Arc;
use std::time::SystemTime;

use super::folder::{Contents, Entry, Folder, Kind};
use super::{Hidden, Mount, join};

pub struct Change {
    /// The path within the mount.
    pub path: String,
    pub kind: ChangeKind,
    /// Whether it is a regular file in each view that has it.
    pub is_file: bool,
    /// The rule that hides the path in both views, if one does.
    pub hidden: Option<Hidden>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    /// A file may hold other bytes.
    Edited,
    /// The name is new, is gone, or is now another kind of thing. That covers all below it.
    Replaced,
    /// The path has become hidden or visible, or unreadable. That covers all below it.
    Visibility,
    /// The rules in a folder differ. Any effect on what is there is listed too, but paths that are
    /// not on the disk, as in the history, may also be judged differently.
    Rules,
}

impl Mount {
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        match earlier.root_if_opened().map(|then| (self.root(), then)) {
            _ if self.real_path() != earlier.real_path() => changes.push(whole("")),
            None | Some((Err(_), Err(_))) => {}
            Some((Ok(now), Ok(then))) => compare_folders(now, then, &mut changes),
            Some(_) => changes.push(whole("")),
        }
        changes
    }

    /// Whether the listing of `earlier` is true of this mount too.
    pub(super) fn lists_the_same_as(&self, earlier: &Self) -> bool {
        // Comparing would read a wholly new tree on one thread, where listing it uses all.
        let is_read = matches!(self.root_if_opened(), Some(Ok(root)) if root.watch.get().is_some());
        let is_hidden_edit = |it: &Change| it.kind == ChangeKind::Edited && it.hidden.is_some();
        is_read
            && self.has_rules_of(earlier)
            && self.changes_since(earlier).iter().all(is_hidden_edit)
    }

    fn has_rules_of(&self, earlier: &Self) -> bool {
        let [now, then] =
            [self, earlier].map(|mount| mount.root().and_then(|root| root.contents()));
        matches!((now, then), (Ok(now), Ok(then)) if now.rules.is_shared_with(&then.rules))
    }
}

fn whole(path: &str) -> Change {
    Change { path: path.into(), kind: ChangeKind::Visibility, is_file: false, hidden: None }
}

fn compare_folders(now: &Arc<Folder>, then: &Arc<Folder>, changes: &mut Vec<Change>) {
    if Arc::ptr_eq(now, then) {
        return;
    }
    match then.contents_if_read().map(|contents| (now.contents(), contents)) {
        None | Some((Err(_), Err(_))) => {}
        Some((Ok(new), Ok(old))) => compare_contents(&now.path, new, old, changes),
        Some(_) => changes.push(whole(&now.path)),
    }
}

fn compare_contents(path: &str, now: &Contents, then: &Contents, changes: &mut Vec<Change>) {
    if !now.rules.is_shared_with(&then.rules) || now.skipped != then.skipped {
        changes.push(Change {
            path: path.into(),
            kind: ChangeKind::Rules,
            is_file: false,
            hidden: None,
        });
    }
    // Both lists are sorted by name.
    let mut old_entries = then.entries.iter().peekable();
    let is_file = |entry: &Entry| matches!(entry.kind, Kind::File(_));
    let change = |entry: &Entry, kind| {
        let hidden = entry.hidden.clone().filter(|_| kind != ChangeKind::Visibility);
        Change { path: join(path, &entry.name), kind, is_file: is_file(entry), hidden }
    };
    for new in &now.entries {
        while let Some(gone) = old_entries.next_if(|old| old.name < new.name) {
            changes.push(change(gone, ChangeKind::Replaced));
        }
        let Some(old) = old_entries.next_if(|old| old.name == new.name) else {
            changes.push(change(new, ChangeKind::Replaced));
            continue;
        };
        // Contents that were copied, and not read again, cannot show an edit.
        let read_at = (now.read_at != then.read_at).then_some(then.read_at);
        if let Some(kind) = compare_entries(new, old, read_at) {
            changes.push(Change { is_file: is_file(new) && is_file(old), ..change(new, kind) });
        } else if let (Some(new), Some(old)) = (new.folder(), old.folder()) {
            compare_folders(new, old, changes);
        }
    }
    changes.extend(old_entries.map(|gone| change(gone, ChangeKind::Replaced)));
}

/// `read_at` is when `old` was read, if `new` was read at another time.
fn compare_entries(new: &Entry, old: &Entry, read_at: Option<SystemTime>) -> Option<ChangeKind> {
    let is_hidden_alike = match (&new.hidden, &old.hidden) {
        (Some(new), Some(old)) => new.has_same_effect(old),
        (new, old) => new.is_none() && old.is_none(),
    };
    match (&new.kind, &old.kind) {
        _ if !is_hidden_alike => Some(ChangeKind::Visibility),
        (Kind::File(new), Kind::File(old)) => {
            let is_same = new == old && read_at.is_none_or(|time| old.was_settled_at(time));
            (!is_same).then_some(ChangeKind::Edited)
        }
        (Kind::Link(new), Kind::Link(old)) if new == old => None,
        (Kind::Folder(_), Kind::Folder(_)) | (Kind::Special, Kind::Special) => None,
        _ => Some(ChangeKind::Replaced),
    }
}
