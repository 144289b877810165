//! Ignore files, stacked as git stacks them: the deepest file decides, and in it the last line.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::{Case, Mode};
use gix::glob::{Pattern, wildmatch};
use proagent_base::text::{Decoded, unix_line_ends};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::files::OWN_FILES;
use crate::paths::folded;

/// The most patterns with wildcards in one stack. Each is tried on every path below it.
const MAX_TRIED_PATTERNS: usize = 10_000;

/// The most `**` in one pattern. Each multiplies the time that matching can take.
const MAX_DOUBLE_STARS: usize = 4;

/// No path is longer, so a longer pattern can only be meant to take time.
const MAX_PATTERN_BYTES: usize = 4096;

/// Up to this many lines, trying them all is quicker than looking a path up.
const FEW_LINES: usize = 64;

/// The ignore files that apply in a folder.
#[derive(Clone, Default)]
pub struct Patterns(Option<Arc<IgnoreFile>>);

/// The patterns of one file, each with its line number.
#[derive(Clone)]
pub struct Lines(Vec<(Pattern, usize)>);

struct IgnoreFile {
    source: PathBuf,
    /// How many leading bytes of a path lead to the folder that the patterns are relative to.
    base: usize,
    lines: Vec<(Pattern, usize)>,
    /// The positions in `lines` of plain names and paths, by their text in lower case.
    plain: FxHashMap<Vec<u8>, usize>,
    /// The positions of all other lines, in order.
    tried: Vec<usize>,
    outer: Patterns,
}

/// The line that ignores a path.
#[derive(Clone)]
pub enum IgnoreLine {
    Read(LineRef),
    /// It stands for a file that cannot be read, and that might ignore anything.
    Unknown(Arc<Path>),
}

#[derive(Clone)]
pub struct LineRef {
    file: Arc<IgnoreFile>,
    position: usize,
}

impl Lines {
    /// Reads one of git's files. Git cannot read the UTF-16 that PowerShell saves, nor lines that end
    /// in a carriage return alone, but the user meant those lines.
    pub fn of_git(bytes: &[u8]) -> io::Result<Self> {
        Ok(Self::of_spellings(&[text_of(bytes)?.into_bytes()]))
    }

    /// Reads one of our own files: with any line ends, with accents composed or not, and with
    /// paths as a shell prints them.
    pub fn of_own(bytes: &[u8], case: Case) -> io::Result<Self> {
        let text = text_of(bytes)?.replace('\r', "\n");
        let as_paths = text.split('\n').map(from_shell_path).collect::<Vec<_>>().join("\n");
        let mut spellings = vec![text.nfc().collect(), text.nfd().collect(), as_paths, text];
        if case == Case::Fold && !spellings[0].is_ascii() {
            spellings.extend(Vec::from_iter(spellings.iter().map(|text| folded(text))));
        }
        Ok(Self::of_spellings(&Vec::from_iter(spellings.into_iter().map(String::into_bytes))))
    }

    /// `spellings` are forms of one text, line for line.
    fn of_spellings(spellings: &[Vec<u8>]) -> Self {
        let parsed = spellings.iter().flat_map(|text| gix::ignore::parse(text, false));
        let mut lines: Vec<_> = parsed.map(|(pattern, line, _)| (pattern, line)).collect();
        // Of two equal patterns only the later one can decide anything.
        lines.sort_by_key(|(_, line)| std::cmp::Reverse(*line));
        let mut seen = FxHashSet::default();
        lines.retain(|(pattern, _)| seen.insert(pattern.clone()));
        lines.reverse();
        Self(lines)
    }

    /// Drops the lines that reveal.
    pub fn without_negations(mut self) -> Self {
        self.0.retain(|(pattern, _)| !pattern.is_negative());
        self
    }

    /// Whether a bare `*` ignores every file at any depth, with no exception but folders and dot files.
    pub fn ignore_every_file(&self) -> bool {
        let is_for_folders = |it: &Pattern| it.mode.contains(Mode::MUST_BE_DIR);
        let mut negations = self.0.iter().map(|(it, _)| it).filter(|it| it.is_negative());
        self.0.iter().any(|(it, _)| it.to_string() == "*")
            && negations.all(|it| is_for_folders(it) || it.text.starts_with(b"."))
    }

    /// The lines other than `*`, `/*` and their like. None if there are no such lines.
    pub fn without_catch_alls(&self) -> Option<Self> {
        let is_catch_all = |pattern: &Pattern| pattern.text.iter().all(|it| b"*/".contains(it));
        let kept: Vec<_> = self.0.iter().filter(|(it, _)| !is_catch_all(it)).cloned().collect();
        (kept.len() < self.0.len()).then_some(Self(kept))
    }
}

impl Patterns {
    /// This stack with one more file on top. It fails if matching could take too long.
    pub fn with(&self, source: &Path, base: usize, Lines(lines): Lines) -> io::Result<Self> {
        if lines.is_empty() {
            return Ok(self.clone());
        }
        let mut plain = FxHashMap::default();
        let mut tried = Vec::new();
        for (position, (pattern, line)) in lines.iter().enumerate() {
            if pattern.first_wildcard_pos.is_none() && lines.len() > FEW_LINES {
                let displaced = plain.insert(pattern.text.to_ascii_lowercase(), position);
                tried.extend(displaced);
            } else if pattern.text.len() > MAX_PATTERN_BYTES
                || pattern.text.find_iter("**/").count() > MAX_DOUBLE_STARS
            {
                return Err(io::Error::other(format!(
                    "line {line} has over {MAX_PATTERN_BYTES} bytes or over {MAX_DOUBLE_STARS} `**/`"
                )));
            } else {
                tried.push(position);
            }
        }
        tried.sort_unstable();
        if self.files().map(|file| file.tried.len()).sum::<usize>() + tried.len()
            > MAX_TRIED_PATTERNS
        {
            let message = format!("over {MAX_TRIED_PATTERNS} patterns with wildcards would apply");
            return Err(io::Error::other(message));
        }
        let source = source.into();
        let outer = self.clone();
        Ok(Self(Some(Arc::new(IgnoreFile { source, base, lines, plain, tried, outer }))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The line that ignores `path`, if one does.
    pub fn ignoring(&self, path: &BStr, is_folder: bool, case: Case) -> Option<IgnoreLine> {
        let (file, position) =
            self.files().find_map(|file| Some((file, file.last_match(path, is_folder, case)?)))?;
        if file.lines[position].0.is_negative() {
            return None;
        }
        Some(IgnoreLine::Read(LineRef { file: file.clone(), position }))
    }

    /// The deepest first.
    fn files(&self) -> impl Iterator<Item = &Arc<IgnoreFile>> {
        std::iter::successors(self.0.as_ref(), |file| file.outer.0.as_ref())
    }
}

impl IgnoreFile {
    fn last_match(&self, path: &BStr, is_folder: bool, case: Case) -> Option<usize> {
        let path = path[self.base..].as_bstr();
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let matches = |position: &usize| {
            let pattern = &self.lines[*position].0;
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            pattern.matches_repo_relative_path(path, name_start, Some(is_folder), case, mode)
        };
        let tried = self.tried.iter().copied().rfind(matches);
        if self.plain.is_empty() {
            return tried;
        }
        let lower = path.to_ascii_lowercase();
        let keys = [&lower[..], &lower[name_start.unwrap_or(0)..]];
        let plain = keys.into_iter().filter_map(|key| self.plain.get(key).copied()).filter(matches);
        plain.chain(tried).max()
    }
}

/// An ignore file's text. A pattern that did not decode would match nothing, and so reveal what it
/// was meant to hide. Only a comment may be damaged.
fn text_of(bytes: &[u8]) -> io::Result<String> {
    let Decoded { text, has_errors } = Decoded::new(bytes);
    let text = unix_line_ends(&text);
    let is_damage = |c: char| c == '\0' || has_errors && c == char::REPLACEMENT_CHARACTER;
    let is_damaged = |line: &str| !line.starts_with('#') && line.contains(is_damage);
    match text.split('\n').position(|line| line.split('\r').any(is_damaged)) {
        Some(index) => Err(io::Error::other(format!("line {} is not UTF-8", index + 1))),
        None => Ok(text.into_owned()),
    }
}

/// Git matches nothing for `./a` or `a\b`, which people paste from a shell meaning to hide them.
fn from_shell_path(line: &str) -> String {
    let mut pieces = line.split('\\');
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for rest in pieces {
        let is_separator =
            rest.chars().next().is_none_or(|c| c.is_alphanumeric() || "._".contains(c));
        line.push(if is_separator { '/' } else { '\\' });
        line.push_str(rest);
    }
    line.strip_prefix("./").map_or(line.clone(), |rest| format!("/{rest}"))
}

impl IgnoreLine {
    /// Whether git obeys this line too.
    pub fn is_from_git(&self) -> bool {
        let Self::Read(LineRef { file, .. }) = self else { return false };
        let name = file.source.file_name().unwrap_or_default();
        !OWN_FILES.iter().any(|own| name.eq_ignore_ascii_case(own))
    }
}

impl fmt::Display for IgnoreLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Read(LineRef { file, position }) => {
                let (pattern, line) = &file.lines[*position];
                write!(f, "`{pattern}` in {}:{line}", file.source.display())
            }
            Self::Unknown(source) => write!(f, "caution, as {} cannot be read", source.display()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack(text: &str) -> io::Result<Patterns> {
        Patterns::default().with(Path::new(".gitignore"), 0, Lines::of_git(text.as_bytes())?)
    }

    fn ignores(patterns: &Patterns, path: &str) -> bool {
        patterns.ignoring(path.into(), false, Case::Sensitive).is_some()
    }

    #[test]
    fn a_long_list_of_plain_paths_is_looked_up_and_keeps_its_order() {
        let paths: String = (0..100_000).map(|number| format!("gen/{number}.c\n")).collect();
        let patterns = stack(&format!("a\n!gen/1.c\n{paths}!gen/2.*\nb/\nA\n!A")).unwrap();
        assert!((3..100_000).all(|number| ignores(&patterns, &format!("gen/{number}.c"))));
        let ignored = ["gen/1.c", "gen/2.c", "x/a", "x/A", "b"].map(|it| ignores(&patterns, it));
        assert_eq!(ignored, [true, false, true, false, false]);
    }

    #[test]
    fn patterns_that_would_take_too_long_are_refused() {
        let many: String = (0..=MAX_TRIED_PATTERNS).map(|number| format!("*{number}*\n")).collect();
        for text in [many, "**/".repeat(40) + "x", "*a".repeat(3000)] {
            assert!(stack(&text).is_err());
        }
        assert!(ignores(&stack("**/a/**/b/**/c/**").unwrap(), "a/b/c/d"));
    }
}
