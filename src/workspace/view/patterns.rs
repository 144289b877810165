//! Ignore files, stacked as git stacks them: the deepest file first, and in it the last line.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};

use crate::storage::{self, MIB};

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
    /// Puts the file at `source` on top, if there is one.
    pub fn push(&mut self, source: &Path, base: usize) -> io::Result<()> {
        if !source.is_file() {
            return Ok(());
        }
        let bytes = storage::read_regular(source, MAX_FILE_BYTES).map_err(|error| {
            let name = source.file_name().unwrap_or_default().display();
            io::Error::new(error.kind(), format!("cannot read its {name}: {error}"))
        })?;
        // Git cannot read the UTF-16 that PowerShell saves, but the user meant those lines.
        let bytes = crate::text::decode(bytes.clone()).map_or(bytes, String::into_bytes);
        let lines = gix::ignore::parse(&bytes, false).map(|(pattern, line, _)| (pattern, line));
        let outer = std::mem::take(self);
        let file = IgnoreFile { source: source.into(), base, lines: lines.collect(), outer };
        self.0 = Some(Arc::new(file));
        Ok(())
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

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (pattern, line) = &self.file.lines[self.index];
        write!(f, "`{pattern}` in {}:{line}", self.file.source.display())
    }
}
