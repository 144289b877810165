//! A real folder that guests can see, with the tree that has been read below it.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Hidden;
use super::disk::Disk;
use super::folder::Folder;
use super::refresh::refresh;
use super::rules::{Policy, Rules};
use crate::watch::{Events, Watcher};

pub struct Mount {
    /// Where guests find it, such as `/workspace`.
    pub guest_path: String,
    real_path: PathBuf,
    pub(super) policy: Policy,
    watcher: Option<Arc<Watcher>>,
    root: OnceLock<Root>,
    /// The inodes of secrets, by which their hard links are known.
    pub(super) secret_inodes: OnceLock<HashSet<u64>>,
}

struct Root {
    folder: io::Result<Arc<Folder>>,
    hidden: Option<Hidden>,
    notices: Vec<String>,
}

impl Mount {
    /// `real_path` is canonical. Nothing is read yet.
    pub fn new(guest_path: String, real_path: &Path, policy: Policy) -> Self {
        Self {
            guest_path,
            real_path: real_path.into(),
            policy,
            watcher: None,
            root: OnceLock::new(),
            secret_inodes: OnceLock::new(),
        }
    }

    /// Has each folder watched from the time that it is read.
    pub(super) fn watched_by(self, watcher: Option<Arc<Watcher>>) -> Self {
        Self { watcher, ..self }
    }

    /// Takes over all that `earlier` has read and that `events` leave true.
    pub(super) fn reuse(&self, earlier: &Self, events: &Events) {
        let Some(Ok(old)) = earlier.root_if_opened() else { return };
        let above = Rules::above(&self.real_path, self.policy.clone());
        if old.inherited.still_hold(&above.rules) && old.disk.is_still_there() {
            let folder = Ok(refresh(old, events));
            self.root.get_or_init(|| Root { folder, hidden: above.hidden, notices: above.notices });
        }
    }

    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    pub(super) fn root(&self) -> Result<&Arc<Folder>, &io::Error> {
        let open = || {
            let above = Rules::above(&self.real_path, self.policy.clone());
            let folder = Disk::open(&self.real_path).map(|disk| {
                Arc::new(Folder::new(disk.into(), String::new(), above.rules, self.watcher.clone()))
            });
            Root { folder, hidden: above.hidden, notices: above.notices }
        };
        self.root.get_or_init(open).folder.as_ref()
    }

    pub(super) fn root_if_opened(&self) -> Option<Result<&Arc<Folder>, &io::Error>> {
        Some(self.root.get()?.folder.as_ref())
    }

    /// The rule that hides the mount's own folder, once anything has looked into it.
    pub fn root_hidden_by(&self) -> Option<&Hidden> {
        self.root.get()?.hidden.as_ref()
    }

    /// What the user should know of the rules at and above the mount's own folder, once anything
    /// has looked into it.
    pub(super) fn notices(&self) -> Vec<String> {
        let Some(root) = self.root.get() else { return Vec::new() };
        let contents = root.folder.iter().filter_map(|folder| folder.contents_if_read()?.ok());
        root.notices.iter().chain(contents.flat_map(|it| &it.notices)).cloned().collect()
    }

    /// The path inside this mount of a real one.
    pub fn relative(&self, real: &Path) -> Option<String> {
        proagent_base::storage::path_below(&self.real_path, real)
    }

    /// The path by which results name `inside`.
    pub fn display_path(&self, inside: &str) -> String {
        match self.guest_path.as_str() {
            super::WORKSPACE => inside.into(),
            mount if inside.is_empty() => mount.into(),
            mount => format!("{mount}/{inside}"),
        }
    }
}
