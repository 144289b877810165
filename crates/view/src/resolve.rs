//! Resolves a path name by name, against the folders that the view has read. So every link and
//! every `..` is judged, and the operating system is only ever given a path without either.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::folder::{Folder, Kind, MAX_DEPTH};
use super::ignore::FolderFiles;
use super::rules::{JudgedAs, Rules};
use super::{FileMeta, Hidden, IgnoreOverride, MAX_PATH_BYTES, Mount, join};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What a path leads to.
pub struct Found {
    /// The real path, free of links.
    pub path: String,
    pub node: Node,
}

#[derive(Clone)]
pub enum Node {
    File(FileMeta),
    Folder(Arc<Folder>),
    /// Only [`Resolver::find_link`] and [`Resolver::list`] return this. It holds a relative target.
    Link(String),
}

/// Why a path names nothing that a guest may see.
pub enum Absent {
    Missing,
    /// `path` is the folder or file that the rule applies to.
    Hidden {
        path: String,
        by: Hidden,
    },
    Outside,
    NotAFolder,
    /// Links lead to each other without end.
    Loop,
    Unreadable(io::ErrorKind),
}

/// Looks paths up in one mount, for one guest.
pub struct Resolver<'a> {
    mount: &'a Mount,
    ignore_override: IgnoreOverride,
    /// The real paths on which the outcomes so far depend, besides the folders above those.
    pub visited: Vec<String>,
}

/// What a look-up does with a link at the end of the path.
#[derive(Clone, Copy, PartialEq)]
enum LastLink {
    Follow,
    Keep,
}

/// The folders from a mount's root down to where a look-up stands.
struct Trail<'a> {
    root: &'a Arc<Folder>,
    below: Vec<&'a Arc<Folder>>,
}

impl<'a> Trail<'a> {
    fn last(&self) -> &'a Arc<Folder> {
        self.below.last().copied().unwrap_or(self.root)
    }
}

impl Mount {
    /// Finds what `path` leads to.
    pub fn find(&self, path: &str, ignore_override: IgnoreOverride) -> Result<Found, Absent> {
        Resolver::new(self, ignore_override).find(path)
    }
}

impl<'a> Resolver<'a> {
    pub fn new(mount: &'a Mount, ignore_override: IgnoreOverride) -> Self {
        Self { mount, ignore_override, visited: Vec::new() }
    }

    /// Finds what `path` leads to.
    pub fn find(&mut self, path: &str) -> Result<Found, Absent> {
        self.resolve(path, LastLink::Follow)
    }

    /// Like [`find`](Self::find), but stops at a final link. A link exists only if it leads to
    /// something visible.
    pub fn find_link(&mut self, path: &str) -> Result<Found, Absent> {
        self.resolve(path, LastLink::Keep)
    }

    fn resolve(&mut self, path: &str, last_link: LastLink) -> Result<Found, Absent> {
        if path.len() > MAX_PATH_BYTES {
            return Err(Absent::Outside);
        }
        let mut trail = Trail { root: self.mount.root().map_err(unreadable)?, below: Vec::new() };
        let mut pending: Vec<Cow<str>> = names_reversed(path).map(Cow::from).collect();
        let mut links = 0;
        while let Some(name) = pending.pop() {
            let folder = trail.last();
            if name == "." {
                continue;
            } else if name == ".." {
                self.visited.push(folder.path.clone());
                trail.below.pop().ok_or(Absent::Outside)?;
                continue;
            }
            let contents = folder.contents();
            let entry = contents.ok().and_then(|contents| contents.get(&name));
            if let Some(subfolder) =
                entry.filter(|it| it.hidden.is_none()).and_then(|it| it.folder())
            {
                trail.below.push(subfolder);
                continue;
            }

            let here = join(&folder.path, &name);
            self.visited.push(here.clone());
            let rules = &contents.map_err(unreadable)?.rules;
            // What is now a file or a broken link may once have been a folder with secrets in it.
            let unless_hidden = |absent| judge_missing(rules, &here, &pending).unwrap_or(absent);
            let Some(entry) = entry else { return Err(unless_hidden(Absent::Missing)) };
            if let Some(hidden) = &entry.hidden
                && !self.ignore_override.overrides(hidden, &here)
            {
                return Err(Absent::Hidden { path: here, by: hidden.clone() });
            }
            match &entry.kind {
                Kind::Folder(subfolder) => trail.below.push(subfolder),
                Kind::File(meta) if pending.is_empty() => {
                    return Ok(Found { path: here, node: Node::File(*meta) });
                }
                Kind::File(_) | Kind::Special => return Err(unless_hidden(Absent::NotAFolder)),
                Kind::Link(_) if pending.is_empty() && last_link == LastLink::Keep => {
                    let target = "../".repeat(trail.below.len()) + &self.find(&here)?.path;
                    let target = if target.is_empty() { ".".into() } else { target };
                    return Ok(Found { path: here, node: Node::Link(target) });
                }
                Kind::Link(_) if links == MAX_LINKS => return Err(unless_hidden(Absent::Loop)),
                Kind::Link(target) => {
                    links += 1;
                    // A target that ends so can only be a folder.
                    let text = target.as_os_str().as_encoded_bytes();
                    let wants_folder = text.ends_with(b"/") || text.ends_with(b"/.");
                    if target.has_root() {
                        trail.below.clear();
                    }
                    let target = self.within_mount(target).ok_or(Absent::Outside)?;
                    if wants_folder {
                        pending.push(".".into());
                    }
                    pending.extend(names_reversed(&target).map(|name| name.to_owned().into()));
                }
            }
        }
        let folder = trail.last();
        self.visited.push(folder.path.clone());
        Ok(Found { path: folder.path.clone(), node: Node::Folder(folder.clone()) })
    }

    /// A link's target with `/`, from the mount's root if it is absolute. An absolute target may
    /// reach the mount by another name, as `/tmp` does on macOS.
    fn within_mount(&self, target: &Path) -> Option<String> {
        if !target.has_root() {
            return Some(target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
        let through_links = || self.mount.relative(&dunce::canonicalize(target).ok()?);
        self.mount.relative(target).or_else(through_links)
    }

    /// The entries of the folder at the real path `path`, sorted by name.
    ///
    /// Links to folders are left out. Everything visible has a real path, and without them a
    /// guest's walk cannot loop.
    pub fn list(&mut self, path: &str) -> Result<Vec<(String, Node)>, Absent> {
        let Node::Folder(folder) = self.find(path)?.node else { return Err(Absent::NotAFolder) };
        let mut listed = Vec::new();
        for entry in &folder.contents().map_err(unreadable)?.entries {
            if entry
                .hidden
                .as_ref()
                .is_some_and(|it| !self.ignore_override.lists(it, path, &entry.name))
            {
                continue;
            }
            let node = match &entry.kind {
                Kind::File(meta) => Some(Node::File(*meta)),
                Kind::Folder(folder) => Some(Node::Folder(folder.clone())),
                Kind::Link(_) => self.link_to_file(&join(path, &entry.name)),
                Kind::Special => None,
            };
            listed.extend(node.map(|node| (entry.name.clone(), node)));
        }
        Ok(listed)
    }

    fn link_to_file(&mut self, link: &str) -> Option<Node> {
        let Node::File(_) = self.find(link).ok()?.node else { return None };
        Some(self.find_link(link).ok()?.node)
    }
}

impl Absent {
    /// Whether even the path's name must not be shown.
    pub fn forbids_naming(&self) -> bool {
        !matches!(self, Self::Missing | Self::NotAFolder | Self::Loop)
    }

    /// What a guest is told, which never gives away that something is hidden.
    pub fn io_kind(&self) -> io::ErrorKind {
        match self {
            Self::Missing | Self::Hidden { .. } | Self::Outside | Self::Loop => {
                io::ErrorKind::NotFound
            }
            Self::NotAFolder => io::ErrorKind::NotADirectory,
            Self::Unreadable(kind) => *kind,
        }
    }
}

fn unreadable(error: &io::Error) -> Absent {
    Absent::Unreadable(error.kind())
}

fn names_reversed(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').filter(|name| !matches!(*name, "" | "."))
}

/// Why a path that is not there would be hidden, since the history and snippets may name deleted
/// files. `rules` stand in the folder of `start`, and `pending` has the names below it, last first.
fn judge_missing(rules: &Rules, start: &str, pending: &[Cow<str>]) -> Option<Absent> {
    if pending.len() > MAX_DEPTH {
        return Some(Absent::Outside);
    }
    let mut rules = Cow::Borrowed(rules);
    let mut path = start.to_owned();
    let mut rest = pending.iter().rev().filter(|name| *name != ".").peekable();
    loop {
        let name = path.rsplit('/').next().unwrap_or_default();
        let judged_as = if rest.peek().is_some() { JudgedAs::Folder } else { JudgedAs::File };
        let verdict = rules.judge(name, judged_as);
        if let Some(by) = verdict.hidden {
            return Some(Absent::Hidden { path, by });
        }
        let next = rest.next().filter(|next| *next != "..")?;
        let mut below = rules.enter(name, &verdict);
        if below.ignore.is_sparse() {
            let files = FolderFiles { handle: None, path: &below.folder, entries: &[] };
            match below.with_files(&files) {
                Ok((with_files, _)) => below = with_files,
                Err(error) => return Some(unreadable(&error)),
            }
        }
        rules = Cow::Owned(below);
        path = join(&path, next);
    }
}
