//! Decides what is visible. WASI, the host services and verification all ask here.
//!
//! A view reads each folder once, and finds names only in those listings. So a file has one
//! spelling on every file system, and every framework in a query sees the same tree.

mod bounds;
mod compare;
mod folder;
mod git;
mod mount;
mod open;
mod patterns;
mod reach;
mod rules;
mod secrets;
mod walk;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use bounds::Bounds;
pub use folder::Meta;
pub use git::is_linked_worktree;
pub use mount::{Absent, Found, Mount, Node};
pub use reach::Reach;
pub use rules::{Hidden, Policy};
pub use secrets::is_in_secret_folder;
pub use walk::{File, Listing, Skipped};

use crate::storage::{self, MIB};

pub const WORKSPACE: &str = "/workspace";
pub const CONTEXT: &str = "/context";

/// The most that the host decodes of one file.
const MAX_TEXT_BYTES: u64 = 16 * MIB;

pub struct View {
    /// The project, then the outside folders.
    mounts: Vec<Arc<Mount>>,
    listing: OnceLock<Listing>,
    outside_policy: Policy,
    bounds: Arc<[Bounds]>,
}

impl View {
    /// All paths are canonical.
    pub fn new(root: &Path, outside: &[PathBuf], policy: Policy) -> Self {
        let mut outside_policy = policy.clone();
        outside_policy.excluded.push(root.into());
        let bounds = std::mem::take(&mut outside_policy.bounds);
        let mut mounts = vec![Arc::new(Mount::new(WORKSPACE.into(), root, policy))];
        for folder in outside {
            let name = folder.file_name().map_or("root".into(), |name| name.to_string_lossy());
            let guest_path = crate::text::unused_name(&format!("{CONTEXT}/{name}"), |candidate| {
                mounts.iter().any(|mount| mount.guest_path == candidate)
            });
            mounts.push(Arc::new(Mount::new(guest_path, folder, outside_policy.clone())));
        }
        Self { mounts, listing: OnceLock::new(), outside_policy, bounds }
    }

    /// The policy for any other folder, which may well hold the project.
    pub fn outside_policy(&self) -> Policy {
        self.outside_policy.clone()
    }

    pub fn root(&self) -> &Path {
        self.mounts[0].real_path()
    }

    pub fn mounts(&self) -> &[Arc<Mount>] {
        &self.mounts
    }

    /// Every visible file, in path order.
    pub fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| walk::walk(&self.mounts))
    }

    /// Whether `earlier` listed the files, and they are still the same.
    pub fn lists_the_same_as(&self, earlier: &Self) -> bool {
        earlier.listing.get().is_some_and(|then| then.files == self.listing().files)
    }

    /// Breaks ties between files: the lower comes first.
    pub fn precedence(&self, path: &str) -> usize {
        let of = |bounds: &Bounds| bounds.precedence(&self.root().join(path));
        self.bounds.iter().filter_map(of).next().unwrap_or(usize::MAX)
    }

    /// Whether a project's adapters hide anything.
    pub fn is_narrowed(&self) -> bool {
        self.bounds.iter().any(Bounds::narrows)
    }

    /// The path by which a result cites the real, canonical path `real`.
    pub fn cite(&self, real: &Path) -> Option<String> {
        self.mounts.iter().find_map(|mount| Some(mount.cite(&mount.relative(real)?)))
    }

    /// Finds what a cited path names, following links.
    pub fn find(&self, path: &str) -> Result<Found, Absent> {
        self.find_within(path, Reach::Visible)
    }

    /// `reach` holds for the project, and not for the outside folders.
    pub fn find_within(&self, path: &str, reach: Reach) -> Result<Found, Absent> {
        let path = normalise(path).ok_or(Absent::Outside)?;
        let (mount, inside) = self.mount_of(&path).ok_or(Absent::Outside)?;
        let found =
            mount.find(inside, if path.starts_with('/') { Reach::Visible } else { reach })?;
        Ok(Found { path: mount.cite(&found.path), ..found })
    }

    /// Why a path may not be named, whether or not it exists. Below a folder that cannot be read
    /// the rules are unknown, so nothing there may be.
    pub fn hides(&self, path: &str) -> Option<Absent> {
        self.find(path).err().filter(Absent::forbids_naming)
    }

    /// Opens a file of the listing, or one that [`find`](Self::find) returned.
    pub fn open(&self, path: &str) -> io::Result<Result<(std::fs::File, u64), Hidden>> {
        let (mount, inside) = self.mount_of(path).ok_or(io::ErrorKind::NotFound)?;
        mount.open(inside)
    }

    /// Reads a file of the listing, or one that [`find`](Self::find) returned.
    pub fn read(&self, path: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        let (file, size) = self.open(path)?.map_err(|_| io::ErrorKind::NotFound)?;
        storage::read_bounded(file, size, max_bytes)
    }

    /// The decoded text of a cited path. A hidden file fails exactly as a missing one does.
    pub fn text(&self, path: &str, reach: Reach) -> io::Result<String> {
        let found = self.find_within(path, reach).map_err(|absent| absent.io_kind())?;
        if !matches!(found.node, Node::File(_)) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let bytes = self.read(&found.path, MAX_TEXT_BYTES)?;
        crate::text::decode(bytes).ok_or_else(|| io::Error::other("not text"))
    }

    /// The project's repository, and the path from the top of its work tree to the project root.
    pub fn repository(&self) -> anyhow::Result<(gix::Repository, Vec<u8>)> {
        self.mounts[0].repository()
    }

    fn mount_of<'a>(&self, path: &'a str) -> Option<(&Mount, &'a str)> {
        if !path.starts_with('/') {
            return Some((&self.mounts[0], path));
        }
        self.mounts[1..].iter().find_map(|mount| Some((&**mount, below(path, &mount.guest_path)?)))
    }
}

/// Spells a path as results do: without `/workspace/`, `.` or `..`, and empty for the project
/// root. Returns none if it climbs out of the project.
pub fn normalise(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            name => names.push(name),
        }
    }
    let joined = names.join("/");
    if !path.starts_with('/') {
        return Some(joined);
    }
    let absolute = format!("/{joined}");
    Some(below(&absolute, WORKSPACE).map(String::from).unwrap_or(absolute))
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

#[cfg(test)]
mod tests {
    use super::normalise;

    #[test]
    fn paths_have_one_spelling() {
        for spelling in
            ["a/b", "./a//b/", "/workspace/a/b", "a/c/../b", "/context/../workspace/a/b"]
        {
            assert_eq!(normalise(spelling).as_deref(), Some("a/b"), "{spelling}");
        }
        assert_eq!(normalise("/workspace").as_deref(), Some(""));
        assert_eq!(normalise("/workspaces/a").as_deref(), Some("/workspaces/a"));
        assert_eq!(normalise("a/../../b"), None);
    }
}
