//! Decides which projects a call is about, and keeps their hosts warm.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use proagent_base::error::Result;
use proagent_base::storage::canonical_or_planned;
use proagent_base::text::one_line;
use proagent_view::repository::is_linked_worktree;

use super::start::Start;
use crate::host::{Host, Options};
use crate::project;

/// The most projects that are searched at once. Each keeps an index and instances in memory.
const MAX_PROJECTS: usize = 6;

pub struct Projects {
    options: Options,
    start: Start,
    hosts: Mutex<Vec<Host>>,
}

/// The projects that a client has open.
pub struct Workspace {
    /// The one that the client works in comes first, and is always there.
    pub hosts: Vec<Host>,
    /// Says of each other folder why it is left out.
    pub unsearched: Vec<String>,
}

impl Projects {
    pub fn new(options: Options) -> Self {
        // A relative root must not depend on a current folder that may be removed.
        let root = options.root.as_deref().map(canonical_or_planned);
        let start = Start::here(root.as_deref());
        let options = Options { root, keeps_warm: true, ..options };
        Self { options, start, hosts: Mutex::default() }
    }

    /// Whether the client has any say.
    pub fn follows_the_client(&self) -> bool {
        self.options.root.is_none()
    }

    /// The slow work that the hosts have under way, if they have any.
    pub fn doing(&self) -> Option<String> {
        self.hosts.lock().iter().find_map(|host| host.progress().current())
    }

    /// The projects at the client's folders, or else the one that the server was started in.
    pub fn workspace(&self, client_folders: &[PathBuf]) -> Result<Workspace> {
        let mut kept = self.hosts.lock();
        let mut hosts = Vec::<Host>::new();
        let mut failures = Vec::new();
        let mut unsearched = Vec::new();
        for start in starts(&self.start, client_folders)? {
            match self.host(&start, &kept) {
                Ok(host) if hosts.iter().any(|earlier| earlier.root() == host.root()) => {}
                Ok(_) if hosts.len() == MAX_PROJECTS => unsearched.push(format!(
                    "`{}` was not searched: only {MAX_PROJECTS} folders are",
                    start.display()
                )),
                Ok(host) => hosts.push(host),
                Err(error) => {
                    unsearched.push(format!("`{}` was not searched: {error}", start.display()));
                    failures.push(error);
                }
            }
        }
        if hosts.is_empty() {
            return Err(failures.remove(0));
        }
        if self.follows_the_client() {
            unsearched.extend(client_folders.iter().filter_map(|it| shortfall(it, &hosts[0])));
        }
        kept.clone_from(&hosts);
        Ok(Workspace { hosts, unsearched })
    }

    /// Whether the server was started in a project, or was told of one.
    pub fn has_own_project(&self) -> bool {
        let root = self.start.folder().and_then(|it| project::find_root(None, &it));
        !self.follows_the_client() || root.is_ok_and(|root| project::is_marked(&root))
    }

    pub fn has_remote_frameworks(&self, client_folders: &[PathBuf]) -> bool {
        // This may run beside a call about other folders, so it leaves the kept hosts as they are.
        let kept = self.hosts.lock().clone();
        let starts = starts(&self.start, client_folders).unwrap_or_default();
        starts
            .iter()
            .any(|start| self.host(start, &kept).is_ok_and(|it| it.has_remote_frameworks()))
    }

    /// Indexes and compiles, so that the first call need not wait. A client may start its servers
    /// anywhere, so a folder with no sign of a project is left alone.
    pub fn warm(&self, client_folders: &[PathBuf]) {
        let is_named = client_folders.iter().any(|it| it.is_dir()) || !self.follows_the_client();
        for host in self.workspace(client_folders).map(|it| it.hosts).unwrap_or_default() {
            if is_named || project::is_marked(host.root()) {
                // The first call will meet the same error, and can report it.
                host.warm_without_asking().ok();
            }
        }
    }

    fn host(&self, start: &Path, kept: &[Host]) -> Result<Host> {
        let root = project::find_root(self.options.root.as_deref(), start)?;
        if let Some(host) = kept.iter().find(|it| it.root() == root && it.working_folder() == start)
        {
            return Ok(host.clone());
        }
        let options = Options { root: Some(root), ..self.options.clone() };
        Ok(Host::open_from(start.into(), options)?.with_paths_from_root())
    }
}

/// The folders to find projects from. The server's own comes first if it is in one of the client's, and
/// stands for that one.
fn starts(own: &Start, client_folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let folders = client_folders.iter().filter_map(|folder| dunce::canonicalize(folder).ok());
    let folders: Vec<PathBuf> = folders.filter(|folder| folder.is_dir()).collect();
    match own.folder() {
        Ok(current) if folders.iter().any(|folder| is_within(&current, folder)) => {
            let others = folders.into_iter().filter(|folder| !is_within(&current, folder));
            Ok([current.clone()].into_iter().chain(others).collect())
        }
        current if folders.is_empty() => Ok(vec![current?]),
        _ => Ok(folders),
    }
}

/// What to say of a client's folder that is not there, or is larger than the project that stands for it.
fn shortfall(folder: &Path, own: &Host) -> Option<String> {
    let shown = one_line(&folder.display().to_string(), 300);
    match dunce::canonicalize(folder).ok().filter(|real| real.is_dir()) {
        None => Some(format!("`{shown}` was not searched: it is not a folder on this machine")),
        Some(real) if real != own.root() && is_within(own.root(), &real) => {
            Some(format!("of `{shown}`, only `{}` was searched", own.root().display()))
        }
        Some(_) => None,
    }
}

/// A worktree that is kept inside its main checkout is no part of it.
fn is_within(inner: &Path, outer: &Path) -> bool {
    inner.starts_with(outer)
        && !inner.ancestors().take_while(|it| *it != outer).any(is_linked_worktree)
}
