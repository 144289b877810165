//! Edits agents' own files, keeping every byte that is not ours.

pub mod json;
pub mod markdown;
pub mod toml;

use std::fs;
use std::path::{Path, PathBuf};

use super::{Change, NAME};
use crate::engine::view::is_in_secret_folder;
use crate::error::{Error, Result};
use crate::project::stored::{self, Replacement};
use crate::storage::canonical_or_planned;

const BOM: &str = "\u{feff}";

pub struct File {
    name: &'static str,
    /// Where `name` leads.
    path: PathBuf,
    /// Without a byte order mark, and with LF if every line had CRLF. Empty for a missing file.
    text: String,
    has_bom: bool,
    has_crlf: bool,
    changes: Vec<String>,
}

impl File {
    pub fn open(root: &Path, name: &'static str) -> Result<Self> {
        let path = canonical_or_planned(&root.join(name));
        // A link that came with a clone must not make us write to the user's own files.
        if !path.starts_with(root)
            || path.is_symlink()
            || path.parent().is_some_and(is_in_secret_folder)
        {
            let message = format!("`{name}` is a link that leads nowhere, or out of the project");
            return Err(Error::new(message).with_hint("replace the link, or edit its file by hand"));
        }
        let text = stored::read(&path)?.unwrap_or_default();
        let bytes = fs::read(&path).unwrap_or_default();
        let has_crlf =
            text.contains('\n') && text.matches("\r\n").count() == text.matches('\n').count();
        let is_utf8 = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(&bytes) == text.as_bytes();
        Ok(Self {
            name,
            path,
            text: if has_crlf { text.replace("\r\n", "\n") } else { text },
            has_bom: bytes.starts_with(BOM.as_bytes()),
            has_crlf,
            changes: Vec::from_iter((!is_utf8).then(|| RECODED.into())),
        })
    }

    /// A file that is left blank is removed.
    fn replace(&mut self, text: String, change: &str) {
        self.text = text;
        self.changes.push(change.into());
    }

    fn damaged(&self, place: (usize, usize), problem: &str) -> Error {
        stored::damaged(Path::new(self.name), place, problem)
    }

    fn misshapen(&self, key: &str, shape: &str) -> Error {
        Error::new(format!("cannot edit `{}`: {key} is not {shape}", self.name))
            .with_hint("correct the file; proagent has not changed it")
    }

    fn to_replacement(&self) -> Replacement {
        let text = if self.has_crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        Replacement {
            path: self.path.clone(),
            text: [if self.has_bom { BOM } else { "" }, &text].concat(),
        }
    }
}

/// No agent reads any other encoding.
const RECODED: &str = "saved it as UTF-8";

pub fn mentions_us(root: &Path, name: &str) -> bool {
    stored::read(&root.join(name)).is_ok_and(|text| text.is_some_and(|text| text.contains(NAME)))
}

pub fn save(root: &Path, mut files: Vec<File>) -> Result<Vec<Change>> {
    files.retain(|file| file.changes.iter().any(|change| change != RECODED));
    let is_spent = |file: &&File| file.text.trim().is_empty() && !root.join(file.name).is_symlink();
    let (spent, kept): (Vec<&File>, Vec<&File>) = files.iter().partition(is_spent);
    for folder in kept.iter().filter_map(|file| file.path.parent()) {
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
    }
    stored::replace_all(kept.iter().map(|file| file.to_replacement()).collect())?;
    for File { path, .. } in spent {
        fs::remove_file(path).map_err(|error| Error::io("remove", path, &error))?;
        // This fails, as it should, if the folder holds anything else.
        path.parent().filter(|folder| *folder != root).map(fs::remove_dir);
    }
    let changes = |File { name, changes, .. }| {
        changes.into_iter().map(move |change| Change { file: name, change })
    };
    Ok(files.into_iter().flat_map(changes).collect())
}

fn added_or_removed(is_wanted: bool, what: &str) -> String {
    format!("{} {what}", if is_wanted { "added" } else { "removed" })
}
