//! Lists an open folder, with what is known of each entry before any rule is applied.

use std::io;

use cap_std::fs::{Dir, DirEntry, Metadata};

use super::file_meta::{FileMeta, is_hard_linked};

pub struct RawEntry {
    /// With a replacement character for each byte that is not Unicode.
    pub name: String,
    pub is_unicode: bool,
    pub kind: RawKind,
}

pub enum RawKind {
    File {
        meta: FileMeta,
        is_hard_linked: bool,
    },
    Folder,
    Link,
    Special,
    /// The system would not say what it is.
    Unknown(io::Error),
}

impl RawEntry {
    fn new(name: &[u8], kind: io::Result<RawKind>) -> Self {
        let text = String::from_utf8_lossy(name);
        // Most of Windows drops a final dot or space, and so would open another file by this name.
        let kind = if cfg!(windows) && text.ends_with(['.', ' ']) {
            Err(io::Error::other("Windows cannot open a name that ends in a dot or a space"))
        } else {
            kind
        };
        let is_unicode = matches!(text, std::borrow::Cow::Borrowed(_));
        Self { name: text.into_owned(), is_unicode, kind: kind.unwrap_or_else(RawKind::Unknown) }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.kind, RawKind::Folder)
    }
}

/// Sorted by name. `folder` must be newly opened.
pub fn read_entries(folder: &Dir) -> io::Result<Vec<RawEntry>> {
    #[cfg(target_os = "linux")]
    let mut entries = read_directly(folder).or_else(|_| read_portably(folder))?;
    #[cfg(not(target_os = "linux"))]
    let mut entries = read_portably(folder)?;
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn read_portably(folder: &Dir) -> io::Result<Vec<RawEntry>> {
    let kind_of = |entry: &DirEntry| {
        let metadata = entry.metadata()?;
        Ok(if metadata.is_file() {
            look_at_file(folder, entry, &metadata)?
        } else if metadata.is_symlink() {
            RawKind::Link
        } else if metadata.is_dir() {
            RawKind::Folder
        } else {
            RawKind::Special
        })
    };
    let mut entries = Vec::new();
    for entry in folder.entries()? {
        let entry = entry?;
        entries.push(RawEntry::new(entry.file_name().as_encoded_bytes(), kind_of(&entry)));
    }
    Ok(entries)
}

#[cfg(unix)]
fn look_at_file(_: &Dir, _: &DirEntry, metadata: &Metadata) -> io::Result<RawKind> {
    Ok(RawKind::File { meta: FileMeta::of(metadata), is_hard_linked: is_hard_linked(metadata) })
}

/// A listing on NTFS keeps a file's old size and time while a program has it open, or after an edit
/// by way of another name, and it says nothing of hard links. So the file itself is asked. Opening
/// it for its attributes alone works even if another program has locked it.
#[cfg(windows)]
fn look_at_file(folder: &Dir, entry: &DirEntry, _: &Metadata) -> io::Result<RawKind> {
    use cap_fs_ext::{FollowSymlinks, OpenOptionsFollowExt};
    use cap_std::fs::{OpenOptions, OpenOptionsExt};
    use windows_sys::Win32::Storage::FileSystem::FILE_READ_ATTRIBUTES;

    let mut options = OpenOptions::new();
    options.access_mode(FILE_READ_ATTRIBUTES).follow(FollowSymlinks::No);
    let file = folder.open_with(entry.file_name(), &options)?.into_std();
    let metadata = Metadata::from_file(&file)?;
    let meta = FileMeta::of_open(&file, &metadata);
    Ok(RawKind::File { meta, is_hard_linked: is_hard_linked(&metadata) })
}

/// The same with no copy of a name and no second handle, which saves a seventh of a query on a large
/// tree. It fails for a handle that was not opened for reading.
#[cfg(target_os = "linux")]
fn read_directly(folder: &Dir) -> io::Result<Vec<RawEntry>> {
    use rustix::fs::{AtFlags, FileType, RawDir, statat};

    let look_at = |name: &std::ffi::CStr| {
        let stat = statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
        Ok(match FileType::from_raw_mode(stat.st_mode) {
            FileType::RegularFile => {
                RawKind::File { meta: FileMeta::of_stat(&stat), is_hard_linked: stat.st_nlink > 1 }
            }
            FileType::Directory => RawKind::Folder,
            FileType::Symlink => RawKind::Link,
            _ => RawKind::Special,
        })
    };
    let mut buffer = Vec::with_capacity(32 * 1024);
    let mut listing = RawDir::new(folder, buffer.spare_capacity_mut());
    let mut entries = Vec::new();
    while let Some(entry) = listing.next() {
        let entry = entry?;
        let name = entry.file_name();
        if !matches!(name.to_bytes(), b"." | b"..") {
            let is_folder = entry.file_type() == FileType::Directory;
            let kind = if is_folder { Ok(RawKind::Folder) } else { look_at(name) };
            entries.push(RawEntry::new(name.to_bytes(), kind));
        }
    }
    Ok(entries)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_listing_agree() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::create_dir(path("folder")).unwrap();
        std::fs::write(path("alone"), "text").unwrap();
        std::fs::write(path("first"), "").unwrap();
        std::fs::hard_link(path("first"), path("second")).unwrap();
        std::os::unix::fs::symlink("folder", path("link")).unwrap();
        let _socket = std::os::unix::net::UnixListener::bind(path("socket")).unwrap();

        let describe = |entry: RawEntry| match entry.kind {
            RawKind::File { meta, is_hard_linked } => {
                (entry.name, Err((meta.stamp(), is_hard_linked)))
            }
            other => (entry.name, Ok(std::mem::discriminant(&other))),
        };
        let [direct, portable] = [read_directly, read_portably].map(|read| {
            let handle = Dir::from_std_file(std::fs::File::open(folder.path()).unwrap());
            Vec::from_iter(read(&handle).unwrap().into_iter().map(describe))
        });
        assert_eq!((direct.len(), direct), (6, portable));
    }
}
