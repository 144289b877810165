//! Reading and replacing the files that hold a user's own data.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, MIB};
use proagent_base::text::{Decoded, one_line};

const MAX_BYTES: u64 = 16 * MIB;

const STAGED_EXTENSION: &str = "proagent-new";

const BOM: char = '\u{feff}';

#[derive(Default)]
pub struct Saved {
    /// Without a byte order mark, and with LF if every line had CRLF.
    pub text: String,
    pub form: Form,
}

/// How a file was saved, which an edit keeps. The default is that of a new file.
#[derive(Clone, Copy, Default)]
pub struct Form {
    /// Such a file is written back as UTF-8.
    pub is_utf16: bool,
    has_utf8_bom: bool,
    has_crlf: bool,
    /// The line and column of the first bytes that did not decode.
    undecoded: Option<(usize, usize)>,
}

impl Form {
    /// `text` with the file's line ends and its byte order mark.
    pub fn apply(&self, text: &str) -> String {
        let mut text = self.with_line_ends(text);
        if self.has_utf8_bom {
            text.insert(0, BOM);
        }
        text
    }

    pub fn with_line_ends(&self, text: &str) -> String {
        if self.has_crlf { text.replace('\n', "\r\n") } else { text.into() }
    }

    /// Fails if the file has bytes that did not decode, which saving would lose.
    pub fn check_decoded(&self, path: &Path) -> Result<()> {
        let Some((line, column)) = self.undecoded else { return Ok(()) };
        let message = format!(
            "`{}` has bytes that are not UTF-8, at line {line}, column {column}",
            path.display()
        );
        Err(Error::stored_file(message).with_hint("save it as UTF-8; proagent has not changed it"))
    }
}

/// None if there is no such file. All of it must decode.
pub fn read(path: &Path) -> Result<Option<Saved>> {
    let Some(saved) = read_lossy(path)? else { return Ok(None) };
    saved.form.check_decoded(path)?;
    Ok(Some(saved))
}

/// Like [`read`], for a file that is of use with a stray byte in it.
pub fn read_lossy(path: &Path) -> Result<Option<Saved>> {
    let bytes = match storage::read_regular(path, MAX_BYTES) {
        Ok(bytes) => bytes,
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        Err(error) => return Err(Error::io("read", path, &error)),
    };
    let Decoded { text, has_errors } = Decoded::new(&bytes);
    if let Some(nul) = text.find('\0') {
        return Err(damaged(path, place(&text, nul), "it is not text in UTF-8"));
    }
    let replaced = text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_errors);
    let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let lines = text.matches('\n').count();
    let form = Form {
        is_utf16: marked_as.is_some_and(|encoding| encoding != UTF_8),
        has_utf8_bom: marked_as == Some(UTF_8),
        has_crlf: lines > 0 && text.matches("\r\n").count() == lines,
        undecoded: replaced.map(|at| place(&text, at)),
    };
    let text = if form.has_crlf { text.replace("\r\n", "\n") } else { text.into() };
    Ok(Some(Saved { text, form }))
}

/// The line and column of a byte.
pub fn place(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

pub fn damaged(path: &Path, (line, column): (usize, usize), problem: &str) -> Error {
    let problem = one_line(problem, 400);
    Error::stored_file(format!(
        "cannot read `{}`: line {line}, column {column}: {problem}",
        path.display()
    ))
    .with_hint("correct or remove the file; proagent has not changed it")
}

pub fn damaged_json(path: &Path, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
    damaged(path, (error.line(), error.column().max(1)), problem)
}

pub fn unknown_version(path: &Path, version: impl std::fmt::Display) -> Error {
    let version = one_line(&version.to_string(), 40);
    Error::stored_file(format!(
        "`{}` has format version {version}, and this proagent reads version 1",
        path.display()
    ))
    .with_hint("update proagent")
}

/// A file's new contents.
pub struct Replacement {
    pub path: PathBuf,
    pub text: String,
}

/// Writes every file out in full before it replaces the first. The caller holds the lock.
pub fn replace_all(replacements: Vec<Replacement>) -> Result<()> {
    let attempt = |step: &dyn Fn(&Replacement) -> io::Result<()>| {
        replacements
            .iter()
            .try_for_each(|it| step(it).map_err(|error| Error::io("write", &it.path, &error)))
    };
    let replaced = attempt(&Replacement::stage)
        .and_then(|()| attempt(&|it| storage::rename(&it.staged(), &it.path)));
    if replaced.is_err() {
        for replacement in &replacements {
            fs::remove_file(replacement.staged()).ok();
        }
    }
    replaced
}

/// Whether a file holds new contents that have not replaced the old ones yet.
pub fn is_staged(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == STAGED_EXTENSION)
}

impl Replacement {
    /// The name is fixed, so the next write clears what a killed process left.
    fn staged(&self) -> PathBuf {
        self.path.with_added_extension(STAGED_EXTENSION)
    }

    fn stage(&self) -> io::Result<()> {
        storage::remove(&self.staged())?;
        let mut file = File::create_new(self.staged())?;
        if let Ok(old) = fs::metadata(&self.path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(self.text.as_bytes())?;
        file.sync_all()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_back_as_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        for (on_disk, text) in [
            ("a\nb\n", "a\nb\n"),
            ("a\r\nb\r\n", "a\nb\n"),
            ("\u{feff}a\r\nb", "a\nb"),
            ("a\r\nb\n", "a\r\nb\n"),
        ] {
            fs::write(&path, on_disk).unwrap();
            let saved = read(&path).unwrap().unwrap();
            assert_eq!(saved.text, text);
            assert_eq!(saved.form.apply(text), on_disk);
        }
    }
}
