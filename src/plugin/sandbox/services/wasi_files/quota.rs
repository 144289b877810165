//! Every write to `/cache` passes through here.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use proagent_base::storage::{self, MIB};
use wasmtime_wasi::p2::bindings::filesystem::types::ErrorCode;
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError, StreamResult};

use crate::plugin::sandbox::output::WRITE_BYTES;

const MAX_BYTES: u64 = 512 * MIB;
const MAX_ENTRIES: usize = 10_000;

/// A new folder counts as this many entries, so that no nesting is too deep for the host to remove.
pub const FOLDER_COST: usize = 20;

/// Counts what the folder held plus all growth since. Removing a file gives nothing back until
/// the next run, because a removed file that is still open still takes space.
pub struct Quota {
    folder: PathBuf,
    account: Mutex<Account>,
}

#[derive(Default)]
struct Account {
    is_writable: bool,
    /// Bytes and entries, measured at the first write.
    used: Option<(u64, usize)>,
    has_refused: bool,
    has_met_full_disk: bool,
}

impl Quota {
    pub fn new(folder: &Path) -> Arc<Self> {
        Arc::new(Self { folder: folder.into(), account: Mutex::default() })
    }

    pub fn set_writable(&self, is_writable: bool) {
        self.account.lock().is_writable = is_writable;
    }

    pub fn was_written(&self) -> bool {
        self.account.lock().used.is_some()
    }

    /// Takes note of an error that the guest is about to be given.
    pub fn note_error(&self, code: ErrorCode) {
        let mut account = self.account.lock();
        // wasmtime has no code of its own for a user's quota on the disk.
        let is_no_space = matches!(code, ErrorCode::InsufficientSpace | ErrorCode::Io);
        account.has_met_full_disk |= is_no_space && account.is_writable && !account.has_refused;
    }

    pub fn has_met_full_disk(&self) -> bool {
        self.account.lock().has_met_full_disk
    }

    /// What to tell the user, if the guest was refused a write for its size.
    pub fn limit_met(&self) -> Option<String> {
        let limit = format!("{} MiB in {MAX_ENTRIES} entries", MAX_BYTES / MIB);
        self.account
            .lock()
            .has_refused
            .then(|| format!("a write was refused: `/cache` holds at most {limit}"))
    }

    /// Returns false outside `discover`.
    pub fn begin_write(&self) -> bool {
        let mut account = self.account.lock();
        if account.is_writable {
            account.used.get_or_insert_with(|| storage::usage(&self.folder));
        }
        account.is_writable
    }

    pub fn charge(&self, bytes: u64, entries: usize) -> Result<(), ErrorCode> {
        if !self.begin_write() {
            return Err(ErrorCode::ReadOnly);
        }
        let mut account = self.account.lock();
        let used = account.used.unwrap_or_default();
        let used = (used.0.saturating_add(bytes), used.1 + entries);
        if used.0 > MAX_BYTES || used.1 > MAX_ENTRIES {
            account.has_refused = true;
            return Err(ErrorCode::InsufficientSpace);
        }
        account.used = Some(used);
        Ok(())
    }

    /// Charges for making `file` at least `size` bytes long.
    pub fn charge_growth(&self, file: &File, size: u64) -> Result<(), ErrorCode> {
        self.charge(size.saturating_sub(file.metadata()?.len()), 0)
    }
}

/// A stream into a file of `/cache`. It writes at once, so nothing lands after `discover` ends.
pub struct Writer {
    pub quota: Arc<Quota>,
    pub file: Arc<File>,
    /// None to append.
    pub position: Option<u64>,
}

impl Writer {
    pub fn write_all(&mut self, bytes: &[u8]) -> Result<(), ErrorCode> {
        let mut file = &*self.file;
        let start = self.position.map_or_else(|| file.seek(SeekFrom::End(0)), Ok)?;
        let end = start.saturating_add(bytes.len() as u64);
        self.quota.charge_growth(file, end)?;
        file.seek(SeekFrom::Start(start))?;
        file.write_all(bytes)?;
        self.position = self.position.map(|_| end);
        Ok(())
    }
}

impl OutputStream for Writer {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.write_all(&bytes).map_err(|code| {
            self.quota.note_error(code);
            StreamError::LastOperationFailed(code.into())
        })
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(WRITE_BYTES)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Writer {
    async fn ready(&mut self) {}
}
