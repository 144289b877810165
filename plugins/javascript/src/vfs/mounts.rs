//! The host's files, in WASI's preopened folders.
//!
//! This avoids `std::fs` because libc keeps host handles in memory, where they would outlive a
//! snapshot. Here the only lasting handles are the mounts, and [`release`] lets them go.

use std::cell::{Cell, RefCell};

use wasip2::filesystem::preopens;
use wasip2::filesystem::types::{
    Descriptor, DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
};

use super::{CACHE, CHUNK, Errno, IO, IS_FOLDER, Kind, NOT_FOUND, Result, Stat, relative_to};

thread_local! {
    static MOUNTS: RefCell<Vec<(Descriptor, String)>> = const { RefCell::new(Vec::new()) };
    static IS_CACHE_HIDDEN: Cell<bool> = const { Cell::new(false) };
}

/// Closes the mounts. They are opened again when next needed.
pub fn release() {
    MOUNTS.take();
}

fn with_mounts<T>(action: impl FnOnce(&[(Descriptor, String)]) -> T) -> T {
    if MOUNTS.with_borrow(Vec::is_empty) {
        MOUNTS.set(preopens::get_directories());
    }
    MOUNTS.with_borrow(|mounts| action(mounts))
}

/// Runs `action` as if there were no `/cache`.
pub fn without_cache<T>(action: impl FnOnce() -> T) -> T {
    let was_hidden = IS_CACHE_HIDDEN.replace(true);
    let result = action();
    IS_CACHE_HIDDEN.set(was_hidden);
    result
}

fn visible(mounts: &[(Descriptor, String)]) -> impl Iterator<Item = &(Descriptor, String)> {
    mounts.iter().filter(|(_, name)| !(IS_CACHE_HIDDEN.get() && name == CACHE))
}

type HostResult<T> = std::result::Result<T, ErrorCode>;

fn mounted<T>(
    path: &str,
    action: impl FnOnce(&Descriptor, &str) -> HostResult<T>,
) -> Option<Result<T>> {
    with_mounts(|mounts| {
        let (mount, rest) =
            visible(mounts).find_map(|(mount, name)| Some((mount, relative_to(name, path)?)))?;
        Some(action(mount, rest).map_err(Errno::from))
    })
}

/// Like [`mounted`], but a path outside every mount reaches the host too, which refuses the write
/// and tells the user.
fn writing<T>(path: &str, action: impl Fn(&Descriptor, &str) -> HostResult<T>) -> Result<T> {
    mounted(path, &action)
        .or_else(|| mounted("/workspace", |mount, _| action(mount, &format!("..{path}"))))
        .unwrap_or(Err(NOT_FOUND))
}

/// Lists a folder that only leads to mounts, such as `/` or `/context`.
fn list_above_mounts(path: &str) -> Result<Vec<(String, Kind)>> {
    let mut entries: Vec<_> = with_mounts(|mounts| {
        let below = visible(mounts).filter_map(|(_, name)| relative_to(path, name));
        below.filter_map(|rest| Some((rest.split('/').next()?.to_owned(), Kind::Folder))).collect()
    });
    entries.dedup();
    if entries.is_empty() { Err(NOT_FOUND) } else { Ok(entries) }
}

/// Describes `path`, or what it points to if `follow` is set.
pub fn stat(path: &str, follow: bool) -> Result<Stat> {
    let flags = if follow { PathFlags::SYMLINK_FOLLOW } else { PathFlags::empty() };
    mounted(path, |mount, rest| mount.stat_at(flags, rest).map(Stat::from))
        .unwrap_or_else(|| list_above_mounts(path).map(|_| Stat::default()))
}

/// Returns a number that tells the file at `path` from every other.
pub fn identity(path: &str, follow: bool) -> Result<u64> {
    let flags = if follow { PathFlags::SYMLINK_FOLLOW } else { PathFlags::empty() };
    mounted(path, |mount, rest| mount.metadata_hash_at(flags, rest).map(|hash| hash.lower))
        .unwrap_or(Ok(0))
}

/// Returns a folder's entries.
pub fn list(path: &str) -> Result<Vec<(String, Kind)>> {
    let listed = mounted(path, |mount, rest| {
        let follow = PathFlags::SYMLINK_FOLLOW;
        let read = DescriptorFlags::READ;
        let folder = mount.open_at(follow, rest, OpenFlags::DIRECTORY, read)?;
        let stream = folder.read_directory()?;
        let mut entries = Vec::new();
        while let Some(entry) = stream.read_directory_entry()? {
            entries.push((entry.name, entry.type_.into()));
        }
        Ok(entries)
    });
    listed.unwrap_or_else(|| list_above_mounts(path))
}

/// Returns a link's target.
pub fn read_link(path: &str) -> Result<String> {
    mounted(path, Descriptor::readlink_at).unwrap_or(Err(NOT_FOUND))
}

/// Creates one folder.
pub fn create_folder(path: &str) -> Result<()> {
    writing(path, Descriptor::create_directory_at)
}

/// Removes an empty folder.
pub fn remove_folder(path: &str) -> Result<()> {
    writing(path, Descriptor::remove_directory_at)
}

/// Removes a file or a link.
pub fn remove_file(path: &str) -> Result<()> {
    writing(path, Descriptor::unlink_file_at)
}

/// Moves a file or a folder.
pub fn rename(from: &str, to: &str) -> Result<()> {
    writing(from, |source, from| Ok(writing(to, |target, to| source.rename_at(from, target, to))))?
}

/// An open file.
pub struct File(Descriptor);

impl File {
    /// Opens a file to read it.
    pub fn open(path: &str) -> Result<Self> {
        let follow = PathFlags::SYMLINK_FOLLOW;
        let read = DescriptorFlags::READ;
        mounted(path, |mount, rest| mount.open_at(follow, rest, OpenFlags::empty(), read))
            .unwrap_or(Err(NOT_FOUND))
            .map(Self)
    }

    /// Opens a file to write it.
    pub fn edit(path: &str, flags: OpenFlags) -> Result<Self> {
        let follow = PathFlags::SYMLINK_FOLLOW;
        let write = DescriptorFlags::WRITE;
        writing(path, |mount, rest| mount.open_at(follow, rest, flags, write)).map(Self)
    }

    /// Returns `length` bytes from `offset`, or fewer where the file ends.
    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let wanted = CHUNK.min(length - bytes.len()) as u64;
            let (chunk, at_end) = self
                .0
                .read(wanted, offset + bytes.len() as u64)
                .map_err(|code| self.explain(code))?;
            let done = at_end || chunk.is_empty();
            if bytes.is_empty() {
                bytes = chunk;
            } else {
                bytes.try_reserve(chunk.len()).map_err(|_| ErrorCode::InsufficientMemory)?;
                bytes.extend(chunk);
            }
            if done {
                break;
            }
        }
        Ok(bytes)
    }

    /// WASI calls reading a folder a bad descriptor, where Node says `EISDIR`.
    fn explain(&self, code: ErrorCode) -> Errno {
        match self.0.get_type() {
            Ok(DescriptorType::Directory) => IS_FOLDER,
            _ => code.into(),
        }
    }

    /// Writes all of `bytes` at `offset`, and allocates nothing.
    pub fn write(&self, mut offset: u64, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let written = self.0.write(&bytes[..CHUNK.min(bytes.len())], offset)?;
            if written == 0 {
                return Err(IO);
            }
            offset += written;
            bytes = &bytes[written as usize..];
        }
        Ok(())
    }

    /// Returns the file's length.
    pub fn size(&self) -> Result<u64> {
        Ok(self.0.stat()?.size)
    }

    /// Cuts or extends the file.
    pub fn set_size(&self, size: u64) -> Result<()> {
        Ok(self.0.set_size(size)?)
    }
}
