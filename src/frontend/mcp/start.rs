//! The folder that the server was started in. It is known by its path, because a branch switch may
//! remove the folder and make another in its place.

use std::path::{Path, PathBuf};

use proagent_base::error::{Error, Result};

use crate::project;

pub struct Start {
    /// None if it was gone from the first.
    folder: Option<PathBuf>,
    /// The root of its project, or the one that the user named.
    root: Option<PathBuf>,
}

impl Start {
    pub fn here(named_root: Option<&Path>) -> Self {
        let folder = project::current_folder().ok();
        let found = || project::find_root(None, folder.as_ref()?).ok();
        Self { root: named_root.map(PathBuf::from).or_else(found), folder }
    }

    /// That folder, or while it is away, the nearest that is left of the project. It is never one
    /// above the project, which may hold others.
    pub fn folder(&self) -> Result<PathBuf> {
        let root = self.root.as_deref();
        let above = self.folder.iter().flat_map(|folder| folder.ancestors());
        let above = above.take_while(|folder| root.is_some_and(|root| folder.starts_with(root)));
        let mut candidates = self.folder.as_deref().into_iter().chain(above).chain(root);
        // A link in a folder's place could lead anywhere.
        let is_there =
            |it: &&Path| it.is_dir() && dunce::canonicalize(it).is_ok_and(|real| real == *it);
        match (candidates.find(is_there), project::current_folder()) {
            (Some(folder), Ok(_)) => Ok(folder.into()),
            (Some(folder), Err(_)) => {
                // Git's library, for one, fails in a process whose current folder is gone.
                std::env::set_current_dir(folder).map_err(|it| Error::io("enter", folder, &it))?;
                Ok(folder.into())
            }
            // The project may have been moved, and the process with it.
            (None, current) => current.map_err(|error| match root {
                Some(root) => {
                    Error::io("use the project", root, &std::io::ErrorKind::NotFound.into())
                }
                None => error,
            }),
        }
    }
}
