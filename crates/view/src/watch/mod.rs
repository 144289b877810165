//! Learns from the system which folders have changed, so that a long-lived host need not look at
//! them all for each query.
//!
//! A report is of use only if it is complete: every edit that finished before a query began must
//! be in it. Linux's inotify gives that, because the kernel queues an event before the call that
//! caused it returns. On other systems there is no watcher, and every folder is read again.
//!
//! The kernel reports no write through a memory map, or by way of a name in a folder that is not
//! watched. `disk_check` looks for those.

#[cfg(target_os = "linux")]
mod inotify;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(not(target_os = "linux"))]
mod unsupported;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

#[cfg(target_os = "linux")]
use inotify::Queue;
use parking_lot::Mutex;
#[cfg(not(target_os = "linux"))]
use unsupported::Queue;

/// Stands for one folder on the disk, wherever that is moved.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WatchId(i32);

pub struct Watcher {
    queue: Queue,
    watches: Mutex<HashMap<WatchId, Weak<Watch>>>,
    /// The stamps of the files that are known to have several names. A new name changes the stamp.
    hard_links: Mutex<HashSet<u64>>,
    has_new_hard_link: AtomicBool,
}

/// Keeps one folder watched until it is dropped.
pub struct Watch {
    id: WatchId,
    watcher: Arc<Watcher>,
}

/// The folders in which something has changed, each with the subfolders that were made, removed or
/// renamed there.
#[derive(Default)]
pub struct Events(HashMap<WatchId, HashSet<String>>);

impl Watcher {
    /// None if the system has no watcher to give.
    pub fn new() -> Option<Self> {
        let (watches, hard_links, has_new_hard_link) = Default::default();
        Some(Self { queue: Queue::new()?, watches, hard_links, has_new_hard_link })
    }

    /// Watches a folder's entries. None if its disk cannot report, or watches have run out. A folder
    /// that is watched already gives the same watch.
    pub fn watch(self: &Arc<Self>, folder: &cap_std::fs::Dir) -> Option<Arc<Watch>> {
        let mut watches = self.watches.lock();
        let id = self.queue.add(folder)?;
        if let Some(watch) = watches.get(&id).and_then(Weak::upgrade) {
            return Some(watch);
        } else if watches.len() >= self.queue.max_watches() {
            self.queue.remove(id);
            return None;
        }
        let watch = Arc::new(Watch { id, watcher: self.clone() });
        watches.insert(id, Arc::downgrade(&watch));
        Some(watch)
    }

    /// All that has happened since the last call. None if some of it was lost.
    pub fn take_events(&self) -> Option<Events> {
        self.has_new_hard_link.store(false, Ordering::Relaxed);
        self.queue.take_events()
    }

    /// Records that a file has several names.
    pub fn note_hard_link(&self, stamp: u64) {
        if self.hard_links.lock().insert(stamp) {
            self.has_new_hard_link.store(true, Ordering::Relaxed);
        }
    }

    /// Starts the record of hard links again, before every folder is read anew.
    pub fn forget_hard_links(&self) {
        self.hard_links.lock().clear();
    }

    /// Whether a file was seen to have a second name since the events were taken. The folder of its
    /// first name hears nothing of that, or of an edit by way of the second.
    pub fn has_new_hard_link(&self) -> bool {
        self.has_new_hard_link.load(Ordering::Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut watches = self.watcher.watches.lock();
        // Another thread may have begun to watch the same folder again meanwhile.
        if watches.get(&self.id).is_some_and(|watch| watch.strong_count() == 0) {
            watches.remove(&self.id);
            self.watcher.queue.remove(self.id);
        }
    }
}

impl Events {
    /// Whether anything has happened in a folder, or to it.
    pub fn are_for(&self, folder: &Watch) -> bool {
        self.0.contains_key(&folder.id)
    }

    /// Whether the subfolder `name` may now be another folder than it was.
    pub fn was_subfolder_replaced(&self, folder: &Watch, name: &str) -> bool {
        self.0.get(&folder.id).is_some_and(|names| names.contains(name))
    }

    pub fn folder_count(&self) -> usize {
        self.0.len()
    }
}
