//! The project's root and what is stored about it: the team's `proagent.toml`, one person's
//! session, and that person's approvals.

mod accepted_tools;
mod approvals;
mod config;
mod config_reader;
mod entry;
mod grants;
pub mod lock;
mod server_flags;
mod session;
pub mod stored;

use std::path::{Path, PathBuf};

pub use accepted_tools::AcceptedTools;
pub use approvals::{APPROVALS_SUBFOLDER, Approvals};
pub use config::Config;
use config_reader::MAX_FRAMEWORKS;
pub use entry::{Configured, Pin, Section};
pub use grants::{Binding, Grants, StoredGrant};
use lock::LockEdit;
use proagent_base::error::{Error, ErrorKind, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage::{self, Lock, PATIENCE, is_too_wide};
use proagent_view::is_in_secret_folder;
use proagent_view::repository::MARKERS;
pub use server_flags::{Recipe, ServerFlags, Step};
pub use session::{Session, SourceKind};
use stored::Replacement;

const OWN_FOLDER: &str = ".proagent";
const LOCK_FILE: &str = "lock";

pub struct Project {
    /// Canonical.
    pub root: PathBuf,
    pub config: Config,
    pub session: Session,
    pub approvals: Approvals,
    pub lock: LockEdit,
}

pub fn current_folder() -> Result<PathBuf> {
    dunce::canonicalize(".").map_err(|it| Error::io("use the current folder", ".".as_ref(), &it))
}

/// The canonical root of the project that `current` is in.
pub fn find_root(chosen: Option<&Path>, current: &Path) -> Result<PathBuf> {
    let root = nearest_root(chosen, current)?;
    if is_in_secret_folder(&root) {
        return Err(Error::of_kind(
            ErrorKind::NoProject,
            format!("`{}` is in a folder of secrets, which no framework may read", root.display()),
        ));
    }
    Ok(root)
}

fn nearest_root(chosen: Option<&Path>, current: &Path) -> Result<PathBuf> {
    if let Some(chosen) = chosen {
        let root = dunce::canonicalize(chosen)
            .map_err(|error| Error::io("use the root", chosen, &error))?;
        let not_a_folder = || {
            Error::of_kind(
                ErrorKind::NoProject,
                format!("the root `{}` is not a folder", chosen.display()),
            )
        };
        return Some(root).filter(|root| root.is_dir()).ok_or_else(not_a_folder);
    }
    if is_too_wide(current) {
        let message =
            format!("there is no project here: `{}` holds far more than one", current.display());
        return Err(Error::of_kind(ErrorKind::NoProject, message).with_remedy(Remedy::NameRoot));
    }
    Ok(current
        .ancestors()
        .take_while(|folder| !is_too_wide(folder))
        .find(|folder| is_marked(folder))
        .unwrap_or(current)
        .into())
}

/// Whether a folder has one of the files that show a project's root.
pub fn is_marked(folder: &Path) -> bool {
    let mut markers = [config::FILE_NAME, session::FILE_NAME].into_iter().chain(MARKERS);
    markers.any(|marker| folder.join(marker).exists())
}

/// The file that keeps the session, which is one person's, out of git. A folder that holds anything
/// else gets none, since that may be meant for the team.
fn missing_ignore_file(folder: &Path) -> Option<Replacement> {
    let is_ours = |path: PathBuf| {
        path.ends_with(LOCK_FILE) || path.ends_with(session::FILE_NAME) || stored::is_staged(&path)
    };
    let ignore_file = Replacement { path: folder.join(".gitignore"), text: "*\n".into() };
    storage::children(folder).all(is_ours).then_some(ignore_file)
}

impl Project {
    pub fn load(root: &Path) -> Result<Self> {
        let config = Config::load(root)?;
        let project = Self {
            root: root.into(),
            lock: LockEdit::new(&config),
            config,
            session: Session::load(root)?,
            approvals: Approvals::load(root)?,
        };
        // `proagent.toml` has been checked, but without one the frameworks are the session's.
        if project.frameworks().len() > MAX_FRAMEWORKS {
            let message =
                format!("`{}` names over {MAX_FRAMEWORKS} frameworks", session::FILE_NAME);
            return Err(
                Error::stored_file(message).with_hint("remove some from its `contextSources`")
            );
        }
        Ok(project)
    }

    /// Applies `edit` to the files as they are now, and writes those that it changed. If it fails,
    /// or any file cannot be written out, none is replaced.
    pub fn update<T>(root: &Path, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Self, T)> {
        let folder = root.join(OWN_FOLDER);
        if folder.is_symlink() {
            let message = format!(
                "`{}` is a link, and proagent writes only inside the project",
                folder.display()
            );
            return Err(Error::stored_file(message).with_hint("remove the link"));
        }
        let is_new = !folder.exists();
        let updated = Self::update_under_lock(root, &folder, edit);
        if is_new && updated.is_err() {
            // This does nothing if another process has written there meanwhile.
            std::fs::remove_dir(&folder).ok();
        }
        updated
    }

    fn update_under_lock<T>(
        root: &Path,
        folder: &Path,
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let lock_file = folder.join(LOCK_FILE);
        let lock = Lock::acquire(&lock_file, PATIENCE, || std::fs::create_dir_all(folder))
            .map_err(|error| Error::io("write to", folder, &error))?;
        let updated = Self::load(root).and_then(|mut project| {
            let outcome = edit(&mut project)?;
            let packages = project.lock.pending(root, &project.config)?;
            // An approval without its entry is harmless, so a crash may leave that but not the reverse.
            let writes = [
                missing_ignore_file(folder),
                project.approvals.pending()?,
                packages.replacement,
                project.config.pending(root)?,
                project.session.pending()?,
            ];
            stored::replace_all(writes.into_iter().flatten().collect())?;
            if packages.is_unused {
                std::fs::remove_file(root.join(lock::FILE_NAME)).ok();
            }
            Ok((project, outcome))
        });
        lock.remove().ok();
        updated
    }

    /// The frameworks that the project asks for: those in `proagent.toml`, or else the session's.
    pub fn frameworks(&self) -> Vec<Configured> {
        if self.config.exists() {
            return self.config.entries(Section::Framework).to_vec();
        }
        self.session.sources(SourceKind::Framework).map(Configured::from_spec).collect()
    }

    /// The outside folders that the session names: those approved, and those not.
    pub fn outside_folders(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let mut folders: Vec<PathBuf> = Vec::new();
        for path in self.session.sources(SourceKind::Path) {
            let folder = dunce::canonicalize(self.root.join(path)).ok();
            folders.extend(
                folder.filter(|it| {
                    it.is_dir() && !it.starts_with(&self.root) && !folders.contains(it)
                }),
            );
        }
        folders.into_iter().partition(|folder| self.approvals.granted.context.contains(folder))
    }
}
