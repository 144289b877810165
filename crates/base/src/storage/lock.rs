//! Locks between processes. The operating system releases one when its holder dies, so there is
//! never a stale lock to clean up. A holder that is suspended, as by Ctrl-Z, does keep its lock. So
//! each holder keeps setting the file's time, and nobody waits for one that has stopped doing so.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use super::files::retry_while_in_use;

/// The file whose lock covers its folder in the cache.
pub(super) const LOCK_FILE: &str = "lock";

/// Longer than any holder works.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// How often a holder sets the file's time.
const PULSE: Duration = Duration::from_millis(250);

/// A holder that has not done so for this long is suspended. Some disks count time in steps of 2 s.
const SILENCE: Duration = Duration::from_secs(4);

/// The longest pause between two tries, which is reached after two seconds. Each try opens the file
/// anew, and Wine keeps a descriptor for each until the holder lets go, so more tries can use them up.
const MAX_PAUSE: Duration = Duration::from_millis(250);

/// Held until dropped. The file's time records when the lock was last held.
pub struct Lock {
    file: Arc<File>,
    path: PathBuf,
    /// Dropping it ends the thread that sets the file's time.
    _pulse: Sender<()>,
}

/// What a process that waits has seen of the holder.
struct Holder {
    last_pulse: Option<SystemTime>,
    unchanged_since: Instant,
}

impl Lock {
    /// Waits for the lock. `prepare` makes the file's folder, which an earlier holder may remove.
    pub fn acquire(
        path: &Path,
        patience: Duration,
        prepare: impl Fn() -> io::Result<()>,
    ) -> io::Result<Self> {
        let started = Instant::now();
        let mut holder = Holder { last_pulse: None, unchanged_since: started };
        loop {
            prepare()?;
            match Self::try_acquire(path) {
                Ok(Some(lock)) => return Ok(lock),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ if started.elapsed() > patience => {
                    let message = format!("another process holds `{}`", path.display());
                    return Err(io::Error::new(io::ErrorKind::TimedOut, message));
                }
                _ if holder.is_suspended(path) => {
                    let message = format!(
                        "a suspended process holds `{}`; resume it or end it",
                        path.display()
                    );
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
            Ok(()) => Ok(Some(Self::hold(file, path))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn hold(file: File, path: &Path) -> Self {
        file.set_modified(SystemTime::now()).ok();
        let file = Arc::new(file);
        let held = Arc::downgrade(&file);
        let (_pulse, released) = mpsc::channel();
        let pulse = move || {
            while released.recv_timeout(PULSE) == Err(RecvTimeoutError::Timeout) {
                held.upgrade().map(|file| file.set_modified(SystemTime::now()));
            }
        };
        // Without the thread, others only give up waiting sooner.
        std::thread::Builder::new().spawn(pulse).ok();
        Self { file, path: path.into(), _pulse }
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

impl Drop for Lock {
    /// The file may stay open for a moment more, while its time is being set.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

impl Holder {
    fn is_suspended(&mut self, path: &Path) -> bool {
        let pulse = path.metadata().and_then(|metadata| metadata.modified()).ok();
        if pulse != self.last_pulse {
            *self = Self { last_pulse: pulse, unchanged_since: Instant::now() };
        }
        let watched = self.unchanged_since.elapsed();
        // An old time spares each later query the whole wait. It counts only once a pulse or two
        // have been missed, since the disk's clock may not be ours.
        let age = pulse.and_then(|time| time.elapsed().ok()).unwrap_or_default();
        watched > SILENCE || watched > 3 * PULSE && age > SILENCE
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
        let path = folder.path().join("lock");
        let is_held = AtomicBool::new(false);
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

    #[test]
    fn a_holder_that_has_no_pulse_is_not_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let suspended = open(&path).unwrap();
        suspended.lock().and_then(|()| suspended.set_modified(SystemTime::UNIX_EPOCH)).unwrap();
        let error = Lock::acquire(&path, PATIENCE, || Ok(())).err().unwrap();
        assert!(error.to_string().starts_with("a suspended process holds"), "{error}");
    }

    #[test]
    fn a_holder_keeps_setting_the_files_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let _held = Lock::try_acquire(&path).unwrap().unwrap();
        open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let has_pulse = |_| {
            std::thread::sleep(PULSE);
            path.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
        };
        assert!((0..1000).any(has_pulse));
    }
}
