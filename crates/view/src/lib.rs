//! Decides what is visible. WASI, the host services, verification and hooks all ask here.
//!
//! A view reads each folder once, and finds names only in those listings. So a file has one
//! spelling on every file system, and every framework in a query sees the same tree.

mod adapter_filter;
mod changes;
mod dependencies;
mod disk;
mod entries;
mod file_meta;
mod folder;
mod hidden;
mod ignore;
mod ignore_override;
mod left_out;
mod listing;
mod live;
mod masked_file;
mod mount;
mod open;
mod paths;
mod refresh;
pub mod repository;
mod resolve;
mod rules;
mod scopes;
pub mod secrets;
mod skipped;
mod watch;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use adapter_filter::AdapterFilter;
pub use changes::{Change, ChangeKind};
pub use dependencies::Extent;
pub use file_meta::FileMeta;
pub use hidden::Hidden;
pub use ignore_override::IgnoreOverride;
pub use left_out::LeftOut;
pub use listing::{ListedFile, Listing};
pub use live::LiveView;
pub use masked_file::{MAX_TEXT_BYTES, OpenFile};
pub use mount::Mount;
use paths::below;
pub use paths::{CONTEXT, MAX_PATH_BYTES, WORKSPACE, join, normalise};
pub use resolve::{Absent, Found, Node, Resolver};
pub use rules::Policy;
pub use scopes::Scopes;
pub use secrets::{is_in_secret_folder, mask_prose};
pub use skipped::Skipped;

use crate::watch::{Events, Watcher};

pub struct View {
    /// The project, then the outside folders.
    mounts: Vec<Arc<Mount>>,
    listing: OnceLock<Arc<Listing>>,
    outside_policy: Policy,
}

impl View {
    /// A view that has read nothing yet. All paths are canonical.
    pub fn new(root: &Path, outside: &[PathBuf], policy: Policy) -> Self {
        Self::watched(root, outside, policy, None)
    }

    pub fn watched(
        root: &Path,
        outside: &[PathBuf],
        policy: Policy,
        watcher: Option<&Arc<Watcher>>,
    ) -> Self {
        let mut outside_policy = Policy { adapter_filters: Arc::default(), ..policy.clone() };
        outside_policy.excluded.push(root.into());
        let mount = |guest_path, folder, policy| {
            Arc::new(Mount::new(guest_path, folder, policy).watched_by(watcher.cloned()))
        };
        let mut mounts = vec![mount(WORKSPACE.into(), root, policy)];
        for folder in outside {
            let name = folder.file_name().map_or("root".into(), |name| name.to_string_lossy());
            let guest_path =
                proagent_base::text::unused_name(&format!("{CONTEXT}/{name}"), |candidate| {
                    mounts.iter().any(|mount| mount.guest_path == candidate)
                });
            mounts.push(mount(guest_path, folder, outside_policy.clone()));
        }
        Self { mounts, listing: OnceLock::new(), outside_policy }
    }

    /// Takes over all that `earlier` has read and that `events` leave true.
    pub fn reuse(&self, earlier: &Self, events: &Events) {
        for mount in &self.mounts {
            if let Some(same) = earlier.mounts.iter().find(|it| it.real_path() == mount.real_path())
            {
                mount.reuse(same, events);
            }
        }
    }

    /// Lists the files if `earlier` had, which reads any folder that is new. If no file has changed,
    /// the two share one listing.
    pub fn list_again(&self, earlier: &Self) {
        let Some(listing) = earlier.listing.get() else { return };
        let is_same = |(now, then): (&Arc<Mount>, &Arc<Mount>)| {
            now.guest_path == then.guest_path && now.lists_the_same_as(then)
        };
        if self.mounts.len() == earlier.mounts.len()
            && self.mounts.iter().zip(&earlier.mounts).all(is_same)
        {
            self.listing.get_or_init(|| listing.clone());
        }
        self.listing();
    }

    /// The policy for any other folder, which may well hold the project.
    pub fn outside_policy(&self) -> Policy {
        self.outside_policy.clone()
    }

    /// The project's policy, with its ignore rules lifted at and below `path`.
    pub fn policy_allowing(&self, path: PathBuf) -> Policy {
        let mut policy = self.mounts[0].policy.clone();
        policy.allow_read.push(path);
        policy
    }

    /// The policy of a view that has only these paths of the project, and nothing that the user has
    /// allowed on top of the usual rules.
    pub fn policy_sharing(&self, paths: &[String]) -> Policy {
        let shared = Some(paths.iter().map(|path| self.root().join(path)).collect());
        Policy {
            shared,
            allow_read: Vec::new(),
            not_secret: Vec::new(),
            dependencies: Vec::new(),
            ..self.mounts[0].policy.clone()
        }
    }

    /// Whether this view has such a policy.
    pub fn has_only_shared_paths(&self) -> bool {
        self.mounts[0].policy.shared.is_some()
    }

    pub fn root(&self) -> &Path {
        self.mounts[0].real_path()
    }

    pub fn mounts(&self) -> &[Arc<Mount>] {
        &self.mounts
    }

    /// Every visible file, in path order.
    pub fn listing(&self) -> &Arc<Listing> {
        self.listing.get_or_init(|| Arc::new(Listing::of(&self.mounts)))
    }

    /// Whether a walk of the disk, which takes no report on trust, lists the same files as this view.
    pub fn matches_the_disk(&self) -> bool {
        let unread = |mount: &Arc<Mount>| {
            Arc::new(Mount::new(mount.guest_path.clone(), mount.real_path(), mount.policy.clone()))
        };
        let mounts: Vec<_> = self.mounts.iter().map(unread).collect();
        let known = &self.listing().files;
        let found = Listing::of(&mounts).files;
        known.iter().map(|it| (&it.path, it.meta)).eq(found.iter().map(|it| (&it.path, it.meta)))
    }

    /// Whether anything has asked for the listing.
    pub fn is_listed(&self) -> bool {
        self.listing.get().is_some()
    }

    /// What the user should know of the rules, as far as they have been read.
    pub fn notices(&self) -> Vec<String> {
        let nested = self.listing.get().into_iter().flat_map(|it| it.notices.iter().cloned());
        self.mounts.iter().flat_map(|mount| mount.notices()).chain(nested).collect()
    }

    /// Breaks ties between files: the lower comes first.
    pub fn precedence(&self, path: &str) -> usize {
        let of = |filter: &AdapterFilter| filter.precedence(&self.root().join(path));
        self.adapter_filters().iter().find_map(of).unwrap_or(usize::MAX)
    }

    /// Whether a project's adapters hide anything.
    pub fn is_narrowed(&self) -> bool {
        self.adapter_filters().iter().any(AdapterFilter::narrows)
    }

    fn adapter_filters(&self) -> &[AdapterFilter] {
        &self.mounts[0].policy.adapter_filters
    }

    /// The path by which results name the real, canonical path `real`.
    pub fn display_path(&self, real: &Path) -> Option<String> {
        self.mounts.iter().find_map(|mount| Some(mount.display_path(&mount.relative(real)?)))
    }

    fn real_path(&self, path: &str) -> Option<PathBuf> {
        self.mount_of(path).map(|(mount, inside)| mount.real_path().join(inside))
    }

    /// Finds what a path names, following links. It is spelled as in results.
    pub fn find(&self, path: &str) -> Result<Found, Absent> {
        self.find_with(path, IgnoreOverride::None)
    }

    /// `ignore_override` holds for the project, and not for the outside folders.
    pub fn find_with(&self, path: &str, ignore_override: IgnoreOverride) -> Result<Found, Absent> {
        self.find_noting(path, ignore_override, |_, _| {})
    }

    /// Also tells `note` of the mount, and of the paths in it on which the outcome depends.
    pub fn find_noting(
        &self,
        path: &str,
        ignore_override: IgnoreOverride,
        note: impl FnOnce(&Mount, Vec<String>),
    ) -> Result<Found, Absent> {
        let path = normalise(path).ok_or(Absent::Outside)?;
        let (mount, inside) = self.mount_of(&path).ok_or(Absent::Outside)?;
        let ignore_override =
            if path.starts_with('/') { IgnoreOverride::None } else { ignore_override };
        let mut resolver = Resolver::new(mount, ignore_override);
        let found = resolver.find(inside);
        note(mount, resolver.visited);
        found.map(|found| Found { path: mount.display_path(&found.path), ..found })
    }

    /// Why a path may not be named, whether or not it exists. Below a folder that cannot be read
    /// the rules are unknown, so nothing there may be.
    pub fn hides(&self, path: &str) -> Option<Absent> {
        self.find(path).err().filter(Absent::forbids_naming)
    }

    /// Finds a path and opens it, since some rules show only then.
    pub fn check_readable(&self, path: &str) -> Result<(), Absent> {
        let Found { path, node } = self.find(path)?;
        let unreadable = |error: &io::Error| Absent::Unreadable(error.kind());
        if let Node::Folder(folder) = node {
            return folder.contents().map(drop).map_err(unreadable);
        }
        let opened = self.open(&path).map_err(|error| unreadable(&error))?;
        opened.map(drop).map_err(|by| Absent::Hidden { path, by })
    }

    /// Opens a file of the listing, or one that [`find`](Self::find) returned.
    pub fn open(&self, path: &str) -> io::Result<Result<OpenFile, Hidden>> {
        let (mount, inside) = self.mount_of(path).ok_or(io::ErrorKind::NotFound)?;
        mount.open(inside)
    }

    /// Reads a file of the listing, or one that [`find`](Self::find) returned.
    pub fn read(&self, path: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.open(path)?.map_err(|_| io::ErrorKind::NotFound)?.read(max_bytes)
    }

    /// The decoded text of what a look-up found. A hidden file fails exactly as a missing one does.
    pub fn text(&self, found: Result<Found, Absent>) -> io::Result<String> {
        let found = found.map_err(|absent| absent.io_kind())?;
        if !matches!(found.node, Node::File(_)) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let bytes = self.read(&found.path, MAX_TEXT_BYTES)?;
        proagent_base::text::decode(bytes).ok_or_else(|| io::Error::other("not text"))
    }

    /// The text of a file that was found, with its credentials. It is for comparing with git's
    /// versions, and must never leave the host.
    pub fn unmasked_text(&self, path: &str) -> Option<String> {
        proagent_base::text::decode(self.unmasked_bytes(path).ok()?)
    }

    /// The same, before it is decoded.
    pub fn unmasked_bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.open(path)?.map_err(|_| io::ErrorKind::NotFound)?.unmasked().read(MAX_TEXT_BYTES)
    }

    /// The top of the project's git work tree, and the way from there to the project's root.
    pub fn git_location(&self) -> anyhow::Result<(&Path, &[u8])> {
        let contents = self.mounts[0].root().and_then(|root| root.contents());
        let rules = &contents.map_err(|error| anyhow::anyhow!("{error}"))?.rules;
        let location = rules.ignore.git_location();
        location.ok_or_else(|| anyhow::anyhow!("the project is not in a git repository"))
    }

    fn mount_of<'a>(&self, path: &'a str) -> Option<(&Mount, &'a str)> {
        if !path.starts_with('/') {
            return Some((&self.mounts[0], path));
        }
        self.mounts[1..].iter().find_map(|mount| Some((&**mount, below(path, &mount.guest_path)?)))
    }
}
