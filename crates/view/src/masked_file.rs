//! An open file of the view. Every way to its bytes masks the credentials in them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use encoding_rs::{Encoding, UTF_8};
use proagent_base::storage::{self, MIB};
use proagent_base::text::{self, Decoded};

use super::file_meta::FileMeta;
use super::secrets::{Origin, mask, mask_private_keys};

/// The most that the host decodes of one file.
pub const MAX_TEXT_BYTES: u64 = 16 * MIB;

/// A regular file, at its start.
pub struct OpenFile {
    file: File,
    /// As it is now, which may not be as it was listed. The size is that on the disk.
    pub meta: FileMeta,
    /// Its path in the mount, which says what kind of file it is.
    path: String,
    is_masked: bool,
}

impl OpenFile {
    pub(super) fn new(file: File, meta: FileMeta, path: &str) -> Self {
        Self { file, meta, path: path.into(), is_masked: true }
    }

    /// For what never leaves the host, and for a plugin's published code, which a mask could break.
    pub fn unmasked(self) -> Self {
        Self { is_masked: false, ..self }
    }

    /// The whole file. It fails if that takes over `max_bytes` on the disk.
    pub fn read(self, max_bytes: u64) -> io::Result<Vec<u8>> {
        let bytes = storage::read_bounded(&self.file, self.meta.size, max_bytes)?;
        Ok(self.mask(&bytes).unwrap_or(bytes))
    }

    /// The same, with a hash of what is returned and of how it was masked. `known` is that hash from an
    /// earlier read of this path. Bytes that still have it need no masking, which is most of the work.
    pub fn read_again(
        self,
        max_bytes: u64,
        known: Option<[u8; 8]>,
    ) -> io::Result<(Vec<u8>, [u8; 8])> {
        let seed = u64::from(self.meta.shows_credentials) | u64::from(self.is_masked) << 1;
        let hash = |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, seed).to_le_bytes();
        let bytes = storage::read_bounded(&self.file, self.meta.size, max_bytes)?;
        let as_read = hash(&bytes);
        let masked = if known == Some(as_read) { None } else { self.mask(&bytes) };
        let content = masked.as_deref().map_or(as_read, hash);
        Ok((masked.unwrap_or(bytes), content))
    }

    /// Whether it is binary data, as far as its start shows.
    pub fn is_binary(&self) -> io::Result<bool> {
        // Zeros at the end of a sample say nothing, so a little more is read than is judged.
        let mut start = Vec::new();
        (&self.file).take(2 * text::SAMPLE_BYTES as u64).read_to_end(&mut start)?;
        (&self.file).rewind()?;
        Ok(text::is_binary(&start))
    }

    /// Whether anything in it is masked.
    pub fn has_credentials(&self) -> io::Result<bool> {
        // Gigabytes of a model's weights would be read on every open, and hold no text.
        if !self.is_masked || self.meta.size > MAX_TEXT_BYTES && self.is_binary()? {
            return Ok(false);
        }
        let mut found = false;
        self.each_piece(|piece| {
            found = found || self.mask(piece).is_some();
            Ok(())
        })?;
        Ok(found)
    }

    /// A file for a plugin to read as it likes, and its size. That is this one, unless something
    /// in it is masked, and then a copy without a name.
    pub fn into_file(self) -> io::Result<(File, u64)> {
        if !self.has_credentials()? {
            return Ok((self.file, self.meta.size));
        }
        let mut copy = tempfile::tempfile()?;
        self.each_piece(|piece| copy.write_all(self.mask(piece).as_deref().unwrap_or(piece)))?;
        let size = copy.stream_position()?;
        copy.rewind()?;
        Ok((copy, size))
    }

    /// Visits the file in pieces that end where a line does. Any file that the host decodes is one piece.
    fn each_piece(&self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        let mut piece = Vec::with_capacity(self.meta.size.min(MAX_TEXT_BYTES) as usize + 1);
        loop {
            let is_last = (&mut reader).take(MAX_TEXT_BYTES).read_to_end(&mut piece)?
                < MAX_TEXT_BYTES as usize;
            if is_last {
                return visit(&piece).and_then(|()| (&self.file).rewind());
            }
            (&mut reader).take(MAX_TEXT_BYTES).read_until(b'\n', &mut piece)?;
            visit(&piece)?;
            piece.clear();
        }
    }

    /// None if nothing is masked.
    fn mask(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mask_text = |text: &[u8]| {
            if self.meta.shows_credentials {
                mask_private_keys(text)
            } else {
                mask(text, Origin::File(&self.path))
            }
        };
        if !self.is_masked {
            None
        } else if text::is_binary(bytes) {
            // Without its zeros, wide text that has no byte order mark reads like any other.
            mask_text(&Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != 0)))
        } else if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
            mask_text(Decoded::new(bytes).text.as_bytes())
        } else {
            mask_text(bytes)
        }
    }
}
