//! The paths that a guest has asked about, and whether the change log touches any of them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::sync::Arc;

use proagent_view::{Absent, Change, ChangeKind, IgnoreOverride, Mount, Scopes};

/// A guest can invent paths without end. Past this, it counts as having read everything.
const MAX_BYTES: usize = 32 * 1024 * 1024;

/// What a recorded path takes in memory, besides its text.
const PATH_OVERHEAD_BYTES: usize = 48;

/// What has changed in each of a guest's mounts since its last query. The project is first.
pub struct ChangeLog(pub Vec<MountChanges>);

pub struct MountChanges {
    pub mount: Arc<Mount>,
    pub ignore_override: IgnoreOverride,
    pub changes: Vec<Change>,
}

impl ChangeLog {
    fn all(&self) -> impl Iterator<Item = (&MountChanges, &Change)> {
        self.0.iter().flat_map(|of_mount| of_mount.changes.iter().map(move |it| (of_mount, it)))
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// Whether anything has become hidden or visible. No guest is kept then, as its `/cache` may
    /// hold what an earlier instance read.
    pub fn changes_visibility(&self) -> bool {
        self.all().any(|(of_mount, change)| match change.kind {
            ChangeKind::Visibility => true,
            ChangeKind::Replaced if change.hidden.is_none() => {
                matches!(
                    of_mount.mount.find(&change.path, IgnoreOverride::None),
                    Err(Absent::Hidden { .. })
                )
            }
            _ => false,
        })
    }

    /// Whether any visible file within `scopes` has changed, come or gone.
    pub fn touches_files_in(&self, scopes: &Scopes) -> bool {
        self.all().any(|(of_mount, change)| {
            change.hidden.is_none()
                && change.kind != ChangeKind::Rules
                && scopes.overlaps(&of_mount.mount.display_path(&change.path))
        })
    }

    /// Whether a path of the project that is not on the disk may now be judged differently. A new
    /// folder may have ignore files, and a link decides for all that is below it.
    pub fn changes_project_rules(&self) -> bool {
        self.0[0].changes.iter().any(|change| match change.kind {
            ChangeKind::Edited => false,
            ChangeKind::Replaced => change.hidden.is_none() && !change.is_file,
            ChangeKind::Visibility | ChangeKind::Rules => true,
        })
    }
}

/// By the guest path of each mount.
#[derive(Default)]
pub struct PathReads {
    mounts: HashMap<String, MountReads>,
    bytes: usize,
    had_surprise: bool,
}

/// Real paths within one mount.
#[derive(Default)]
struct MountReads {
    /// Whether or not anything was there.
    looked_up: BTreeSet<String>,
    listed: BTreeSet<String>,
}

impl PathReads {
    /// `visited` comes from a `Resolver`.
    pub fn note_lookup(&mut self, mount: &Mount, visited: Vec<String>) {
        for path in visited {
            self.add(mount, path, |reads| &mut reads.looked_up);
        }
    }

    pub fn note_listing(&mut self, mount: &Mount, folder: &str) {
        self.add(mount, folder.into(), |reads| &mut reads.listed);
    }

    /// Records that a file was not as the view had it. It may be so again by the next query, and
    /// then the change log would show nothing.
    pub fn note_surprise(&mut self) {
        self.had_surprise = true;
    }

    fn add(
        &mut self,
        mount: &Mount,
        path: String,
        set: fn(&mut MountReads) -> &mut BTreeSet<String>,
    ) {
        if self.bytes > MAX_BYTES {
            return;
        }
        let bytes = path.len() + PATH_OVERHEAD_BYTES;
        if set(self.mounts.entry(mount.guest_path.clone()).or_default()).insert(path) {
            self.bytes += bytes;
        }
    }

    /// Whether asking again could give another answer.
    pub fn are_touched_by(&self, log: &ChangeLog) -> bool {
        self.had_surprise
            || log.all().any(|(of_mount, change)| {
                let reads = self.mounts.get(&of_mount.mount.guest_path);
                self.bytes > MAX_BYTES
                    || reads
                        .is_some_and(|reads| reads.are_touched_by(change, of_mount.ignore_override))
            })
    }
}

impl MountReads {
    fn are_touched_by(&self, change: &Change, ignore_override: IgnoreOverride) -> bool {
        match change.kind {
            ChangeKind::Rules => false,
            ChangeKind::Edited => self.looked_up.contains(&change.path),
            ChangeKind::Replaced | ChangeKind::Visibility => {
                let (folder, name) = change.path.rsplit_once('/').unwrap_or(("", &change.path));
                let is_listed =
                    change.hidden.as_ref().is_none_or(|it| ignore_override.lists(it, folder, name));
                self.has_looked_at_or_below(&change.path)
                    || is_listed && self.listed.contains(folder)
            }
        }
    }

    fn has_looked_at_or_below(&self, path: &str) -> bool {
        let start = format!("{path}/");
        let mut after =
            self.looked_up.range::<str, _>((Bound::Included(&*start), Bound::Unbounded));
        self.looked_up.contains(path) || after.next().is_some_and(|next| next.starts_with(&start))
    }
}
