//! Decides whether a cache folder is this user's own work. It holds native code, and in CI it often
//! lies inside the checkout, where a clone or an archive can put anything.

use std::path::Path;
use std::{fs, io};

use super::folders::{Access, is_cache_in_usual_place};
use super::lock::LOCK_FILE;
use super::{
    Lock, PATIENCE, SigningKey, children, create_private_folder, is_real_folder, read_checksummed,
    remove, write_checksummed,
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
    let lock = Lock::acquire(&lock_file, PATIENCE, || create_private_folder(root))?;
    let claimed = owning_key().map(Ok).unwrap_or_else(|| {
        // Plugins from git are checked against their pins whenever they are read. Packages are not.
        for child in children(root).filter(|it| !it.ends_with(LOCK_FILE) && !it.ends_with("git")) {
            remove(&child)?;
        }
        let key = chosen_key.map_or_else(|| SigningKey::create(root), Ok)?;
        write_checksummed(&root.join(OWNER_FILE), &signature(&key)).map(|()| key)
    });
    lock.remove().ok();
    claimed
}

/// Makes sure that only this user can write to `root`. A folder that others could write to is emptied.
fn make_private(root: &Path) -> io::Result<()> {
    if fs::symlink_metadata(root).is_ok() {
        let access = access_to(root)?;
        if !access.is_own {
            return Err(io::Error::other("it belongs to another user"));
        } else if is_real_folder(root) && !access.others_can_write {
            close_to_readers(root);
            return Ok(());
        }
        remove(root)?;
    }
    create_closed_folder(root)?;
    // A disk such as FAT has no permissions, and another user may have made the folder first.
    match access_to(root)? {
        Access { is_own: true, others_can_write: false } => Ok(()),
        _ => Err(io::Error::other("other users cannot be kept from writing there")),
    }
}

#[cfg(unix)]
fn access_to(folder: &Path) -> io::Result<Access> {
    use std::os::unix::fs::MetadataExt;

    let metadata = fs::symlink_metadata(folder)?;
    let is_own = metadata.uid() == rustix::process::geteuid().as_raw();
    Ok(Access { is_own, others_can_write: metadata.mode() & 0o022 != 0 })
}

#[cfg(windows)]
fn access_to(folder: &Path) -> io::Result<Access> {
    // Asking about a link would describe its target. The link itself is only ever removed.
    if folder.is_symlink() {
        return Ok(Access { is_own: true, others_can_write: true });
    }
    super::windows::access_to(folder)
}

#[cfg(unix)]
fn create_closed_folder(folder: &Path) -> io::Result<()> {
    create_private_folder(folder)
}

#[cfg(windows)]
fn create_closed_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    match super::windows::create_closed_folder(folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created,
    }
}

/// A read-only cache that cannot be closed is still safe to use.
#[cfg(unix)]
fn close_to_readers(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;

    if fs::metadata(folder).is_ok_and(|metadata| metadata.permissions().mode() & 0o077 != 0) {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700)).ok();
    }
}

/// On Windows, readers are there only because the user has let them in.
#[cfg(windows)]
fn close_to_readers(_: &Path) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    fn create_open_folder(folder: &Path) {
        fs::create_dir(folder).unwrap();
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
    }

    #[cfg(windows)]
    fn create_open_folder(folder: &Path) {
        fs::create_dir(folder).unwrap();
        crate::storage::windows::open_to_everyone(folder).unwrap();
    }

    #[test]
    fn a_folder_that_everyone_could_write_to_is_emptied_once() {
        let parent = tempfile::tempdir().unwrap();
        let root = parent.path().join("cache");
        create_open_folder(&root);
        for is_kept in [false, true] {
            fs::write(root.join("native"), "").unwrap();
            make_private(&root).unwrap();
            assert_eq!(root.join("native").exists(), is_kept);
        }
    }
}
