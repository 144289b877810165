//! What one person has allowed in one project. It is kept outside the project, so that no clone
//! can bring approvals with it. Where the state folder is inside the checkout after all, as in CI, a
//! file counts only with a signature that was made in that very folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, SigningKey};
use serde::{Deserialize, Serialize};

use super::grants::Grants;
use super::stored::{self, Replacement};
use super::{AcceptedTools, Binding};

/// Its place in the state folder.
pub const APPROVALS_SUBFOLDER: &str = "approvals";

pub struct Approvals {
    pub granted: Granted,
    /// A file that was passed over, because it may have come with the checkout.
    distrusted: Option<PathBuf>,
    stored: Granted,
    root: PathBuf,
    file: Option<PathBuf>,
}

/// All paths are canonical.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Granted {
    /// The URLs that may be fetched: repositories in git or a registry, and files.
    pub git: BTreeSet<String>,
    /// Plugins outside the project that may be loaded.
    pub plugins: BTreeSet<PathBuf>,
    /// Outside folders that frameworks may read.
    pub context: BTreeSet<PathBuf>,
    /// Ignored paths that frameworks may read.
    pub allow_read: BTreeSet<PathBuf>,
    /// Files that frameworks may read although they are taken for secrets.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub not_secret: BTreeSet<PathBuf>,
    /// The specs of the frameworks that the user has accepted for every prompt.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub accepted: BTreeSet<String>,
    /// The SHA-256 of the code that each had then. Only that code may answer a prompt.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub accepted_code: BTreeMap<String, String>,
    /// The frameworks that have the network in place of the project.
    #[serde(skip_serializing_if = "Grants::is_empty")]
    pub network: Grants,
    /// The tools that agents may be offered, by the name that their framework had then.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub accepted_tools: BTreeMap<String, AcceptedTools>,
}

impl Granted {
    pub fn accept(&mut self, spec: String, sha256: String) {
        self.accepted.insert(spec.clone());
        self.accepted_code.insert(spec, sha256);
    }

    pub fn withdraw_acceptance(&mut self, spec: &str) {
        self.accepted.remove(spec);
        self.accepted_code.remove(spec);
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    /// Only for a person who looks in the folder: the file's name is a hash of it.
    root: String,
    #[serde(flatten)]
    granted: Granted,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    signature: Option<String>,
}

impl Approvals {
    pub fn load(root: &Path) -> Result<Self> {
        Self::load_for(root, root)
    }

    /// Those of the project at `root`, for use in the one at `used_in`.
    fn load_for(root: &Path, used_in: &Path) -> Result<Self> {
        let name = format!("{APPROVALS_SUBFOLDER}/{}.json", storage::path_key(root));
        let file = storage::state_folder().map(|folder| folder.join(name));
        let mut granted = Granted::default();
        let mut distrusted = None;
        // A folder that this process may not enter, as in an agent's sandbox, approves nothing.
        if let Some(path) = file.as_deref().filter(|file| file.exists()) {
            if !needs_signature(path, root) && !needs_signature(path, used_in) {
                granted = read(path)?.map(|stored| stored.granted).unwrap_or_default();
            } else if let Some(stored) =
                read(path).ok().flatten().filter(|it| is_signed(it, path, root))
            {
                granted = stored.granted;
            } else {
                distrusted = Some(path.into());
            }
        }
        Ok(Self { stored: granted.clone(), granted, distrusted, root: root.into(), file })
    }

    /// What to tell the user, if a file of approvals was passed over.
    pub fn distrust(&self) -> Option<String> {
        Some(format!(
            "the approvals in `{}` are not used, as they lie inside the checkout and were not made \
             there; give them again, or keep the state folder outside it",
            proagent_base::text::one_line(&self.distrusted.as_ref()?.to_string_lossy(), 500)
        ))
    }

    pub fn allows_fetching(&self, url: &str) -> bool {
        self.here_or_in_main_checkout(|granted| granted.git.contains(url))
    }

    /// Whether the user has accepted any code under this spec.
    pub fn has_accepted(&self, spec: &str) -> bool {
        self.here_or_in_main_checkout(|granted| granted.accepted.contains(spec))
    }

    pub fn has_accepted_code(&self, spec: &str, sha256: &str) -> bool {
        self.here_or_in_main_checkout(|it| {
            it.accepted_code.get(spec).is_some_and(|it| it == sha256)
        })
    }

    /// The tools that were accepted from this code with these flags, under this name if there are such.
    pub fn accepted_tools(&self, name: &str, binding: &Binding) -> Option<AcceptedTools> {
        let find = |granted: &Granted| {
            let all = &granted.accepted_tools;
            all.get(name).into_iter().chain(all.values()).find(|it| it.binding == *binding).cloned()
        };
        find(&self.granted).or_else(|| find(&self.in_main_checkout()?))
    }

    fn here_or_in_main_checkout(&self, has: impl Fn(&Granted) -> bool) -> bool {
        has(&self.granted) || self.in_main_checkout().is_some_and(|main| has(&main))
    }

    /// Agents make worktrees of their own accord, so one may use the plugins that its main checkout may.
    fn in_main_checkout(&self) -> Option<Granted> {
        Some(Self::load_for(&main_checkout(&self.root)?, &self.root).ok()?.granted)
    }

    pub(super) fn pending(&self) -> Result<Option<Replacement>> {
        if self.granted == self.stored {
            return Ok(None);
        }
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::stored_file(format!("cannot store the approval: {cause}"))
                .with_hint("set PROAGENT_STATE_DIR to a writable folder")
        };
        let path = self.file.clone().ok_or_else(|| unusable(&"there is no home folder"))?;
        let folder = path.parent().unwrap_or(&path);
        storage::create_private_folder(folder).map_err(|error| unusable(&error))?;
        let mut signature = None;
        if needs_signature(&path, &self.root) {
            if folder.is_symlink() {
                return Err(unusable(&format!("`{}` is a link", folder.display())));
            }
            let key = SigningKey::read(folder).map_or_else(|| SigningKey::create(folder), Ok);
            signature =
                Some(sign(&key.map_err(|error| unusable(&error))?, &self.root, &self.granted));
        }
        let stored = Stored {
            version: 1,
            root: self.root.display().to_string(),
            granted: self.granted.clone(),
            signature,
        };
        let text = serde_json::to_string_pretty(&stored).map_err(|error| unusable(&error))?;
        Ok(Some(Replacement { path, text: text + "\n" }))
    }
}

fn read(path: &Path) -> Result<Option<Stored>> {
    let Some(saved) = stored::read(path)? else { return Ok(None) };
    let read: Stored =
        serde_json::from_str(&saved.text).map_err(|error| stored::damaged_json(path, &error))?;
    if read.version != 1 {
        return Err(stored::unknown_version(path, read.version));
    }
    Ok(Some(read))
}

fn needs_signature(file: &Path, root: &Path) -> bool {
    storage::is_in_checkout(file, storage::STATE_VARIABLE, root)
}

fn is_signed(stored: &Stored, file: &Path, root: &Path) -> bool {
    let key = file.parent().and_then(SigningKey::read);
    key.is_some_and(|key| stored.signature == Some(sign(&key, root, &stored.granted)))
}

fn sign(key: &SigningKey, root: &Path, granted: &Granted) -> String {
    key.sign(&[
        root.as_os_str().as_encoded_bytes(),
        &serde_json::to_vec(granted).unwrap_or_default(),
    ])
}

/// Any folder can claim to be a worktree, so the main checkout's own record must point back at it.
fn main_checkout(root: &Path) -> Option<PathBuf> {
    let link = Some(root.join(".git")).filter(|link| link.is_file())?;
    let record = dunce::canonicalize(gix::discover::path::from_gitdir_file(&link).ok()?).ok()?;
    let back = stored::read(&record.join("gitdir")).ok()??.text;
    let records = record.parent().filter(|folder| folder.ends_with(".git/worktrees"))?;
    let is_confirmed = dunce::canonicalize(record.join(back.trim_end())).ok()? == link;
    records.ancestors().nth(2).filter(|_| is_confirmed).map(PathBuf::from)
}
