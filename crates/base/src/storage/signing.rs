//! Signatures that show a file to be our own, where a clone or an archive could have brought it.

use std::io;
use std::path::Path;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::{open_unlinked, read_bounded, write_whole};

const KEY_FILE: &str = "key";
const MAX_KEY_FILE_BYTES: u64 = 1024;

/// An HMAC-SHA256 key.
#[derive(Clone)]
pub struct SigningKey(Vec<u8>);

impl SigningKey {
    pub fn from_secret(secret: &[u8]) -> Self {
        Self(secret.into())
    }

    /// The key that is kept in `folder`, if there is one.
    ///
    /// It is the file's random bytes together with the file's identity on this disk. Whoever supplies
    /// a key file can choose neither its inode nor its change time, so a copy gives another key, and
    /// what was signed elsewhere does not pass.
    pub fn read(folder: &Path) -> Option<Self> {
        let file = open_unlinked(&folder.join(KEY_FILE)).ok()?;
        let size = file.metadata().ok()?.len();
        let identity = identity(&file).ok()?;
        Some(Self([read_bounded(file, size, MAX_KEY_FILE_BYTES).ok()?, identity].concat()))
    }

    /// Puts a new key in `folder`.
    pub fn create(folder: &Path) -> io::Result<Self> {
        let random = [uuid::Uuid::new_v4(), uuid::Uuid::new_v4()].map(|it| it.simple().to_string());
        write_whole(&folder.join(KEY_FILE), &[random.concat().as_bytes()])?;
        Self::read(folder).ok_or_else(|| io::Error::other("its new key cannot be read"))
    }

    /// The signature of `parts`, in hex.
    pub fn sign(&self, parts: &[&[u8]]) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(&self.0).expect("a key may have any length");
        for part in parts {
            mac.update(&(part.len() as u64).to_le_bytes());
            mac.update(part);
        }
        hex::encode(mac.finalize().into_bytes())
    }
}

#[cfg(unix)]
fn identity(file: &std::fs::File) -> io::Result<Vec<u8>> {
    use std::os::unix::fs::MetadataExt;

    let metadata = file.metadata()?;
    Ok(format!("{} {} {}", metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).into())
}

#[cfg(not(unix))]
fn identity(file: &std::fs::File) -> io::Result<Vec<u8>> {
    let file_id = cap_fs_ext::MetadataExt::ino(&cap_std::fs::Metadata::from_file(file)?);
    Ok(format!("{file_id} {:?}", file.metadata()?.created()?).into())
}
