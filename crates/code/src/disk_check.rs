//! Looks for the writes that a long-lived engine has not heard of.
//!
//! A write by way of an unwatched hard link shows in the file's times. A write through a memory map
//! may show only in its bytes, since the times change just when a clean page is first written to.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::{Engine, Snapshot};

/// Linux saves a written page, and so makes it clean, after about half a minute.
const MAX_DIRTY_TIME: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct DiskChecks {
    /// When the last check began. The lock makes checks take turns.
    last: Mutex<Option<SystemTime>>,
    corrections: AtomicUsize,
}

impl Engine {
    /// How many checks have found a write. An answer from before the latest may be wrong.
    pub fn corrections(&self) -> usize {
        self.disk_checks.corrections.load(Ordering::SeqCst)
    }

    /// Compares `snapshot` with the disk, and sees to it that later snapshots have what it lacks.
    /// `on_rewrite` is called for a change that the change log cannot show.
    pub fn check_disk(&self, snapshot: &Snapshot, on_rewrite: impl FnOnce()) {
        let _span = tracing::debug_span!("check_disk").entered();
        let Some(state) = &self.live_view else { return };
        let mut last = self.disk_checks.last.lock();
        let started = SystemTime::now();

        let is_watched = state.lock().is_watched();
        let has_missed_a_write = is_watched && !snapshot.view.matches_the_disk();
        if has_missed_a_write {
            state.lock().note_missed_write();
        }

        // A file that was clean when it was last compared cannot have changed and kept its times.
        let is_clean_in_time =
            || snapshot.view.mounts().iter().all(|it| saves_pages(it.real_path()));
        let since = last.filter(|_| is_clean_in_time()).map(|time| time - MAX_DIRTY_TIME);
        let was_rewritten = snapshot.search.index_rewritten_files(since);
        if was_rewritten {
            on_rewrite();
        }
        if has_missed_a_write || was_rewritten {
            self.disk_checks.corrections.fetch_add(1, Ordering::SeqCst);
        }
        *last = Some(started);
    }
}

/// Whether a folder's disk is known to make written pages clean again. One in memory never does.
#[cfg(target_os = "linux")]
fn saves_pages(folder: &Path) -> bool {
    const FILE_SYSTEMS: [u32; 5] = [
        0x9123_683E, // Btrfs
        0x0000_EF53, // ext2, ext3 and ext4
        0xF2F5_2010, // F2FS
        0x794C_7630, // OverlayFS
        0x5846_5342, // XFS
    ];
    rustix::fs::statfs(folder).is_ok_and(|it| FILE_SYSTEMS.contains(&(it.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn saves_pages(_: &Path) -> bool {
    false
}
