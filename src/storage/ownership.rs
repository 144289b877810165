//! Decides whether a cache folder is this user's own work. It holds native code, and in CI it often
//! lies inside the checkout, where a clone or an archive can put anything.

use std::fs;
use std::io;
use std::path::Path;

use super::cache::LOCK_FILE;
use super::folders::is_cache_in_usual_place;
use super::{
    Lock, PATIENCE, SigningKey, children, create_private_folder, read_checksummed, remove,
    write_checksummed,
};

/// Holds a secret by which a cache that was made elsewhere is known to be the user's.
const KEY_VARIABLE: &str = "PROAGENT_CACHE_KEY";

const MIN_KEY_BYTES: usize = 16;

/// Shows which key the cache was made with.
const OWNER_FILE: &str = "owner";

/// Takes `root` for the cache of the project at `project`, and returns the key that signs its code.
/// Whatever is there and was not made with that key is removed.
pub fn claim(root: &Path, project: &Path) -> io::Result<SigningKey> {
    make_private(root)?;
    if is_cache_in_usual_place(project) {
        // Such a cache needs no proof, and so may be moved between machines as it is.
        return Ok(SigningKey::from_secret(b""));
    }
    let chosen_key = match std::env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty()) {
        Some(key) if key.len() < MIN_KEY_BYTES => {
            let message = format!("{KEY_VARIABLE} has fewer than {MIN_KEY_BYTES} characters");
            return Err(io::Error::other(message));
        }
        key => key.map(|key| SigningKey::from_secret(key.as_bytes())),
    };
    let signature = |key: &SigningKey| key.sign(&[OWNER_FILE.as_bytes()]).into_bytes();
    let owning_key = || {
        let key = chosen_key.clone().or_else(|| SigningKey::read(root))?;
        (read_checksummed(&root.join(OWNER_FILE))? == signature(&key)).then_some(key)
    };
    if let Some(key) = owning_key() {
        return Ok(key);
    }

    let lock_file = root.join(LOCK_FILE);
    let _lock = Lock::acquire(&lock_file, PATIENCE, || create_private_folder(root))?;
    let claimed = owning_key().map(Ok).unwrap_or_else(|| {
        // Plugins from git are checked against their pins whenever they are read.
        for child in children(root).filter(|it| !it.ends_with(LOCK_FILE) && !it.ends_with("git")) {
            remove(&child)?;
        }
        let key = chosen_key.map_or_else(|| SigningKey::create(root), Ok)?;
        write_checksummed(&root.join(OWNER_FILE), &signature(&key)).map(|()| key)
    });
    fs::remove_file(&lock_file).ok();
    claimed
}

/// Makes sure that only this user can enter `root`. A folder that others could write to is emptied.
#[cfg(unix)]
fn make_private(root: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    if let Ok(metadata) = fs::symlink_metadata(root) {
        if metadata.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it belongs to another user"));
        } else if !metadata.is_dir() || metadata.mode() & 0o022 != 0 {
            remove(root)?;
        } else {
            if metadata.mode() & 0o077 != 0 {
                // A read-only cache that cannot be tightened is still safe to read.
                fs::set_permissions(root, fs::Permissions::from_mode(0o700)).ok();
            }
            return Ok(());
        }
    }
    create_private_folder(root)
}

#[cfg(not(unix))]
fn make_private(root: &Path) -> io::Result<()> {
    if root.is_symlink() {
        remove(root)?;
    }
    fs::create_dir_all(root)
}
