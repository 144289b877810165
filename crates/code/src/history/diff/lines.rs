//! Compares the two sides of one file, and numbers what changed as the working tree does.

use std::ops::Range;

use anyhow::Error;
use imara_diff::Hunk;
use proagent_base::text::decode;
use proagent_view::secrets;

use super::{Comparison, Cut, FileDiff, Pair, Side, Status};
use crate::history::gaps;
use crate::history::tracked::{earlier, hunks};
use crate::history::versions::TooLarge;

/// A file's diff before any definition is named, with what naming them takes.
pub struct Compared<'a> {
    pub file: FileDiff,
    pub pair: &'a Pair,
    /// For each of the file's cuts.
    pub cut_lines: Vec<CutLines>,
}

/// The lines that a cut stands for, counted from 0.
pub enum CutLines {
    /// Of the side before: the change removed them.
    Removed(Range<u32>),
    /// Of the side after: the change wrote them, and they have been replaced since.
    Replaced(Range<u32>),
}

impl Comparison<'_> {
    /// None if the file has not changed after all, or turns out to be a secret.
    pub(super) fn compare_lines<'a>(&self, pair: &'a Pair) -> Option<Compared<'a>> {
        let mut compared = Compared::new(pair);
        if let Err(absent) = self.view.check_readable(pair.path())
            && absent.forbids_naming()
        {
            return None;
        } else if self.clock.is_up() {
            return Some(compared.with_problem("was not compared, as time ran out"));
        }
        let read = |side: &Option<Side>| side.as_ref().map_or(Ok(Vec::new()), |it| self.bytes(it));
        let (before, after) = match (read(&pair.before), read(&pair.after)) {
            (Ok(before), Ok(after)) => (before, after),
            (Err(error), _) | (_, Err(error)) => {
                return Some(compared.with_problem(&self.explain(&error)));
            }
        };
        let is_modified = compared.file.status == Status::Modified;
        let is_secret = |side: &Option<Side>, bytes: &[u8]| {
            side.as_ref().is_some_and(|it| it.blob.is_some() && secrets::is_secret(&it.path, bytes))
        };
        if is_modified && before == after
            || is_secret(&pair.before, &before)
            || is_secret(&pair.after, &after)
        {
            return None;
        }
        let (Some(before), Some(after)) = (decode(before), decode(after)) else {
            compared.file.removed = Some(Vec::new());
            return Some(compared.with_problem("is not text"));
        };
        // Decoding makes all line ends alike, so a checkout with CRLF is no change.
        if is_modified && before == after {
            return None;
        }
        let changes = hunks(&before, &after);
        if changes.iter().all(|hunk| hunk.before.is_empty()) {
            compared.file.removed = Some(Vec::new());
        }
        let Some(side) = &pair.after else { return Some(compared) };
        let mut since = Vec::new();
        if side.blob.is_some() {
            let today = self.path_today(side).map(|path| Side { path, blob: None });
            let Some((text, today)) = today.and_then(|it| Some((self.text(&it)?, it))) else {
                return Some(compared.with_problem("is no longer in the working tree"));
            };
            if today.path != side.path {
                compared.file.earlier_path.get_or_insert_with(|| side.path.clone());
                compared.file.path = today.path;
            }
            since = hunks(&text, &after);
        }
        compared.number(&changes, &since);
        Some(compared)
    }

    fn explain(&self, error: &Error) -> String {
        if error.is::<TooLarge>() {
            "is too large to compare".into()
        } else if let Some(error) = error.downcast_ref::<std::io::Error>() {
            format!("cannot be read: {error}")
        } else if gaps::is_partial(self.repository) {
            format!("was not compared: {}; {}", gaps::NO_OLD_FILES, gaps::GET_OLD_FILES)
        } else {
            "was not compared, as the repository is damaged; `git fsck` says where".into()
        }
    }
}

impl<'a> Compared<'a> {
    fn new(pair: &'a Pair) -> Self {
        let (status, earlier_path) = match (&pair.before, &pair.after) {
            (None, _) => (Status::Added, None),
            (_, None) => (Status::Removed, None),
            (Some(before), Some(after)) if before.path == after.path => (Status::Modified, None),
            (Some(before), _) => (Status::Renamed, Some(before.path.clone())),
        };
        let file = FileDiff {
            path: pair.path().into(),
            status,
            earlier_path,
            written: Vec::new(),
            cuts: Vec::new(),
            removed: None,
            problem: None,
        };
        Self { file, pair, cut_lines: Vec::new() }
    }

    fn with_problem(mut self, problem: &str) -> Self {
        self.file.problem = Some(problem.into());
        self
    }

    /// Records the `changes`. `since` leads from the working tree back to the side after them.
    fn number(&mut self, changes: &[Hunk], since: &[Hunk]) {
        let mut is_outdated = false;
        for change in changes {
            if change.after.is_empty() {
                let above = change.after.start.checked_sub(1).map(|line| earlier(since, line));
                let after = above.map_or(0, |it| it.map_or_else(|it| it.before.end, |it| it + 1));
                self.cut(after, CutLines::Removed(change.before.clone()));
            }
            let mut line = change.after.start;
            while line < change.after.end {
                match earlier(since, line) {
                    Ok(today) => {
                        self.write(today + 1);
                        line += 1;
                    }
                    Err(replacing) => {
                        let end = replacing.after.end.min(change.after.end);
                        self.cut(replacing.before.start, CutLines::Replaced(line..end));
                        is_outdated = true;
                        line = end;
                    }
                }
            }
        }
        if is_outdated {
            self.file.problem = Some("has lines that were changed again since".into());
        }
    }

    fn write(&mut self, line: u32) {
        match self.file.written.last_mut() {
            Some([_, last]) if *last + 1 == line => *last = line,
            _ => self.file.written.push([line, line]),
        }
    }

    fn cut(&mut self, after: u32, lines: CutLines) {
        self.file.cuts.push(Cut { after, holder: None });
        self.cut_lines.push(lines);
    }
}
