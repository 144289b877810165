//! What one person has allowed in one project. It is kept outside the project, so that no clone
//! can bring approvals with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::stored::{self, Replacement};
use crate::error::{Error, Result};
use crate::storage;

pub struct Approvals {
    pub granted: Granted,
    stored: Granted,
    root: PathBuf,
    file: Option<PathBuf>,
}

/// All paths are canonical.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Granted {
    /// Repositories that may be fetched.
    pub git: BTreeSet<String>,
    /// Plugins outside the project that may be loaded.
    pub plugins: BTreeSet<PathBuf>,
    /// Outside folders that frameworks may read.
    pub context: BTreeSet<PathBuf>,
    /// Ignored paths that frameworks may read.
    pub allow_read: BTreeSet<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    /// Only for a person who looks in the folder: the file's name is a hash of it.
    root: String,
    #[serde(flatten)]
    granted: Granted,
}

impl Approvals {
    pub fn load(root: &Path) -> Result<Self> {
        let (file, granted) = read(root)?;
        Ok(Self { stored: granted.clone(), granted, root: root.into(), file })
    }

    /// Agents make worktrees of their own accord, so one may fetch what its main checkout may.
    pub fn allows_fetching(&self, url: &str) -> bool {
        let in_main = || read(&main_checkout(&self.root)?).ok();
        self.granted.git.contains(url) || in_main().is_some_and(|(_, main)| main.git.contains(url))
    }

    pub(super) fn pending(&self) -> Result<Option<Replacement>> {
        if self.granted == self.stored {
            return Ok(None);
        }
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::new(format!("cannot store the approval: {cause}"))
                .with_hint("set PROAGENT_STATE_DIR to a writable folder")
        };
        let path = self.file.clone().ok_or_else(|| unusable(&"there is no home folder"))?;
        storage::create_private_folder(path.parent().unwrap_or(&path))
            .map_err(|error| unusable(&error))?;
        let stored = Stored {
            version: 1,
            root: self.root.display().to_string(),
            granted: self.granted.clone(),
        };
        let text = serde_json::to_string_pretty(&stored).map_err(|error| unusable(&error))?;
        Ok(Some(Replacement { path, text: text + "\n" }))
    }
}

/// The project's file, if it can have one, and what that grants.
fn read(root: &Path) -> Result<(Option<PathBuf>, Granted)> {
    let name = format!("approvals/{}.json", storage::path_key(root));
    let file = storage::state_folder().map(|folder| folder.join(name));
    // A folder that this process may not enter, as in an agent's sandbox, approves nothing.
    if let Some(path) = file.as_deref().filter(|file| file.exists())
        && let Some(text) = stored::read(path)?
    {
        let read: Stored =
            serde_json::from_str(&text).map_err(|error| stored::damaged_json(path, &error))?;
        if read.version != 1 {
            return Err(stored::unknown_version(path, read.version));
        }
        return Ok((file, read.granted));
    }
    Ok((file, Granted::default()))
}

/// Any folder can claim to be a worktree, so the main checkout's own record must point back at it.
fn main_checkout(root: &Path) -> Option<PathBuf> {
    let link = Some(root.join(".git")).filter(|link| link.is_file())?;
    let record = dunce::canonicalize(gix::discover::path::from_gitdir_file(&link).ok()?).ok()?;
    let back = stored::read(&record.join("gitdir")).ok()??;
    let records = record.parent().filter(|folder| folder.ends_with(".git/worktrees"))?;
    let is_confirmed = dunce::canonicalize(record.join(back.trim_end())).ok()? == link;
    records.ancestors().nth(2).filter(|_| is_confirmed).map(PathBuf::from)
}
