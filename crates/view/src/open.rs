//! Opens a visible file, with the checks that need more than its name.

use std::collections::HashSet;
use std::fs::File;
use std::io;

use cap_std::fs::Metadata;
use proagent_base::storage::read_at;

use super::file_meta::{self, FileMeta};
use super::folder::Kind;
use super::{Hidden, Mount, OpenFile, secrets};

impl Mount {
    /// Opens the file at a real path that was found or listed. Some secrets show only now: those
    /// under an innocent name, and hard links.
    pub fn open(&self, path: &str) -> io::Result<Result<OpenFile, Hidden>> {
        let root = self.root().map_err(|error| io::Error::from(error.kind()))?;
        let file = root.disk.open_file(path)?;
        let metadata = Metadata::from_file(&file)?;
        if !metadata.is_file() {
            return Ok(Err(Hidden::Special));
        }
        let shows_credentials = self.policy.shows_credentials(self.real_path(), path);
        let meta = FileMeta { shows_credentials, ..FileMeta::of_open(&file, &metadata) };
        if self.policy.is_published {
            return Ok(Ok(OpenFile::new(file, meta, path).unmasked()));
        }
        if file_meta::is_hard_linked(&metadata) && self.secret_inodes().contains(&meta.inode) {
            return Ok(Err(Hidden::HardLinkToSecret));
        }
        Ok(match find_secret(&file, meta.size, path)? {
            Some(secrets::SecretKind::PrivateKey) => Err(Hidden::PrivateKey),
            Some(secrets::SecretKind::Credentials) if !self.is_allowed(path) => {
                Err(Hidden::Credentials)
            }
            _ if self.policy.is_plugins_own => Ok(OpenFile::new(file, meta, path).unmasked()),
            _ => Ok(OpenFile::new(file, meta, path)),
        })
    }

    /// Whether the user has said that this file is no secret.
    fn is_allowed(&self, path: &str) -> bool {
        self.policy.not_secret.contains(&self.real_path().join(path))
    }

    fn secret_inodes(&self) -> &HashSet<u64> {
        self.secret_inodes.get_or_init(|| {
            let mut inodes = HashSet::new();
            let mut folders = Vec::from_iter(self.root().map(|root| (root, false)));
            while let Some((folder, is_inside_secret)) = folders.pop() {
                for entry in folder.contents().iter().flat_map(|contents| &contents.entries) {
                    let is_secret =
                        is_inside_secret || matches!(entry.hidden, Some(Hidden::SecretName(_)));
                    match &entry.kind {
                        Kind::File(meta) if is_secret => {
                            inodes.insert(meta.inode);
                        }
                        // Git's objects are many, and are hard links only to other clones'.
                        Kind::Folder(_) if is_inside_secret && entry.name == "objects" => {}
                        Kind::Folder(folder) if is_secret || entry.hidden.is_none() => {
                            folders.push((folder, is_secret));
                        }
                        _ => {}
                    }
                }
            }
            inodes
        })
    }
}

fn find_secret(file: &File, size: u64, path: &str) -> io::Result<Option<secrets::SecretKind>> {
    let read_start = |length: u64| -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        let read = read_at(file, &mut bytes, 0)?;
        bytes.truncate(read);
        Ok(bytes)
    };
    let found = match secrets::bytes_to_check(path, &read_start(secrets::HEAD_BYTES as u64)?, size)
    {
        Some(length) => secrets::find_in(path, &read_start(length)?),
        None => None,
    };
    // On Windows, reading at an offset moves the position.
    if cfg!(windows) {
        io::Seek::rewind(&mut &*file)?;
    }
    Ok(found)
}
