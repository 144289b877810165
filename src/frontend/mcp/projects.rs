//! Decides which project a call is about, and keeps that project's host warm.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::engine::repository::is_linked_worktree;
use crate::error::Result;
use crate::query::{Host, Options};
use crate::{project, sync::locked};

pub struct Projects {
    options: Options,
    host: Mutex<Option<Host>>,
}

impl Projects {
    pub fn new(options: Options) -> Self {
        Self { options: Options { keeps_warm: true, ..options }, host: Mutex::default() }
    }

    /// Whether the client has any say.
    pub fn follows_the_client(&self) -> bool {
        self.options.root.is_none()
    }

    /// The slow work that the host has under way, if it has any.
    pub fn doing(&self) -> Option<String> {
        locked(&self.host).as_ref()?.progress().current()
    }

    /// The project that the server was started in, unless the client's folders are elsewhere.
    pub fn host(&self, client_folders: &[PathBuf]) -> Result<Host> {
        let folders = client_folders.iter().filter_map(|folder| dunce::canonicalize(folder).ok());
        let folders: Vec<PathBuf> = folders.filter(|folder| folder.is_dir()).collect();
        let start = match (project::current_folder(), folders.first()) {
            (Ok(current), _) if folders.iter().any(|folder| is_within(&current, folder)) => current,
            (_, Some(first)) => first.clone(),
            (current, None) => current?,
        };
        let root = project::find_root(self.options.root.as_deref(), &start)?;
        let mut kept = locked(&self.host);
        if let Some(host) =
            kept.as_ref().filter(|host| host.root() == root && host.working_folder() == start)
        {
            return Ok(host.clone());
        }
        let host = Host::open_from(start, Options { root: Some(root), ..self.options.clone() })?;
        Ok(kept.insert(host.with_paths_from_root()).clone())
    }
}

/// A worktree that is kept inside its main checkout is no part of it.
fn is_within(inner: &Path, outer: &Path) -> bool {
    inner.starts_with(outer)
        && !inner.ancestors().take_while(|it| *it != outer).any(is_linked_worktree)
}
