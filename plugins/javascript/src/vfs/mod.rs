//! Files by absolute path: the host's in [`mounts`], and a server's own in [`tmp`].
//!
//! A path that may lead through a link in `/tmp` goes through [`tmp::follow_links`] first.

mod mounts;
pub mod tmp;

use std::cell::RefCell;

pub use mounts::{release, without_cache};
use wasip2::clocks::wall_clock::Datetime;
pub use wasip2::filesystem::types::OpenFlags;
use wasip2::filesystem::types::{DescriptorStat, DescriptorType, ErrorCode};

/// The most to move in one host call.
pub const CHUNK: usize = 64 << 10;

/// The folder that the adapter may write to.
pub const CACHE: &str = "/cache";

/// An empty file for `process.argv[1]` to name. Any real path could be taken for the adapter's.
const PROGRAM: &str = "/proagent-host.js";

/// Linux's limit on the links in one path.
pub const MAX_LINKS: usize = 40;

/// A failure, by Node's name for it.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Errno(pub &'static str);

pub const NOT_FOUND: Errno = Errno("ENOENT");
pub const TOO_MANY_LINKS: Errno = Errno("ELOOP");
pub const NOT_A_FOLDER: Errno = Errno("ENOTDIR");
const IS_FOLDER: Errno = Errno("EISDIR");
const IO: Errno = Errno("EIO");
const EXISTS: Errno = Errno("EEXIST");
const INVALID: Errno = Errno("EINVAL");
const NOT_EMPTY: Errno = Errno("ENOTEMPTY");
const NOT_PERMITTED: Errno = Errno("EPERM");
const NO_SPACE: Errno = Errno("ENOSPC");
const READ_ONLY: Errno = Errno("EROFS");
const UNSUPPORTED: Errno = Errno("ENOTSUP");

pub type Result<T> = std::result::Result<T, Errno>;

impl From<ErrorCode> for Errno {
    fn from(code: ErrorCode) -> Self {
        match code {
            ErrorCode::Access => Self("EACCES"),
            ErrorCode::BadDescriptor => Self("EBADF"),
            ErrorCode::Busy => Self("EBUSY"),
            ErrorCode::CrossDevice => Self("EXDEV"),
            ErrorCode::Exist => EXISTS,
            ErrorCode::FileTooLarge => Self("EFBIG"),
            ErrorCode::InsufficientMemory => Self("ENOMEM"),
            ErrorCode::InsufficientSpace => NO_SPACE,
            ErrorCode::Invalid => INVALID,
            ErrorCode::IsDirectory => IS_FOLDER,
            ErrorCode::Loop => TOO_MANY_LINKS,
            ErrorCode::NameTooLong => Self("ENAMETOOLONG"),
            ErrorCode::NoEntry => NOT_FOUND,
            ErrorCode::NotDirectory => NOT_A_FOLDER,
            ErrorCode::NotEmpty => NOT_EMPTY,
            ErrorCode::NotPermitted => NOT_PERMITTED,
            ErrorCode::Quota => Self("EDQUOT"),
            ErrorCode::ReadOnly => READ_ONLY,
            ErrorCode::Unsupported => UNSUPPORTED,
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
    pub accessed: u64,
    /// WASI has none, so only what is in `/tmp` does.
    pub permissions: Option<u16>,
}

impl From<DescriptorStat> for Stat {
    fn from(stat: DescriptorStat) -> Self {
        let modified = stat.data_modification_timestamp.map_or(0, nanoseconds);
        Self {
            kind: stat.type_.into(),
            size: stat.size,
            modified,
            changed: stat.status_change_timestamp.map_or(0, nanoseconds),
            // Reading a file must not count as a change to it.
            accessed: modified,
            permissions: None,
        }
    }
}

/// Converts a WASI time to the unit of [`Stat`].
pub fn nanoseconds(time: Datetime) -> u64 {
    time.seconds.saturating_mul(1_000_000_000).saturating_add(time.nanoseconds.into())
}

thread_local! {
    static WORKING_FOLDER: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Returns the folder at which relative paths start.
pub fn working_folder() -> String {
    WORKING_FOLDER.with_borrow(|folder| folder.as_deref().unwrap_or("/workspace").to_owned())
}

/// None stands for the project.
pub fn set_working_folder(folder: Option<String>) {
    WORKING_FOLDER.set(folder);
}

/// Makes `path` absolute, and removes `.`, `..` and repeated slashes.
pub fn normalize(path: &str) -> String {
    let mut normal = String::new();
    if !path.starts_with('/') {
        normal.push_str(working_folder().trim_end_matches('/'));
    }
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

/// Describes `path`, or what it points to if `follow` is set.
pub fn stat(path: &str, follow: bool) -> Result<Stat> {
    if path == PROGRAM {
        return Ok(Stat { kind: Kind::File, ..Stat::default() });
    }
    if tmp::holds(path) { Ok(tmp::find(path)?.stat()) } else { mounts::stat(path, follow) }
}

/// Returns a number that tells the file at `path` from every other.
pub fn identity(path: &str, follow: bool) -> Result<u64> {
    if tmp::holds(path) { Ok(tmp::find(path)?.identity()) } else { mounts::identity(path, follow) }
}

/// Returns a folder's entries.
pub fn list(path: &str) -> Result<Vec<(String, Kind)>> {
    if tmp::holds(path) {
        return tmp::find(path)?.list();
    }
    let mut entries = mounts::list(path)?;
    if path == "/" && tmp::holds(tmp::ROOT) {
        entries.push((tmp::ROOT[1..].into(), Kind::Folder));
    }
    Ok(entries)
}

/// Returns a link's target.
pub fn read_link(path: &str) -> Result<String> {
    if tmp::holds(path) {
        tmp::find(path)?.target().ok_or(INVALID)
    } else {
        mounts::read_link(path)
    }
}

/// Returns a whole file.
pub fn read(path: &str) -> Result<Vec<u8>> {
    if path == PROGRAM { Ok(Vec::new()) } else { File::open(path)?.read(0, usize::MAX) }
}

/// Creates one folder.
pub fn create_folder(path: &str) -> Result<()> {
    if tmp::holds(path) { tmp::create_folder(path) } else { mounts::create_folder(path) }
}

/// Removes an empty folder.
pub fn remove_folder(path: &str) -> Result<()> {
    if tmp::holds(path) { tmp::remove_folder(path) } else { mounts::remove_folder(path) }
}

/// Removes a file or a link.
pub fn remove_file(path: &str) -> Result<()> {
    if tmp::holds(path) { tmp::remove_file(path) } else { mounts::remove_file(path) }
}

/// Moves a file or a folder.
pub fn rename(from: &str, to: &str) -> Result<()> {
    match (tmp::holds(from), tmp::holds(to)) {
        (true, true) => tmp::rename(from, to),
        (false, false) => mounts::rename(from, to),
        _ => Err(READ_ONLY),
    }
}

/// Fails outside `/tmp`, the only place where links can be made, and permissions and times set.
pub fn check_is_temporary(path: &str) -> Result<()> {
    if tmp::holds(path) {
        return Ok(());
    }
    let is_writable = relative_to(CACHE, path).is_some() && stat(CACHE, false).is_ok();
    Err(if is_writable { UNSUPPORTED } else { READ_ONLY })
}

/// An open file.
pub enum File {
    Mounted(mounts::File),
    Temporary(tmp::Node),
}

impl File {
    /// Opens a file to read it.
    pub fn open(path: &str) -> Result<Self> {
        match tmp::holds(path) {
            true => tmp::find(path).map(Self::Temporary),
            false => mounts::File::open(path).map(Self::Mounted),
        }
    }

    /// Opens a file to write it.
    pub fn edit(path: &str, flags: OpenFlags) -> Result<Self> {
        match tmp::holds(path) {
            true => tmp::edit(path, flags).map(Self::Temporary),
            false => mounts::File::edit(path, flags).map(Self::Mounted),
        }
    }

    /// Returns `length` bytes from `offset`, or fewer where the file ends.
    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        match self {
            Self::Mounted(file) => file.read(offset, length),
            Self::Temporary(node) => node.read(offset, length),
        }
    }

    /// Writes all of `bytes` at `offset`. For a mounted file that allocates nothing.
    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Mounted(file) => file.write(offset, bytes),
            Self::Temporary(node) => node.write(offset, bytes),
        }
    }

    /// Returns the file's length.
    pub fn size(&self) -> Result<u64> {
        match self {
            Self::Mounted(file) => file.size(),
            Self::Temporary(node) => Ok(node.stat().size),
        }
    }

    /// Cuts or extends the file.
    pub fn set_size(&self, size: u64) -> Result<()> {
        match self {
            Self::Mounted(file) => file.set_size(size),
            Self::Temporary(node) => node.set_size(size),
        }
    }
}
