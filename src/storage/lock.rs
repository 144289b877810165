//! Locks between processes. The operating system releases one when its holder dies, so there is
//! never a stale lock to clean up.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

/// Longer than any holder works, so that only a suspended one is given up on.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// Held until dropped. The file's time records when the lock was last taken.
pub struct Lock {
    _file: File,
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
                _ => std::thread::sleep((started.elapsed() / 8).min(Duration::from_millis(50))),
            }
        }
    }

    /// Takes the lock unless it is held.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) if is_removed(&file)? => Ok(None),
            Ok(()) => {
                file.set_modified(SystemTime::now()).ok();
                Ok(Some(Self { _file: file }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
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
    File::options().create(true).truncate(false).write(true).open(path)
}

/// A lock on a file that was removed meanwhile excludes nobody.
#[cfg(unix)]
fn is_removed(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}
