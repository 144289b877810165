//! `proagent.lock`, which lists the packages behind each pin of an `npm:` spec. It is read only when such
//! a plugin is loaded or changed, so nothing else suffers from a damaged one.

use std::path::Path;
use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_npm::{LockError, LockFile, NpmSpec, Tree};

use super::stored::{self, Replacement, Saved};
use super::{Config, Pin, Section};

pub const FILE_NAME: &str = "proagent.lock";

/// The packages that the lock has for `spec`, if they have the hash that is pinned.
pub fn tree_of(root: &Path, spec: &str, sha256: &str) -> Result<Arc<Tree>> {
    let (lock, _) = read(&root.join(FILE_NAME))?;
    if let Some(tree) = lock.get(spec, sha256) {
        return Ok(tree.clone());
    }
    let message = match lock.trees().find(|(listed, _)| *listed == spec) {
        Some((_, other)) => format!(
            "hash mismatch: the packages of `{spec}` in `{FILE_NAME}` have the SHA-256 {}, but the pin says {sha256}",
            other.sha256()
        ),
        None => format!("`{spec}` is pinned, but `{FILE_NAME}` does not list its packages"),
    };
    Err(Error::plugin(message).with_remedy(Remedy::MovePin))
}

/// Empty if there is no such file.
fn read(path: &Path) -> Result<(LockFile, Saved)> {
    let Some(saved) = stored::read(path)? else { return Ok(Default::default()) };
    let lock = LockFile::parse(&saved.text).map_err(|error| match error {
        LockError::UnknownVersion(version) => stored::unknown_version(path, version),
        LockError::Damaged(error) => stored::damaged_json(path, &error)
            .with_hint("restore the file, or remove it and update the plugins that come from npm"),
    })?;
    Ok((lock, saved))
}

/// What an edit of the project means for the lock.
pub struct LockEdit {
    /// The pins as they were before the edit.
    earlier: Vec<(String, String)>,
    added: Vec<Arc<Tree>>,
}

/// What to do with the file.
#[derive(Default)]
pub(super) struct Pending {
    pub replacement: Option<Replacement>,
    /// Whether no pin needs it any more.
    pub is_unused: bool,
}

impl LockEdit {
    pub(super) fn new(config: &Config) -> Self {
        Self { earlier: pins(config), added: Vec::new() }
    }

    /// Has the lock list the packages of `pin`, if it has any and `proagent.toml` comes to hold it.
    pub fn add(&mut self, pin: Option<&Pin>) {
        self.added.extend(pin.and_then(|pin| pin.packages.clone()));
    }

    pub(super) fn pending(&self, root: &Path, config: &Config) -> Result<Pending> {
        let pins = pins(config);
        if self.added.is_empty() && pins == self.earlier {
            return Ok(Pending::default());
        }
        let path = root.join(FILE_NAME);
        let (before, saved) = read(&path)?;
        let mut lock = before.clone();
        for (spec, sha256) in &pins {
            if let Some(tree) = self.added.iter().find(|tree| tree.sha256() == sha256) {
                lock.add(spec.clone(), tree.clone());
            }
        }
        lock.keep_only(&pins);
        let is_unused = lock.trees().next().is_none();
        let text = saved.form.with_line_ends(&lock.text());
        let replacement = (lock != before && !is_unused).then_some(Replacement { path, text });
        Ok(Pending { replacement, is_unused })
    }
}

/// The spec and the hash of each pinned entry that comes from npm.
fn pins(config: &Config) -> Vec<(String, String)> {
    let entries =
        [Section::Framework, Section::Language].into_iter().flat_map(|it| config.entries(it));
    let pins = entries.filter_map(|entry| {
        Some((NpmSpec::parse(&entry.spec)?.ok()?.to_string(), entry.pin.as_ref()?.sha256.clone()))
    });
    pins.collect()
}
