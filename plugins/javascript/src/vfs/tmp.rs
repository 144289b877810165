//! A server's `/tmp`. It lives in the instance's own memory, so it is part of a snapshot, counts
//! against the memory limit, and never touches the disk.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use wasip2::clocks::wall_clock;

use super::{
    EXISTS, INVALID, IS_FOLDER, Kind, MAX_LINKS, NO_SPACE, NOT_A_FOLDER, NOT_EMPTY, NOT_FOUND,
    NOT_PERMITTED, OpenFlags, Result, Stat, TOO_MANY_LINKS, nanoseconds, normalize, relative_to,
};

pub const ROOT: &str = "/tmp";

/// As on Linux, an open file has a name in this folder, even after it has been moved or removed.
const OPEN_FILES: &str = "/proc/self/fd";

/// A file, a folder or a link. It may have several names.
#[derive(Clone)]
pub struct Node(Rc<RefCell<Inode>>);

struct Inode {
    content: Content,
    number: u64,
    permissions: u16,
    accessed: u64,
    modified: u64,
    changed: u64,
}

enum Content {
    File(Vec<u8>),
    Folder(Entries),
    Link(String),
}

type Entries = BTreeMap<String, Node>;

thread_local! {
    /// None for an adapter, which has no `/tmp`.
    static TOP: RefCell<Option<Node>> = const { RefCell::new(None) };
    static OPEN: RefCell<Entries> = const { RefCell::new(BTreeMap::new()) };
    static LAST_NUMBER: Cell<u64> = const { Cell::new(0) };
}

/// Provides an empty `/tmp`.
pub fn mount() {
    TOP.set(Some(Node::new(Content::Folder(Entries::new()), 0o1777)));
    OPEN.take();
}

/// Whether `path` is for this module to look up.
pub fn holds(path: &str) -> bool {
    TOP.with_borrow(Option::is_some)
        && (relative_to(ROOT, path).is_some() || relative_to(OPEN_FILES, path).is_some())
}

/// Replaces each link of `/tmp` in a normalised path by its target, which may lie elsewhere. A link at
/// the very end is replaced only with `follow_last`.
pub fn follow_links(mut path: String, follow_last: bool) -> Result<String> {
    for _ in 0..MAX_LINKS {
        let Some((end, target)) = first_link(&path) else { return Ok(path) };
        let (link, rest) = path.split_at(end);
        if rest.is_empty() && !follow_last {
            return Ok(path);
        }
        path = normalize(&match target.starts_with('/') {
            true => format!("{target}{rest}"),
            false => format!("{link}/../{target}{rest}"),
        });
    }
    Err(TOO_MANY_LINKS)
}

/// Returns the length of the shortest prefix of `path` that names a link, and the link's target.
fn first_link(path: &str) -> Option<(usize, String)> {
    let mut node = TOP.with_borrow(Clone::clone)?;
    let mut end = ROOT.len();
    for name in relative_to(ROOT, path)?.split('/') {
        node = node.child(name).ok()?;
        end += 1 + name.len();
        if let Some(target) = node.target() {
            return Some((end, target));
        }
    }
    None
}

/// Looks a path up, and follows no link.
pub fn find(path: &str) -> Result<Node> {
    if let Some(name) = relative_to(OPEN_FILES, path) {
        return OPEN.with_borrow(|open| open.get(name).cloned()).ok_or(NOT_FOUND);
    }
    let top = TOP.with_borrow(Clone::clone).ok_or(NOT_FOUND)?;
    let names = relative_to(ROOT, path).ok_or(NOT_FOUND)?.split('/');
    names.filter(|name| *name != ".").try_fold(top, |node, name| node.child(name))
}

/// Returns a path that names the same file until [`let_go`], whatever becomes of `path`.
pub fn hold(path: String) -> Result<String> {
    if !holds(&path) {
        return Ok(path);
    }
    let (name, node) = (next_number().to_string(), find(&path)?);
    let held = format!("{OPEN_FILES}/{name}");
    OPEN.with_borrow_mut(|open| open.insert(name, node));
    Ok(held)
}

/// Takes a path that [`hold`] gave.
pub fn let_go(path: &str) {
    if let Some(name) = relative_to(OPEN_FILES, path) {
        OPEN.with_borrow_mut(|open| open.remove(name));
    }
}

/// Opens a file to write it.
pub fn edit(path: &str, flags: OpenFlags) -> Result<Node> {
    let node = match find(path) {
        Err(NOT_FOUND) if flags.contains(OpenFlags::CREATE) => {
            let node = Node::new(Content::File(Vec::new()), 0o644);
            return add(path, node.clone()).map(|()| node);
        }
        found => found?,
    };
    if flags.contains(OpenFlags::CREATE | OpenFlags::EXCLUSIVE) {
        return Err(EXISTS);
    }
    if node.stat().kind == Kind::Folder {
        return Err(IS_FOLDER);
    }
    if flags.contains(OpenFlags::TRUNCATE) {
        node.set_size(0)?;
    }
    Ok(node)
}

pub fn create_folder(path: &str) -> Result<()> {
    add(path, Node::new(Content::Folder(Entries::new()), 0o755))
}

/// Creates a symbolic link.
pub fn create_link(path: &str, target: String) -> Result<()> {
    add(path, Node::new(Content::Link(target), 0o777))
}

/// Creates a hard link.
pub fn add_name(existing: &str, path: &str) -> Result<()> {
    let node = find(existing)?;
    if node.stat().kind == Kind::Folder { Err(NOT_PERMITTED) } else { add(path, node) }
}

pub fn remove_folder(path: &str) -> Result<()> {
    find(path)?.check_is_empty_folder()?;
    set_entry(path, None)
}

/// Removes a file or a link.
pub fn remove_file(path: &str) -> Result<()> {
    if find(path)?.stat().kind == Kind::Folder { Err(IS_FOLDER) } else { set_entry(path, None) }
}

/// Moves anything, in place of what `to` names if that is of the same kind.
pub fn rename(from: &str, to: &str) -> Result<()> {
    let node = find(from)?;
    let replaced = find(to).ok();
    if replaced.as_ref().is_some_and(|it| Rc::ptr_eq(&it.0, &node.0)) {
        return Ok(());
    }
    if relative_to(from, to).is_some() || relative_to(ROOT, from).is_none() {
        return Err(INVALID);
    }
    match replaced {
        Some(replaced) if node.stat().kind == Kind::Folder => replaced.check_is_empty_folder()?,
        Some(replaced) if replaced.stat().kind == Kind::Folder => return Err(IS_FOLDER),
        _ => {}
    }
    set_entry(to, Some(node))?;
    set_entry(from, None)
}

fn add(path: &str, node: Node) -> Result<()> {
    if find(path).is_ok() { Err(EXISTS) } else { set_entry(path, Some(node)) }
}

/// Makes `path` name `node`, or nothing.
fn set_entry(path: &str, node: Option<Node>) -> Result<()> {
    let (folder, name) = path.rsplit_once('/').filter(|_| path != ROOT).ok_or(NOT_PERMITTED)?;
    find(folder)?.change(|content| {
        let Content::Folder(entries) = content else { return Err(NOT_A_FOLDER) };
        match node {
            Some(node) => entries.insert(name.into(), node),
            None => entries.remove(name),
        };
        Ok(())
    })
}

fn next_number() -> u64 {
    LAST_NUMBER.set(LAST_NUMBER.get() + 1);
    LAST_NUMBER.get()
}

fn now() -> u64 {
    nanoseconds(wall_clock::now())
}

impl Node {
    fn new(content: Content, permissions: u16) -> Self {
        let (number, now) = (next_number(), now());
        let inode =
            Inode { content, number, permissions, accessed: now, modified: now, changed: now };
        Self(Rc::new(RefCell::new(inode)))
    }

    fn child(&self, name: &str) -> Result<Self> {
        match &self.0.borrow().content {
            Content::Folder(entries) => entries.get(name).cloned().ok_or(NOT_FOUND),
            _ => Err(NOT_A_FOLDER),
        }
    }

    fn check_is_empty_folder(&self) -> Result<()> {
        if self.list()?.is_empty() { Ok(()) } else { Err(NOT_EMPTY) }
    }

    fn change(&self, action: impl FnOnce(&mut Content) -> Result<()>) -> Result<()> {
        let inode = &mut *self.0.borrow_mut();
        action(&mut inode.content)?;
        inode.modified = now();
        inode.changed = inode.modified;
        Ok(())
    }

    pub fn stat(&self) -> Stat {
        let Inode { ref content, permissions, accessed, modified, changed, .. } = *self.0.borrow();
        let (kind, size) = match content {
            Content::File(bytes) => (Kind::File, bytes.len()),
            Content::Folder(_) => (Kind::Folder, 0),
            Content::Link(target) => (Kind::Link, target.len()),
        };
        Stat {
            kind,
            size: size as u64,
            modified,
            changed,
            accessed,
            permissions: Some(permissions),
        }
    }

    /// Like the host's, this is a hash, whose upper bits differ too.
    pub fn identity(&self) -> u64 {
        xxhash_rust::xxh64::xxh64(&self.0.borrow().number.to_le_bytes(), 0)
    }

    /// None for anything but a link.
    pub fn target(&self) -> Option<String> {
        match &self.0.borrow().content {
            Content::Link(target) => Some(target.clone()),
            _ => None,
        }
    }

    pub fn list(&self) -> Result<Vec<(String, Kind)>> {
        let Content::Folder(entries) = &self.0.borrow().content else { return Err(NOT_A_FOLDER) };
        Ok(entries.iter().map(|(name, node)| (name.clone(), node.stat().kind)).collect())
    }

    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let Content::File(bytes) = &self.0.borrow().content else { return Err(IS_FOLDER) };
        let rest = &bytes[offset.min(bytes.len() as u64) as usize..];
        Ok(rest[..length.min(rest.len())].to_vec())
    }

    pub fn write(&self, offset: u64, data: &[u8]) -> Result<()> {
        self.change(|content| {
            let Content::File(bytes) = content else { return Err(IS_FOLDER) };
            extend(bytes, offset.saturating_add(data.len() as u64))?;
            bytes[offset as usize..][..data.len()].copy_from_slice(data);
            Ok(())
        })
    }

    pub fn set_size(&self, size: u64) -> Result<()> {
        self.change(|content| {
            let Content::File(bytes) = content else { return Err(IS_FOLDER) };
            extend(bytes, size)?;
            bytes.truncate(size as usize);
            bytes.shrink_to_fit();
            Ok(())
        })
    }

    /// They are only reported. As for a superuser, they forbid nothing.
    pub fn set_permissions(&self, permissions: u16) {
        let inode = &mut *self.0.borrow_mut();
        (inode.permissions, inode.changed) = (permissions, now());
    }

    pub fn set_times(&self, accessed: u64, modified: u64) {
        let inode = &mut *self.0.borrow_mut();
        (inode.accessed, inode.modified, inode.changed) = (accessed, modified, now());
    }
}

/// Adds zeros to a file that is shorter than `size`. The memory limit acts as a full disk.
fn extend(bytes: &mut Vec<u8>, size: u64) -> Result<()> {
    let missing = usize::try_from(size).map_err(|_| NO_SPACE)?.saturating_sub(bytes.len());
    bytes
        .try_reserve(missing)
        .or_else(|_| bytes.try_reserve_exact(missing))
        .map_err(|_| NO_SPACE)?;
    bytes.resize(bytes.len() + missing, 0);
    Ok(())
}
