//! A framework's handle on the project: its folders and the host's services.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::http::{self, Request, Response};
use crate::services::{Host, Services};
use crate::{
    Citation, Definition, Landmark, Lineage, Outline, Purpose, Query, Quote, Result, Usage,
};

/// The most paths that the host takes in one call to `purposes`.
const PURPOSES_PER_CALL: usize = 10_000;

/// A reply holds only so many outlines, so more paths than this would be sent in vain.
const OUTLINES_PER_CALL: usize = 256;

/// The project that a framework is asked about. Secrets and ignored files do not exist here.
pub struct Project {
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) cache: PathBuf,
    pub(crate) services: Host,
}

impl Project {
    /// The read-only folders to use with `std::fs`: the project, then any outside folders.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// A folder that is kept between runs. It is writable only during `discover`.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// The path to cite for a file that was found below one of the [`roots`](Self::roots).
    pub fn cite(&self, file: &Path) -> String {
        let path = file.strip_prefix(&self.roots[0]).unwrap_or(file);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Every file within `scopes`, in path order. Far quicker than walking with `std::fs`.
    pub fn files(&self, scopes: &[String]) -> Result<Vec<File>> {
        self.services.files(scopes)
    }

    /// The visible files that a task names by their paths, or by the end of a path that only one
    /// file has. A longer path, as in a traceback, names the file that it ends with. Only the
    /// task's first 100 paths count.
    pub fn files_named(&self, query: &Query) -> Result<Vec<String>> {
        const MAX_PATHS: usize = 100;
        let mut typed = query.paths();
        typed.push(query.task.trim().into());
        let files = self.files(&[])?;
        let ends_with = |path: &str, end: &str| {
            path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let mut named = Vec::new();
        for typed in typed.iter().take(MAX_PATHS) {
            let paths = || files.iter().map(|file| &file.path);
            let whole = paths().filter(|path| ends_with(typed, path)).max_by_key(|path| path.len());
            let mut longer = paths().filter(|path| ends_with(path, typed));
            let found = whole.or_else(|| longer.next().filter(|_| longer.next().is_none()));
            named.extend(found.filter(|path| !named.contains(*path)).cloned());
        }
        Ok(named)
    }

    /// A file's text, from UTF-8 or from UTF-16 with a byte order mark. Its line ends are LF, its
    /// invalid bytes are replaced, and its credentials are masked.
    pub fn text(&self, path: &str) -> Result<String> {
        self.services.text(path)
    }

    /// The matching passages of the best `files` files, grouped by file, best first.
    pub fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>> {
        self.services.search(text, scopes, files)
    }

    /// The best `limit` short passages, at most 1,000, whichever files they are in. The best comes
    /// first, and each `score` is a share of the evidence, from 0 to 1.
    pub fn passages(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Hit>> {
        self.services.passages(text, scopes, limit)
    }

    /// The `limit` places, at most 10,000, that hold most of `text` word for word, best first. A
    /// message is found even if values were filled into it.
    pub fn quotes(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Quote>> {
        self.services.quotes(text, scopes, limit)
    }

    /// The first 100 places that `text` points to. A traceback's innermost frame comes first.
    pub fn citations(&self, text: &str, scopes: &[String]) -> Result<Vec<Citation>> {
        self.services.citations(text, scopes)
    }

    /// What each of `paths` is for, in the same order.
    pub fn purposes(&self, paths: &[String]) -> Result<Vec<Purpose>> {
        let mut purposes = Vec::with_capacity(paths.len());
        for page in paths.chunks(PURPOSES_PER_CALL) {
            purposes.extend(self.services.purposes(page)?);
        }
        Ok(purposes)
    }

    /// The checked-out commit, or none before the first one. Fails outside git.
    pub fn head(&self) -> Result<Option<String>> {
        self.services.head()
    }

    /// A page of the commits that change something within `scopes`, newest first.
    ///
    /// A page is also limited in bytes, so it may hold fewer than `limit`. Only an empty one ends
    /// the history.
    pub fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>> {
        self.services.log(scopes, skip, limit)
    }

    /// The `limit` commits whose messages and paths best fit `text`, best first.
    pub fn search_commits(
        &self,
        text: &str,
        scopes: &[String],
        limit: u32,
    ) -> Result<Vec<CommitMatch>> {
        self.services.search_commits(text, scopes, limit)
    }

    /// Follows some lines of a file back, across renames, for up to 1,000 changes.
    pub fn trace(&self, path: &str, lines: RangeInclusive<u32>) -> Result<Lineage> {
        self.services.trace(path, lines)
    }

    /// What a file defines and imports. One that cannot be read has only a `problem`.
    pub fn outline(&self, path: &str) -> Result<Outline> {
        Ok(self.outlines(&[path.into()])?.remove(0))
    }

    /// The outline of each of `paths`, in the same order. The host parses them side by side, so
    /// this is quicker than asking for one at a time.
    pub fn outlines(&self, paths: &[String]) -> Result<Vec<Outline>> {
        let mut outlines = Vec::with_capacity(paths.len());
        while outlines.len() < paths.len() {
            let rest = &paths[outlines.len()..];
            let page = self.services.outlines(&rest[..rest.len().min(OUTLINES_PER_CALL)])?;
            if page.is_empty() {
                return Err(format!("the host gave no outline of `{}`", rest[0]).into());
            }
            outlines.extend(page);
        }
        Ok(outlines)
    }

    /// Up to `limit` definitions of `name`, at most 1,000, the likeliest to be meant first. A name
    /// is bare or qualified: `settle`, `Charge.settle` or `Charge::settle`.
    pub fn definitions(
        &self,
        name: &str,
        scopes: &[String],
        limit: u32,
    ) -> Result<Vec<Definition>> {
        self.services.definitions(name, scopes, limit)
    }

    /// Up to `limit` defined names, at most 100, that begin with `name`, hold it, or are spelled
    /// much like it. The nearest comes first.
    pub fn similar_names(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<String>> {
        self.services.similar_names(name, scopes, limit)
    }

    /// Lists the first `limit` references to `name`, at most 100,000, and counts them all. Those in
    /// comments, strings and prose are listed only `with_mentions`.
    pub fn references(
        &self,
        name: &str,
        scopes: &[String],
        limit: u32,
        with_mentions: bool,
    ) -> Result<Usage> {
        self.services.references(name, scopes, limit, with_mentions)
    }

    /// The `limit` definitions within `scopes`, at most 100, that the most files use.
    pub fn landmarks(&self, scopes: &[String], limit: u32) -> Result<Vec<Landmark>> {
        self.services.landmarks(scopes, limit)
    }

    /// Sends a request, and follows up to ten redirects. The host allows only what the user has
    /// granted. A status such as 404 is no error.
    pub fn send(&self, request: Request) -> Result<Response> {
        http::follow_redirects(request, |request| self.services.exchange(request))
    }

    /// This framework's `settings` table in `proagent.toml`, which is empty by default.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        let table: serde_json::Value = serde_json::from_str(&self.services.settings())?;
        T::deserialize(table)
            .map_err(|error| format!("bad settings in proagent.toml: {error}").into())
    }
}

/// A visible file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct File {
    /// The path to read or cite.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// An opaque token that changes when the file does.
    pub stamp: u64,
}

/// A passage that matches a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The path to read or cite.
    pub path: String,
    /// A whole function or section, where that is short enough.
    pub lines: RangeInclusive<u32>,
    /// The line that matches best.
    pub focus: u32,
    /// Higher is better. Comparable only within one result.
    pub score: f64,
    /// How much of the task the file accounts for, from 0 to 1.
    pub coverage: f64,
    /// The task's words that stand in the passage or the path, the most telling first.
    pub terms: Vec<String>,
    /// The name from the task that the passage defines, if any.
    pub defines: Option<String>,
}

/// A git commit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commit {
    /// The full hash.
    pub id: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// The whole message.
    pub message: String,
    /// The visible files that it changed.
    pub paths: Vec<String>,
}

/// A commit that matches a search.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommitMatch {
    /// The commit itself.
    pub commit: Commit,
    /// Higher is better. Comparable only within one result.
    pub score: f64,
    /// How much of the task the commit accounts for, from 0 to 1.
    pub coverage: f64,
    /// The task's words that stand in the message, a path or the id, the most telling first.
    pub terms: Vec<String>,
}
