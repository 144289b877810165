//! Files by absolute path, on top of WASI's preopened folders.
//!
//! This avoids `std::fs` because libc keeps host handles in memory, where they would outlive a
//! snapshot. Here the only lasting handles are the mounts, and [`release`] lets them go.

use std::cell::RefCell;

use wasip2::clocks::wall_clock::Datetime;
use wasip2::filesystem::preopens;
pub use wasip2::filesystem::types::OpenFlags;
use wasip2::filesystem::types::{
    Descriptor, DescriptorFlags, DescriptorStat, DescriptorType, ErrorCode, PathFlags,
};

/// The most to move in one host call.
pub const CHUNK: usize = 64 << 10;

/// The folder that the adapter may write to.
pub const CACHE: &str = "/cache";

/// An empty file for `process.argv[1]` to name. Any real path could be taken for the adapter's.
const PROGRAM: &str = "/proagent-host.js";

/// A failure, by Node's name for it.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Errno(pub &'static str);

pub const NOT_FOUND: Errno = Errno("ENOENT");
pub const TOO_MANY_LINKS: Errno = Errno("ELOOP");
pub const NOT_A_FOLDER: Errno = Errno("ENOTDIR");
const IS_FOLDER: Errno = Errno("EISDIR");
const IO: Errno = Errno("EIO");

pub type Result<T> = std::result::Result<T, Errno>;

impl From<ErrorCode> for Errno {
    fn from(code: ErrorCode) -> Self {
        match code {
            ErrorCode::Access => Self("EACCES"),
            ErrorCode::BadDescriptor => Self("EBADF"),
            ErrorCode::Busy => Self("EBUSY"),
            ErrorCode::CrossDevice => Self("EXDEV"),
            ErrorCode::Exist => Self("EEXIST"),
            ErrorCode::FileTooLarge => Self("EFBIG"),
            ErrorCode::InsufficientMemory => Self("ENOMEM"),
            ErrorCode::InsufficientSpace => Self("ENOSPC"),
            ErrorCode::Invalid => Self("EINVAL"),
            ErrorCode::IsDirectory => IS_FOLDER,
            ErrorCode::Loop => TOO_MANY_LINKS,
            ErrorCode::NameTooLong => Self("ENAMETOOLONG"),
            ErrorCode::NoEntry => NOT_FOUND,
            ErrorCode::NotDirectory => NOT_A_FOLDER,
            ErrorCode::NotEmpty => Self("ENOTEMPTY"),
            ErrorCode::NotPermitted => Self("EPERM"),
            ErrorCode::Quota => Self("EDQUOT"),
            ErrorCode::ReadOnly => Self("EROFS"),
            ErrorCode::Unsupported => Self("ENOTSUP"),
            _ => IO,
        }
    }
}

/// What a path names. The numbers are libuv's.
#[derive(Clone, Copy, Default, Hash, PartialEq)]
pub enum Kind {
    Other = 0,
    File = 1,
    #[default]
    Folder = 2,
    Link = 3,
}

impl From<DescriptorType> for Kind {
    fn from(kind: DescriptorType) -> Self {
        match kind {
            DescriptorType::RegularFile => Self::File,
            DescriptorType::Directory => Self::Folder,
            DescriptorType::SymbolicLink => Self::Link,
            _ => Self::Other,
        }
    }
}

/// A file's metadata. Times are in nanoseconds since 1970.
#[derive(Clone, Copy, Default, Hash)]
pub struct Stat {
    pub kind: Kind,
    pub size: u64,
    pub modified: u64,
    pub changed: u64,
}

impl From<DescriptorStat> for Stat {
    fn from(stat: DescriptorStat) -> Self {
        Self {
            kind: stat.type_.into(),
            size: stat.size,
            modified: stat.data_modification_timestamp.map_or(0, nanoseconds),
            changed: stat.status_change_timestamp.map_or(0, nanoseconds),
        }
    }
}

/// Converts a WASI time to the unit of [`Stat`].
pub fn nanoseconds(time: Datetime) -> u64 {
    time.seconds.saturating_mul(1_000_000_000).saturating_add(time.nanoseconds.into())
}

thread_local! {
    static MOUNTS: RefCell<Vec<(Descriptor, String)>> = const { RefCell::new(Vec::new()) };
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

/// Makes `path` absolute, and removes `.`, `..` and repeated slashes.
pub fn normalize(path: &str) -> String {
    let mut normal = String::from(if path.starts_with('/') { "" } else { "/workspace" });
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => normal.truncate(normal.rfind('/').unwrap_or(0)),
            _ => normal.extend(["/", name]),
        }
    }
    if normal.is_empty() { "/".into() } else { normal }
}

/// Returns `path` relative to `folder`, if it is that folder or lies within it.
pub fn relative_to<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder.trim_end_matches('/'))? {
        "" | "/" => Some("."),
        rest => rest.strip_prefix('/'),
    }
}

type HostResult<T> = std::result::Result<T, ErrorCode>;

fn mounted<T>(
    path: &str,
    action: impl FnOnce(&Descriptor, &str) -> HostResult<T>,
) -> Option<Result<T>> {
    with_mounts(|mounts| {
        let (mount, rest) =
            mounts.iter().find_map(|(mount, name)| Some((mount, relative_to(name, path)?)))?;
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
        let below = mounts.iter().filter_map(|(_, name)| relative_to(path, name));
        below.filter_map(|rest| Some((rest.split('/').next()?.to_owned(), Kind::Folder))).collect()
    });
    entries.dedup();
    if entries.is_empty() { Err(NOT_FOUND) } else { Ok(entries) }
}

/// Describes `path`, or what it points to if `follow` is set.
pub fn stat(path: &str, follow: bool) -> Result<Stat> {
    if path == PROGRAM {
        return Ok(Stat { kind: Kind::File, ..Stat::default() });
    }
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

/// Returns a whole file.
pub fn read(path: &str) -> Result<Vec<u8>> {
    if path == PROGRAM { Ok(Vec::new()) } else { File::open(path)?.read(0, usize::MAX) }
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
