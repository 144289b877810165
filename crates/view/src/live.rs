//! Keeps a view up to date for a long-lived host.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Policy, View};
use crate::watch::{Events, Watcher};

/// The latest view, and what tells of the changes since.
#[derive(Default)]
pub struct LiveView {
    watcher: Option<Arc<Watcher>>,
    latest: Option<Arc<View>>,
    /// Whether the disk was found to differ from `latest` in a way that was not reported.
    has_missed_a_write: bool,
}

impl LiveView {
    /// The view as it is now. It shares with the one before all that has not changed.
    pub fn refresh(&mut self, root: &Path, outside: &[PathBuf], policy: &Policy) -> Arc<View> {
        let _span = tracing::debug_span!("refresh").entered();
        // It is taken out, so that a panic below cannot keep a view that has missed its events.
        let earlier = self.latest.take();
        if earlier.is_none() {
            self.watcher = Watcher::new().map(Arc::new);
        }
        let watcher = self.watcher.as_ref();
        let unread = || View::watched(root, outside, policy.clone(), watcher);
        let mut view = unread();
        if let Some(earlier) = &earlier {
            // Without a watcher no folder is watched, and so each is read again.
            let events = watcher.map_or_else(|| Some(Events::default()), |it| it.take_events());
            let has_missed_a_write = std::mem::take(&mut self.has_missed_a_write);
            if let Some(events) = events.filter(|_| !has_missed_a_write) {
                tracing::debug!(folders = events.folder_count(), "changes were reported");
                view.reuse(earlier, &events);
                view.list_again(earlier);
                if let Some(watcher) = watcher.filter(|watcher| watcher.has_new_hard_link()) {
                    watcher.forget_hard_links();
                    tracing::debug!("a file has a new hard link, so all is read again");
                    view = unread();
                }
            } else {
                tracing::debug!("events were lost, so all is read again");
            }
            // This is for a view that starts from nothing. Any other has been listed above.
            view.list_again(earlier);
        }
        self.latest.insert(Arc::new(view)).clone()
    }

    /// Whether changes are reported, and not found by reading every folder again.
    pub fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    /// Has the next view start from nothing.
    pub fn note_missed_write(&mut self) {
        self.has_missed_a_write = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As on a system that has none.
    #[test]
    fn without_a_watcher_every_folder_is_read_again() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let latest = Some(Arc::new(View::new(&root, &[], Policy::default())));
        let mut live = LiveView { latest, ..LiveView::default() };
        let mut listing = || live.refresh(&root, &[], &Policy::default()).listing().clone();
        let first = listing();
        assert!(Arc::ptr_eq(&listing(), &first));
        std::fs::write(root.join("a.txt"), "").unwrap();
        assert!(listing().position("a.txt").is_some());
    }
}
