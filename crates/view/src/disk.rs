//! The only way that the view touches the project: through a handle on its root, and never
//! through a link. So a folder that is swapped for a link during a query shows nothing.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

/// An open folder, below which paths are opened. Paths use `/`, and hold no `.` or `..`.
pub struct Disk {
    root: Dir,
    pub path: PathBuf,
}

impl Disk {
    /// `path` is canonical, and this fails if it no longer is.
    pub fn open(path: &Path) -> io::Result<Self> {
        let root = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        let disk = Self { root, path: path.into() };
        if dunce::canonicalize(path)? != path || !disk.is_still_there() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(disk)
    }

    /// Whether the path still leads to the folder that is open.
    pub fn is_still_there(&self) -> bool {
        let identity = |folder: Dir| same_file::Handle::from_file(folder.into_std_file());
        let now = Dir::open_ambient_dir(&self.path, cap_std::ambient_authority());
        match (self.root.try_clone().and_then(identity), now.and_then(identity)) {
            (Ok(then), Ok(now)) => then == now,
            _ => false,
        }
    }

    pub fn open_folder(&self, path: &str) -> io::Result<Dir> {
        #[cfg(target_os = "linux")]
        if let Some(opened) = self.open_at_once(path, rustix::fs::OFlags::DIRECTORY) {
            return opened.map(Dir::from_std_file);
        }
        self.open_folder_by_steps(path)
    }

    /// The file may have become anything since it was listed, so the caller checks its type.
    pub fn open_file(&self, path: &str) -> io::Result<File> {
        #[cfg(target_os = "linux")]
        if let Some(opened) = self.open_at_once(path, rustix::fs::OFlags::NONBLOCK) {
            return opened;
        }
        self.open_file_by_steps(path)
    }

    fn open_folder_by_steps(&self, path: &str) -> io::Result<Dir> {
        let mut folder = self.root.try_clone()?;
        for name in path.split('/').filter(|name| !name.is_empty()) {
            folder = folder.open_dir_nofollow(name).map_err(|it| unless_link(&folder, name, it))?;
        }
        Ok(folder)
    }

    fn open_file_by_steps(&self, path: &str) -> io::Result<File> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        open_in(&self.open_folder_by_steps(folder)?, name)
    }

    /// Linux can refuse every link on the way in one call. None if the kernel or its container
    /// lacks that call.
    #[cfg(target_os = "linux")]
    fn open_at_once(&self, path: &str, flags: rustix::fs::OFlags) -> Option<io::Result<File>> {
        use rustix::fs::{Mode, OFlags, ResolveFlags};
        use rustix::io::Errno;

        let path = if path.is_empty() { "." } else { path };
        let flags = flags | OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOCTTY;
        let resolve = ResolveFlags::NO_SYMLINKS | ResolveFlags::BENEATH;
        let open = |flags| rustix::fs::openat2(&self.root, path, flags, Mode::empty(), resolve);
        // Recording the first read of each new file writes to the disk. Only its owner may skip that.
        let opened = match open(flags | OFlags::NOATIME) {
            Err(Errno::PERM) => open(flags),
            opened => opened,
        };
        match opened {
            Ok(opened) => Some(Ok(opened.into())),
            Err(Errno::NOSYS | Errno::PERM | Errno::AGAIN) => None,
            Err(Errno::LOOP | Errno::NOTDIR) => Some(Err(io::ErrorKind::NotFound.into())),
            Err(error) => Some(Err(error.into())),
        }
    }
}

/// Opens an entry of `folder` for reading. A link is not found, and a pipe does not block.
pub fn open_in(folder: &Dir, name: &str) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).follow(FollowSymlinks::No).nonblock(true);
    let opened = folder.open_with(name, &options).map_err(|it| unless_link(folder, name, it))?;
    Ok(opened.into_std())
}

/// Each system has its own error for a link that was not followed. Here it is "not found".
fn unless_link(folder: &Dir, name: &str, error: io::Error) -> io::Error {
    let is_link = folder.symlink_metadata(name).is_ok_and(|metadata| metadata.is_symlink());
    if is_link || error.kind() == io::ErrorKind::NotADirectory {
        return io::ErrorKind::NotFound.into();
    }
    error
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Opening by steps is what other systems do.
    #[test]
    fn neither_way_of_opening_follows_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        std::fs::create_dir_all(root.join("real/inner")).unwrap();
        std::fs::write(root.join("real/inner/file"), "").unwrap();
        std::os::unix::fs::symlink("real", root.join("link")).unwrap();
        std::os::unix::fs::symlink("inner/file", root.join("real/file")).unwrap();
        let disk = Disk::open(&root).unwrap();

        for open in [Disk::open_file, Disk::open_file_by_steps] {
            assert!(open(&disk, "real/inner/file").is_ok());
            for path in ["link/inner/file", "real/file"] {
                assert_eq!(open(&disk, path).unwrap_err().kind(), io::ErrorKind::NotFound);
            }
        }
        for open in [Disk::open_folder, Disk::open_folder_by_steps] {
            assert!(open(&disk, "real/inner").is_ok());
            for path in ["link", "link/inner"] {
                assert_eq!(open(&disk, path).unwrap_err().kind(), io::ErrorKind::NotFound);
            }
        }
        assert!(Disk::open(&root.join("link")).is_err());
    }
}
