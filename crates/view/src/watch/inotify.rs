//! Linux's queue of changes. It is read when a query begins, and by no thread in between, so what
//! has been read is all that has happened.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};

use parking_lot::Mutex;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::mounts::Mounts;
use super::{Events, WatchId};

/// The file systems on which every change passes through this kernel. On a network or FUSE disk,
/// or one that a virtual machine shares with its host, some do not.
const LOCAL_FILE_SYSTEMS: [u32; 8] = [
    0xCA45_1A4E, // bcachefs
    0x9123_683E, // Btrfs
    0x0000_EF53, // ext2, ext3 and ext4
    0xF2F5_2010, // F2FS
    0x794C_7630, // OverlayFS
    0x0102_1994, // tmpfs
    0x5846_5342, // XFS
    0x2FC1_2FC1, // ZFS
];

/// A program that writes without pause must not keep a query reading its events.
const MAX_EVENTS: usize = 100_000;

pub struct Queue {
    descriptor: OwnedFd,
    /// Half of what the user may have. Their editor needs some too.
    max_watches: usize,
    mounts: Mutex<Mounts>,
}

impl Queue {
    pub fn new() -> Option<Self> {
        let descriptor = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let allowed = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        let max_watches = allowed.trim().parse::<usize>().ok()? / 2;
        Some(Self { descriptor, max_watches, mounts: Mutex::new(Mounts::read()?) })
    }

    pub fn max_watches(&self) -> usize {
        self.max_watches
    }

    pub(super) fn add(&self, folder: &cap_std::fs::Dir) -> Option<WatchId> {
        if !LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::fstatfs(folder).ok()?.f_type as u32)) {
            return None;
        }
        // Closing tells of writes through a memory map, which are not reported as they happen.
        let edits = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let flags = edits | names | WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
        // This names the open folder itself, whatever its path leads to by now.
        let path = format!("/proc/self/fd/{}", folder.as_raw_fd());
        let real_path = std::fs::read_link(&path).ok()?;
        let id = WatchId(inotify::add_watch(&self.descriptor, path, flags).ok()?);
        self.mounts.lock().note_watch(id, &real_path);
        Some(id)
    }

    /// The system has done so already if the folder is gone.
    pub(super) fn remove(&self, id: WatchId) {
        inotify::remove_watch(&self.descriptor, id.0).ok();
    }

    pub fn take_events(&self) -> Option<Events> {
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut reader = inotify::Reader::new(&self.descriptor, &mut buffer);
        let mut events = Events::default();
        let mut is_complete = self.mounts.lock().report(&mut events);
        for _ in 0..MAX_EVENTS {
            let event = match reader.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return is_complete.then_some(events),
                Err(_) => return None,
            };
            let folder = WatchId(event.wd());
            let flags = event.events();
            is_complete &= !flags.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT);
            let subfolder = event.file_name().filter(|_| flags.contains(ReadFlags::ISDIR));
            let names = events.0.entry(folder).or_default();
            names.extend(subfolder.map(|name| name.to_string_lossy().into_owned()));
        }
        None
    }
}
