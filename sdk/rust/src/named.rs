//! Finds the paths that a task names, or that a mistyped one means.

use std::collections::BTreeSet;

use crate::{Project, Query, Result};

/// No path that a user types is longer.
const MAX_PATH_BYTES: usize = 1000;

/// The paths that stand in a task.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NamedPaths {
    /// The visible files that are surely meant. A traceback's innermost frame comes first.
    pub files: Vec<String>,
    /// The task's other words with a `/` or a `.`, in order. The host cites only files that exist, so
    /// a folder, or a file that is yet to be written, is among these.
    pub others: Vec<String>,
}

impl Project {
    /// The visible files that a task names by their paths, or by the end of a path that only one
    /// file has. A longer path, as in a traceback, names the file that it ends with. Only the
    /// first 100 count.
    pub fn files_named(&self, query: &Query) -> Result<Vec<String>> {
        Ok(self.paths_named(query)?.files)
    }

    /// The same files, and what else in the task may be a path.
    pub fn paths_named(&self, query: &Query) -> Result<NamedPaths> {
        let task = query.task.trim();
        // Only a task that is all one path can have spaces in it.
        let is_file =
            || self.files(&[task.into()]).is_ok_and(|it| it.iter().any(|it| it.path == task));
        if (1..=MAX_PATH_BYTES).contains(&task.len()) && is_file() {
            return Ok(NamedPaths { files: vec![task.into()], others: Vec::new() });
        }
        let mut words = query.path_words();
        let is_in_a_folder = |word: &str| {
            let folder = word.rsplit_once('/').map_or("", |(folder, _)| folder);
            !word.starts_with(['/', '.']) && self.roots()[0].join(folder).is_dir()
        };
        let mut files = Vec::new();
        for cited in self.citations(task, &[])? {
            // `lib/index.js` ends like a top-level `index.js`, but is another file if `lib` exists.
            let is_other_file =
                |word: &String| ends_with(word, &cited.path) && is_in_a_folder(word);
            if words.contains(&cited.path)
                || cited.certainty == 1.0 && !words.iter().any(is_other_file)
            {
                files.push(cited.path);
            }
        }
        let mut seen = BTreeSet::new();
        files.retain(|path| seen.insert(path.clone()));
        words.retain(|word| {
            !files.iter().any(|file| ends_with(file, word) || ends_with(word, file))
        });
        Ok(NamedPaths { files, others: words })
    }

    /// The files within `scopes` whose paths are one slip of the fingers away from `typed`, in any case.
    pub fn files_spelled_like(&self, typed: &str, scopes: &[String]) -> Result<Vec<String>> {
        let paths = self.files(scopes)?.into_iter().map(|file| file.path);
        Ok(paths.filter(|path| is_one_slip(typed.as_bytes(), path.as_bytes())).collect())
    }
}

/// Whether the last names of `path` are those of `end`.
fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Whether one letter is missing, extra or wrong, or two neighbours have changed places.
fn is_one_slip(typed: &[u8], path: &[u8]) -> bool {
    let is_same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = typed.iter().zip(path).take_while(is_same).count();
    let typed = &typed[start..];
    let path = &path[start..];
    let end = typed.iter().rev().zip(path.iter().rev()).take_while(is_same).count();
    match (&typed[..typed.len() - end], &path[..path.len() - end]) {
        ([] | [_], [] | [_]) => true,
        ([a, b], [c, d]) => is_same(&(a, d)) && is_same(&(b, c)),
        _ => false,
    }
}
