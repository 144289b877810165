//! Writes a list of files as a zip or a gzipped tar. The same files always give the same bytes.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

/// Every file's time, in seconds since 1970. Some tools take zero for a missing time.
const FILE_TIME: u64 = 1_000_000_000;

#[derive(Clone)]
pub struct Entry {
    /// With `/` on every system.
    pub path: String,
    pub bytes: Vec<u8>,
    mode: u32,
}

impl Entry {
    pub fn file(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), mode: 0o644 }
    }

    pub fn program(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { mode: 0o755, ..Self::file(path, bytes) }
    }

    /// The same file inside `folder`.
    pub fn within(&self, folder: &str) -> Self {
        Self { path: format!("{folder}/{}", self.path), ..self.clone() }
    }
}

pub fn zip(file: &Path, entries: &[Entry]) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(file)?);
    for entry in entries {
        let options = SimpleFileOptions::default().system(zip::System::Unix);
        zip.start_file(&entry.path, options.unix_permissions(entry.mode))?;
        zip.write_all(&entry.bytes)?;
    }
    zip.finish()?;
    Ok(())
}

pub fn tar_gz(file: &Path, entries: &[Entry]) -> Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(File::create(file)?, Compression::default()));
    for entry in entries {
        let mut header = tar::Header::new_ustar();
        header.set_size(entry.bytes.len() as u64);
        header.set_mode(entry.mode);
        header.set_mtime(FILE_TIME);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, &entry.path, &entry.bytes[..])?;
    }
    tar.into_inner()?.finish()?;
    Ok(())
}
