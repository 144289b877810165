//! Ignore files, stacked as git stacks them: the deepest file first, and in it the last line.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};
use unicode_normalization::UnicodeNormalization;

use crate::storage::{self, MIB};
use crate::text::decode;

const MAX_FILE_BYTES: u64 = 8 * MIB;

/// The ignore files that apply in a folder.
#[derive(Clone, Default)]
pub struct Patterns(Option<Arc<IgnoreFile>>);

struct IgnoreFile {
    source: PathBuf,
    /// How many leading bytes of a path lead to the folder that the patterns are relative to.
    base: usize,
    lines: Vec<(Pattern, usize)>,
    outer: Patterns,
}

/// The line that ignores a path.
#[derive(Clone)]
pub struct Match {
    file: Arc<IgnoreFile>,
    index: usize,
}

impl Patterns {
    /// Puts one of git's files on top, if there is one at `source`.
    pub fn push(&mut self, source: &Path, base: usize) -> io::Result<()> {
        if source.is_file() {
            // Git cannot read the UTF-16 that PowerShell saves, but the user meant those lines.
            let bytes = read(source)?;
            self.push_forms(
                source,
                base,
                &[decode(bytes.clone()).map_or(bytes, String::into_bytes)],
            );
        }
        Ok(())
    }

    /// Puts one of our own files on top, with any line ends and with accents composed or not. A
    /// link that leads nowhere is an error, because its rules were meant to apply.
    pub fn push_leniently(&mut self, source: &Path, base: usize) -> io::Result<()> {
        if source.is_file() || !source.exists() {
            let text = decode(read(source)?)
                .ok_or_else(|| unreadable(source, &io::Error::other("it is not text")))?;
            let text = text.replace('\r', "\n");
            let as_paths = text.split('\n').map(from_path).collect::<Vec<_>>().join("\n");
            let mut forms = vec![text.nfc().collect(), text.nfd().collect(), as_paths, text];
            forms.dedup();
            self.push_forms(
                source,
                base,
                &forms.into_iter().map(String::into_bytes).collect::<Vec<_>>(),
            );
        }
        Ok(())
    }

    /// `forms` are spellings of one text, line for line.
    fn push_forms(&mut self, source: &Path, base: usize, forms: &[Vec<u8>]) {
        let parsed = forms.iter().flat_map(|form| gix::ignore::parse(form, false));
        let mut lines: Vec<_> = parsed.map(|(pattern, line, _)| (pattern, line)).collect();
        lines.sort_by_key(|(_, line)| *line);
        if !lines.is_empty() {
            let outer = std::mem::take(self);
            self.0 = Some(Arc::new(IgnoreFile { source: source.into(), base, lines, outer }));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn ignoring(&self, path: &BStr, is_folder: bool, case: Case) -> Option<Match> {
        let mut files = std::iter::successors(self.0.as_ref(), |file| file.outer.0.as_ref());
        let (file, index) = files.find_map(|file| {
            let path = path[file.base..].as_bstr();
            let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            let index = file.lines.iter().rposition(|(pattern, _)| {
                pattern.matches_repo_relative_path(path, name_start, Some(is_folder), case, mode)
            });
            Some((file, index?))
        })?;
        (!file.lines[index].0.is_negative()).then(|| Match { file: file.clone(), index })
    }
}

/// Git matches nothing for `./a` or `a\b`, which people paste from a shell meaning to hide them.
fn from_path(line: &str) -> String {
    let is_separator =
        |rest: &str| rest.chars().next().is_none_or(|c| c.is_alphanumeric() || "._".contains(c));
    let mut pieces = line.split('\\');
    let mut line = pieces.next().unwrap_or_default().to_owned();
    pieces.for_each(|rest| line.extend([if is_separator(rest) { "/" } else { "\\" }, rest]));
    line.strip_prefix("./").map_or(line.clone(), |rest| format!("/{rest}"))
}

fn read(source: &Path) -> io::Result<Vec<u8>> {
    storage::read_regular(source, MAX_FILE_BYTES).map_err(|error| unreadable(source, &error))
}

/// Never "not found", which would pass for a folder that has vanished.
fn unreadable(source: &Path, error: &io::Error) -> io::Error {
    let name = source.file_name().unwrap_or_default().display();
    io::Error::other(format!("cannot read the `{name}` that applies to it: {error}"))
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (pattern, line) = &self.file.lines[self.index];
        write!(f, "`{pattern}` in {}:{line}", self.file.source.display())
    }
}
