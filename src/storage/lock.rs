//! Locks between processes. The operating system releases one when its holder dies, so there is
//! never a stale lock to clean up.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::files::retry_while_in_use;

/// Longer than any holder works, so that only a suspended one is given up on.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// The longest pause between two tries, which is reached after two seconds. Each try opens the file
/// anew, and Wine keeps a descriptor for each until the holder lets go, so more tries can use them up.
const MAX_PAUSE: Duration = Duration::from_millis(250);

/// Held until dropped. The file's time records when the lock was last taken.
pub struct Lock {
    _file: File,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock. `prepare` makes the file's folder, which an earlier holder may remove.
    pub fn acquire(
        path: &Path,
        patience: Duration,
        prepare: impl Fn() -> io::Result<()>,
    ) -> io::Result<Self> {
        let started = Instant::now();
        loop {
            prepare()?;
            match Self::try_acquire(path) {
                Ok(Some(lock)) => return Ok(lock),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ if started.elapsed() > patience => {
                    let message = format!("another process holds `{}`", path.display());
                    return Err(io::Error::new(io::ErrorKind::TimedOut, message));
                }
                _ => std::thread::sleep((started.elapsed() / 8).min(MAX_PAUSE)),
            }
        }
    }

    /// Takes the lock unless it is held.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) if is_removed(&file, path)? => Ok(None),
            Ok(()) => {
                file.set_modified(SystemTime::now()).ok();
                Ok(Some(Self { _file: file, path: path.into() }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Removes the file and then lets go. Windows may keep the name, and so the folder around it,
    /// until the file is closed.
    pub fn remove(self) -> io::Result<()> {
        super::remove(&self.path)
    }

    /// Sets the file's time, as taking the lock would.
    pub fn touch(path: &Path) {
        open(path).and_then(|file| file.set_modified(SystemTime::now())).ok();
    }
}

fn open(path: &Path) -> io::Result<File> {
    // Opening a link that came with a clone would create a file wherever it points.
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        super::remove(path)?;
    }
    retry_while_in_use(|| File::options().create(true).truncate(false).write(true).open(path))
}

/// A lock on a file that was removed meanwhile excludes nobody.
#[cfg(unix)]
fn is_removed(file: &File, _: &Path) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(windows)]
fn is_removed(file: &File, path: &Path) -> io::Result<bool> {
    let held = same_file::Handle::from_file(file.try_clone()?)?;
    Ok(!same_file::Handle::from_path(path).is_ok_and(|named| named == held))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn a_lock_has_one_holder_although_each_removes_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, is_held) = (folder.path().join("lock"), AtomicBool::new(false));
        let take_turns = || {
            for _ in 0..100 {
                let lock = Lock::acquire(&path, PATIENCE, || Ok(())).unwrap();
                assert!(!is_held.swap(true, Ordering::SeqCst));
                std::thread::yield_now();
                is_held.store(false, Ordering::SeqCst);
                lock.remove().unwrap();
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(take_turns);
            }
        });
        assert!(!path.exists());
    }
}
