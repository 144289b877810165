//! A framework's handle on the project: its folders and the host's services.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::host::{Host, Services};
use crate::http::{self, Request, Response};
use crate::{
    Citation, Commit, CommitMatch, Definition, File, Hit, Landmark, Lineage, Outline, Purpose,
    Quote, Result, Task, Usage, Word, text,
};

/// The most paths that the host takes in one call to `purposes`.
const PURPOSES_PER_CALL: usize = 10_000;

/// How much is split in one call to `words`. A word takes far more memory than its text, so this is
/// well under the host's limit.
const WORD_BYTES_PER_CALL: usize = 128 << 10;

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

    /// The words of each of `texts`, in order, as the index splits them. This reads no file, so it
    /// also works under a grant.
    pub fn words(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<Word>>> {
        let mut pieces = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            pieces.extend(text::pieces(text.as_ref(), WORD_BYTES_PER_CALL).map(|it| (at, it)));
        }
        let mut bytes = 0;
        let share_a_call = |(_, piece): &(usize, &str), (_, next): &(usize, &str)| {
            bytes += piece.len();
            let fits = bytes + next.len() <= WORD_BYTES_PER_CALL;
            if !fits {
                bytes = 0;
            }
            fits
        };
        let mut words = vec![Vec::new(); texts.len()];
        for call in pieces.chunk_by(share_a_call) {
            let texts: Vec<String> = call.iter().map(|(_, piece)| (*piece).into()).collect();
            for ((at, _), found) in call.iter().zip(self.services.words(&texts)?) {
                words[*at].extend(found);
            }
        }
        Ok(words)
    }

    /// Whether the search takes `text` for a name, a quotation or a report.
    pub fn classify(&self, text: &str) -> Result<Task> {
        self.services.classify(text)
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

    /// What `A..B`, `A...B` or one commit changed, or else the uncommitted changes. None if `range`
    /// is a single revision that names no commit.
    pub fn diff(&self, range: Option<&str>) -> Result<Option<crate::Diff>> {
        self.services.diff(range)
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

    /// The definitions that hold any of some lines, each given after its file's path. It is several
    /// times quicker than [`Project::outlines`], and may miss what is defined inside a function.
    pub fn definitions_at(&self, lines: &[(String, u32)]) -> Result<Vec<Definition>> {
        self.services.definitions_at(lines)
    }

    /// The files with a line that looks like a definition of `name` in any case, in path order. Only
    /// the index is asked, so this is quick for any name, and may be wrong either way.
    pub fn defining_files(&self, name: &str, scopes: &[String]) -> Result<Vec<String>> {
        self.services.defining_files(name, scopes)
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
