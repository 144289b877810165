//! A real folder as a guest sees it. Paths are resolved here, name by name, so that every link
//! and every `..` is judged and the operating system is only ever given a link-free path.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Reach;
use super::folder::{Folder, Kind, Meta};
use super::rules::{Hidden, Policy, Rules};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Longer than any path that an operating system accepts.
const MAX_PATH_BYTES: usize = 8192;

/// Judging takes time for each name, and a guest can invent paths of any depth.
const MAX_MISSING_DEPTH: usize = 40;

pub struct Mount {
    pub guest_path: String,
    real_path: PathBuf,
    policy: Policy,
    root: OnceLock<(Arc<Folder>, Option<Hidden>)>,
    pub(super) secret_inodes: OnceLock<HashSet<u64>>,
}

pub struct Found {
    /// The real path, free of links.
    pub path: String,
    pub node: Node,
}

impl Found {
    /// What this folder holds under `name`, if that is visible and is not a link.
    pub fn plain_child(&self, name: &str) -> Option<Self> {
        let Node::Folder(folder) = &self.node else { return None };
        let node = match &folder.contents().ok()?.get(name).filter(|it| it.hidden.is_none())?.kind {
            Kind::File(meta) => Node::File(*meta),
            Kind::Folder(folder) => Node::Folder(folder.clone()),
            Kind::Link(_) | Kind::Special => return None,
        };
        let path =
            if self.path.is_empty() { name.into() } else { [&self.path, "/", name].concat() };
        Some(Self { path, node })
    }
}

#[derive(Clone)]
pub enum Node {
    File(Meta),
    Folder(Arc<Folder>),
    /// Only [`Mount::find_link`] and [`Mount::list`] return this. It holds a relative target.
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
    Unreadable(io::ErrorKind),
}

impl Absent {
    pub fn forbids_naming(&self) -> bool {
        !matches!(self, Self::Missing | Self::NotAFolder)
    }

    /// What a guest is told, which never gives away that something is hidden.
    pub fn io_kind(&self) -> io::ErrorKind {
        match self {
            Self::Missing | Self::Hidden { .. } | Self::Outside => io::ErrorKind::NotFound,
            Self::NotAFolder => io::ErrorKind::NotADirectory,
            Self::Unreadable(kind) => *kind,
        }
    }
}

impl Mount {
    /// `real_path` is canonical.
    pub fn new(guest_path: String, real_path: &Path, policy: Policy) -> Self {
        let (root, secret_inodes) = Default::default();
        Self { guest_path, real_path: real_path.into(), policy, root, secret_inodes }
    }

    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    fn loaded_root(&self) -> &(Arc<Folder>, Option<Hidden>) {
        self.root.get_or_init(|| {
            let (rules, hidden) = Rules::above(&self.real_path, self.policy.clone());
            (Folder::new(rules), hidden)
        })
    }

    pub(super) fn root(&self) -> &Arc<Folder> {
        &self.loaded_root().0
    }

    pub(super) fn root_if_read(&self) -> Option<&Arc<Folder>> {
        Some(&self.root.get()?.0)
    }

    /// The rule that hides the mount's own folder, once anything has looked into it.
    pub fn root_hidden_by(&self) -> Option<&Hidden> {
        self.root.get()?.1.as_ref()
    }

    pub(super) fn repository(&self) -> anyhow::Result<(gix::Repository, Vec<u8>)> {
        self.root().contents().map_err(|error| anyhow::anyhow!("{error}"))?.rules.repository()
    }

    /// The path inside this mount of a real one.
    pub fn relative(&self, real: &Path) -> Option<String> {
        crate::storage::path_below(&self.real_path, real)
    }

    /// The path by which results name `inside`.
    pub fn cite(&self, inside: &str) -> String {
        match self.guest_path.as_str() {
            super::WORKSPACE => inside.into(),
            mount if inside.is_empty() => mount.into(),
            mount => format!("{mount}/{inside}"),
        }
    }

    /// Finds what `path` leads to.
    pub fn find(&self, path: &str, reach: Reach) -> Result<Found, Absent> {
        self.resolve(path, reach, true)
    }

    /// Like [`find`](Self::find), but stops at a final link. A link exists only if it leads to
    /// something visible.
    pub fn find_link(&self, path: &str, reach: Reach) -> Result<Found, Absent> {
        self.resolve(path, reach, false)
    }

    fn resolve(&self, path: &str, reach: Reach, follow_last: bool) -> Result<Found, Absent> {
        if path.len() > MAX_PATH_BYTES {
            return Err(Absent::Outside);
        }
        let mut pending: Vec<Cow<str>> = names_reversed(path).map(Cow::from).collect();
        let mut trail: Vec<(&str, &Arc<Folder>)> = Vec::new();
        let mut links = 0;
        while let Some(name) = pending.pop() {
            if name == ".." {
                trail.pop().ok_or(Absent::Outside)?;
                continue;
            }
            let here = || {
                trail.iter().map(|(name, _)| *name).chain([&*name]).collect::<Vec<_>>().join("/")
            };
            let folder = trail.last().map_or(self.root(), |(_, folder)| folder);
            let contents = folder.contents().map_err(|error| Absent::Unreadable(error.kind()))?;
            let Some(entry) = contents.get(&name) else {
                return Err(judge_missing(&contents.rules, here(), &name, &pending));
            };
            if let Some(hidden) = entry.hidden.as_ref().filter(|it| !reach.lifts(it, &here())) {
                return Err(Absent::Hidden { path: here(), by: hidden.clone() });
            }
            // What is now a file or a broken link may once have been a folder with secrets in it.
            let unless_hidden =
                |absent| match judge_missing(&contents.rules, here(), &name, &pending) {
                    Absent::Missing => absent,
                    hidden => hidden,
                };
            match &entry.kind {
                Kind::Folder(folder) => trail.push((&entry.name, folder)),
                Kind::File(meta) if pending.is_empty() => {
                    return Ok(Found { path: here(), node: Node::File(*meta) });
                }
                Kind::File(_) | Kind::Special => return Err(unless_hidden(Absent::NotAFolder)),
                Kind::Link(_) if pending.is_empty() && !follow_last => {
                    let target = self.find(&here(), reach)?.path;
                    let target = format!("{}{target}", "../".repeat(trail.len()));
                    let target = if target.is_empty() { ".".into() } else { target };
                    return Ok(Found { path: here(), node: Node::Link(target) });
                }
                Kind::Link(_) => {
                    links += 1;
                    let target = fs::read_link(folder.path().join(&*name)).ok();
                    let target = target
                        .filter(|_| links <= MAX_LINKS)
                        .ok_or_else(|| unless_hidden(Absent::Missing))?;
                    let target = if target.has_root() {
                        trail.clear();
                        self.relative_through_links(&target).ok_or(Absent::Outside)?
                    } else {
                        target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
                    };
                    pending.extend(names_reversed(&target).map(|name| name.to_owned().into()));
                }
            }
        }
        let folder = trail.last().map_or(self.root(), |(_, folder)| folder);
        let names: Vec<&str> = trail.iter().map(|(name, _)| *name).collect();
        Ok(Found { path: names.join("/"), node: Node::Folder(folder.clone()) })
    }

    /// An absolute target may reach the mount by another name, as `/tmp` does on macOS.
    fn relative_through_links(&self, target: &Path) -> Option<String> {
        self.relative(target).or_else(|| self.relative(&dunce::canonicalize(target).ok()?))
    }

    /// The entries of the folder at the real path `path`, sorted by name.
    ///
    /// Links to folders are left out. Everything visible has a real path, and without them a
    /// guest's walk cannot loop.
    pub fn list(&self, path: &str, reach: Reach) -> Result<Vec<(String, Node)>, Absent> {
        let Node::Folder(folder) = self.find(path, reach)?.node else {
            return Err(Absent::NotAFolder);
        };
        let contents = folder.contents().map_err(|error| Absent::Unreadable(error.kind()))?;
        let listed = contents.entries.iter().filter(|entry| {
            entry.hidden.as_ref().is_none_or(|hidden| reach.lists(hidden, path, &entry.name))
        });
        let nodes = listed.filter_map(|entry| {
            let node = match &entry.kind {
                Kind::File(meta) => Node::File(*meta),
                Kind::Folder(folder) => Node::Folder(folder.clone()),
                Kind::Special => return None,
                Kind::Link(_) => {
                    let link = format!("{path}/{}", entry.name);
                    let is_file = matches!(self.find(&link, reach).ok()?.node, Node::File(_));
                    self.find_link(&link, reach).ok().filter(|_| is_file)?.node
                }
            };
            Some((entry.name.clone(), node))
        });
        Ok(nodes.collect())
    }
}

fn names_reversed(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').filter(|name| !matches!(*name, "" | "."))
}

/// Rules hide a path whether or not it exists: history and snippets may name deleted files.
fn judge_missing(rules: &Rules, mut path: String, name: &str, pending: &[Cow<str>]) -> Absent {
    if pending.len() > MAX_MISSING_DEPTH {
        return Absent::Outside;
    }
    let (mut rules, mut name) = (rules.clone(), name);
    let mut rest = pending.iter().rev().peekable();
    loop {
        let ruling = rules.judge(name, rest.peek().is_some());
        if let Some(by) = ruling.hidden {
            return Absent::Hidden { path, by };
        }
        let Some(next) = rest.next().filter(|next| *next != "..") else { return Absent::Missing };
        rules = rules.enter(name, &ruling);
        path = format!("{path}/{next}");
        name = next;
    }
}
