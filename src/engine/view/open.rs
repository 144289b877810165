//! Opens a visible file, with the checks that need more than its name.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::Path;

use super::folder::{Kind, Meta};
use super::{Hidden, Mount, secrets};

impl Mount {
    /// Opens the file at a real path that was found or listed, and gives its size. Two kinds of
    /// secret show only now: a key under an innocent name, and a hard link.
    pub fn open(&self, path: &str) -> io::Result<Result<(fs::File, u64), Hidden>> {
        let file = open_without_links(&self.real_path().join(path))?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(Err(Hidden::Special));
        }
        if has_other_names(&metadata) && self.secret_inodes().contains(&Meta::of(&metadata).inode) {
            return Ok(Err(Hidden::HardLinkToSecret));
        }
        if metadata.len() <= secrets::MAX_KEY_BYTES {
            let mut head = [0; secrets::KEY_HEAD_BYTES];
            let length = peek(&file, &mut head)?;
            if secrets::is_private_key(&head[..length]) {
                return Ok(Err(Hidden::PrivateKey));
            }
        }
        Ok(Ok((file, metadata.len())))
    }

    fn secret_inodes(&self) -> &HashSet<u64> {
        self.secret_inodes.get_or_init(|| {
            let (mut inodes, mut folders) = (HashSet::new(), vec![(self.root(), false)]);
            while let Some((folder, is_inside_secret)) = folders.pop() {
                for entry in folder.contents().iter().flat_map(|contents| &contents.entries) {
                    let is_secret =
                        is_inside_secret || matches!(entry.hidden, Some(Hidden::Secret));
                    match &entry.kind {
                        Kind::File(meta) if is_secret => drop(inodes.insert(meta.inode)),
                        // Git's objects are many, and are hard links only to other clones'.
                        Kind::Folder(_) if is_inside_secret && entry.name == "objects" => {}
                        Kind::Folder(folder) if is_secret || entry.hidden.is_none() => {
                            folders.push((folder, is_secret));
                        }
                        _ => {}
                    }
                }
            }
            inodes
        })
    }
}

/// The tree may have changed since it was listed. A file that has become a link is refused, and
/// one that has become a pipe does not block.
#[cfg(unix)]
fn open_without_links(path: &Path) -> io::Result<fs::File> {
    use rustix::fs::{Mode, OFlags};
    use rustix::io::Errno;

    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
    let plain_open = || rustix::fs::open(path, flags, Mode::empty());
    #[cfg(target_os = "linux")]
    let opened = {
        let no_links = rustix::fs::ResolveFlags::NO_SYMLINKS;
        match rustix::fs::openat2(rustix::fs::CWD, path, flags, Mode::empty(), no_links) {
            // Old kernels and some containers lack the call.
            Err(Errno::NOSYS | Errno::PERM) => plain_open(),
            opened => opened,
        }
    };
    #[cfg(not(target_os = "linux"))]
    let opened = plain_open();
    match opened {
        Err(Errno::LOOP) => Err(io::ErrorKind::NotFound.into()),
        opened => Ok(opened?.into()),
    }
}

#[cfg(not(unix))]
fn open_without_links(path: &Path) -> io::Result<fs::File> {
    if path.is_symlink() { Err(io::ErrorKind::NotFound.into()) } else { fs::File::open(path) }
}

#[cfg(unix)]
fn has_other_names(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// Reads from the start of a file, and leaves its position there.
#[cfg(unix)]
fn peek(file: &fs::File, buffer: &mut [u8]) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, 0)
}

#[cfg(not(unix))]
fn peek(mut file: &fs::File, buffer: &mut [u8]) -> io::Result<usize> {
    let length = io::Read::read(&mut file, buffer)?;
    io::Seek::rewind(&mut file).map(|()| length)
}
