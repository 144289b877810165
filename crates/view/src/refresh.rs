//! Makes a folder tree that is true now out of one that was true earlier.
//!
//! Only the folders that the watcher reported, or cannot report on, are read again. All others are
//! shared between the two trees.

use std::sync::Arc;

use rayon::prelude::*;

use super::Hidden;
use super::folder::{Contents, Entry, Folder, Kind};
use super::ignore::FolderFiles;
use crate::watch::{Events, Watch};

/// `old` itself if nothing in it has changed. The rules that reach it must be the same as before.
pub fn refresh(old: &Arc<Folder>, events: &Events) -> Arc<Folder> {
    let contents = match old.contents_if_read() {
        None => return old.clone(),
        Some(Err(_)) => return Arc::new(unread_copy(old)),
        Some(Ok(contents)) => contents,
    };
    if must_read_again(old, contents, events) {
        return Arc::new(read_again(old, contents, events));
    }
    let subfolders: Vec<_> = contents.folders().collect();
    let replaced: Vec<_> = subfolders
        .into_par_iter()
        .map(|(position, _, old)| (position, old, refresh(old, events)))
        .filter(|(_, old, new)| !Arc::ptr_eq(old, new))
        .collect();
    if replaced.is_empty() {
        return old.clone();
    }
    let mut contents = contents.clone();
    for (position, _, new) in replaced {
        contents.entries[position].kind = Kind::Folder(new);
    }
    Arc::new(Folder { watch: old.watch.clone(), contents: Ok(contents).into(), ..unread_copy(old) })
}

fn unread_copy(old: &Folder) -> Folder {
    Folder::new(old.disk.clone(), old.path.clone(), old.inherited.clone(), old.watcher.clone())
}

fn watch_of(folder: &Folder) -> Option<&Arc<Watch>> {
    folder.watch.get()?.as_ref()
}

fn is_reported(folder: &Folder, events: &Events) -> bool {
    watch_of(folder).is_some_and(|watch| events.are_for(watch))
}

fn must_read_again(folder: &Folder, contents: &Contents, events: &Events) -> bool {
    contents.entries_need_polling
        || is_reported(folder, events)
        || contents.rules_need_polling && have_rules_changed(folder, contents)
        || contents
            .folders()
            .any(|(_, entry, _)| has_worktree_come_or_gone(contents, entry, events))
}

fn have_rules_changed(folder: &Folder, contents: &Contents) -> bool {
    let entries: Vec<_> =
        contents.entries.iter().map(|it| (&*it.name, it.folder().is_some())).collect();
    let now = folder.open().and_then(|handle| {
        let path = folder.real_path();
        folder.inherited.with_files(&FolderFiles { handle: Some(&handle), path, entries: &entries })
    });
    !now.is_ok_and(|(rules, _)| contents.rules.still_hold(&rules))
}

/// A subfolder is judged by what it holds, of which its parent hears nothing.
fn has_worktree_come_or_gone(parent: &Contents, entry: &Entry, events: &Events) -> bool {
    let Some(folder) = entry.folder() else { return false };
    let was_worktree = match entry.hidden {
        None => false,
        Some(Hidden::Worktree) => true,
        Some(_) => return false,
    };
    let is_known_to_be_the_same = matches!(
        folder.contents_if_read(),
        Some(Ok(it)) if !it.rules_need_polling && !it.entries_need_polling
    ) && !is_reported(folder, events);
    !is_known_to_be_the_same && parent.rules.is_worktree(&entry.name) != was_worktree
}

/// Reads the folder now. Its subfolders keep what is known of them, unless they or the rules are new.
fn read_again(old: &Folder, known: &Contents, events: &Events) -> Folder {
    let mut new = unread_copy(old);
    let mut contents = new.read(Some(&known.rules));
    if let Ok(contents) = &mut contents
        && contents.rules.is_shared_with(&known.rules)
        && watch_of(&new).map(Arc::as_ptr) == watch_of(old).map(Arc::as_ptr)
    {
        let watch = watch_of(old);
        contents.entries.par_iter_mut().filter(|it| it.folder().is_some()).for_each(|entry| {
            let is_replaced =
                watch.is_some_and(|watch| events.was_subfolder_replaced(watch, &entry.name));
            if !is_replaced && let Some(earlier) = known.get(&entry.name).and_then(Entry::folder) {
                entry.kind = Kind::Folder(refresh(earlier, events));
            }
        });
    }
    new.contents = contents.into();
    new
}
