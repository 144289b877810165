//! Runs a framework natively, so that `cargo test` can check its logic.
//!
//! Files come from a real folder, with nothing hidden or masked. Search hits, commits, outlines and
//! the lineage are whatever the test supplies. The other services are worked out from those and
//! the files, by far simpler rules than the host's.

mod samples;
mod search;
mod syntax;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs};

use crate::http::{Request, Response};
use crate::query::in_scopes;
use crate::services::Services;
use crate::text::{decode, with_lf_line_ends};
use crate::{
    Citation, Commit, CommitMatch, Definition, File, Framework, Hit, Landmark, Lineage, Outline,
    Project, Purpose, Query, Quote, Result, Retrieval, Usage,
};
pub use samples::{change, definition, hit, import, outline};

/// The largest file that has a text, as in the host.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// A page of the log ends once its messages reach this size, so that tests meet short pages too.
const PAGE_BYTES: usize = 1 << 20;

/// A reply holds this many outlines, for the same reason.
const PAGE_OUTLINES: usize = 100;

/// A stand-in for the host.
#[derive(Clone, Debug)]
pub struct TestHost {
    root: PathBuf,
    settings: String,
    hits: Vec<Hit>,
    commits: Vec<Commit>,
    outlines: Vec<Outline>,
    lineage: Lineage,
    server: Option<Server>,
}

/// What answers requests in a test. The bounds keep a `TestHost` as free to move as it is without one.
#[derive(Clone)]
struct Server(Arc<Responder>);

type Responder = dyn Fn(&Request) -> Result<Response> + Send + Sync + RefUnwindSafe;

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Server")
    }
}

impl TestHost {
    /// A host whose project is the folder `root`. Its cache is `.proagent/cache` in that folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            settings: "{}".into(),
            hits: Vec::new(),
            commits: Vec::new(),
            outlines: Vec::new(),
            lineage: Lineage::default(),
            server: None,
        }
    }

    /// Sets the settings, as a JSON object.
    pub fn with_settings(mut self, json: &str) -> Self {
        self.settings = json.into();
        self
    }

    /// Sets what every search finds.
    pub fn with_hits(mut self, hits: impl IntoIterator<Item = Hit>) -> Self {
        self.hits = hits.into_iter().collect();
        self
    }

    /// Sets the history, newest first. A search finds each commit whose message has any of its words.
    pub fn with_commits(mut self, commits: impl IntoIterator<Item = Commit>) -> Self {
        self.commits = commits.into_iter().collect();
        self
    }

    /// Sets the outlines of some files. Any other file has no language, and a `problem`.
    pub fn with_outlines(mut self, outlines: impl IntoIterator<Item = Outline>) -> Self {
        self.outlines = outlines.into_iter().collect();
        self
    }

    /// Sets what every trace finds.
    pub fn with_lineage(mut self, lineage: Lineage) -> Self {
        self.lineage = lineage;
        self
    }

    /// Has `server` answer each request, and nothing is sent. Without one, every request is refused.
    pub fn with_server(
        mut self,
        server: impl Fn(&Request) -> Result<Response> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.server = Some(Server(Arc::new(server)));
        self
    }

    /// Runs `discover`, then `retrieve`.
    pub fn ask<F: Framework>(&self, query: &Query) -> Result<Retrieval> {
        let project = self.project()?;
        Ok(F::discover(&project)?.retrieve(&project, query)?.credited_to(&F::describe().name))
    }

    /// The project, for calling a framework's methods directly.
    pub fn project(&self) -> Result<Project> {
        let cache = self.root.join(".proagent/cache");
        fs::create_dir_all(&cache)?;
        Ok(Project { roots: vec![self.root.clone()], cache, services: self.clone() })
    }

    fn commits_in(&self, scopes: &[String]) -> impl Iterator<Item = &Commit> {
        self.commits.iter().filter(|commit| {
            scopes.is_empty() || commit.paths.iter().any(|path| in_scopes(scopes, path))
        })
    }

    /// The path and the text of each text file within `scopes`.
    fn texts(&self, scopes: &[String]) -> Result<Vec<(String, String)>> {
        let read = |file: File| self.text(&file.path).ok().map(|text| (file.path, text));
        Ok(self.files(scopes)?.into_iter().filter_map(read).collect())
    }

    fn walk(&self, folder: &str, found: &mut Vec<File>) -> Result<()> {
        for entry in fs::read_dir(self.root.join(folder))? {
            let entry = entry?;
            let path = format!("{folder}{}", entry.file_name().to_string_lossy());
            let metadata = entry.metadata()?;
            if metadata.is_dir() && path != ".proagent" {
                self.walk(&format!("{path}/"), found)?;
            } else if metadata.is_file() {
                let mut stamp = DefaultHasher::new();
                fs::read(entry.path())?.hash(&mut stamp);
                found.push(File { path, size: metadata.len(), stamp: stamp.finish() });
            }
        }
        Ok(())
    }
}

impl Services for TestHost {
    fn files(&self, scopes: &[String]) -> Result<Vec<File>> {
        let mut found = Vec::new();
        self.walk("", &mut found)?;
        found.retain(|file| in_scopes(scopes, &file.path));
        found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(found)
    }

    fn text(&self, path: &str) -> Result<String> {
        let failure = |problem: &dyn std::fmt::Display| format!("cannot read `{path}`: {problem}");
        let bytes = fs::read(self.root.join(path)).map_err(|error| failure(&error))?;
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(failure(&"it is over 16 MiB").into());
        }
        let text = decode(&bytes);
        // A stray NUL does not make a file binary.
        if text.matches('\0').count() * 10 > text.chars().count() {
            return Err(failure(&"not text").into());
        }
        Ok(with_lf_line_ends(&text).into())
    }

    fn search(&self, _: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>> {
        let by_file = self.hits.chunk_by(|a, b| a.path == b.path);
        let in_scope = by_file.filter(|hits| in_scopes(scopes, &hits[0].path));
        Ok(in_scope.take(files as usize).flatten().cloned().collect())
    }

    fn head(&self) -> Result<Option<String>> {
        Ok(self.commits.first().map(|commit| commit.id.clone()))
    }

    fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>> {
        let (mut page, mut bytes) = (Vec::new(), 0);
        for commit in self.commits_in(scopes).skip(skip as usize).take(limit as usize) {
            page.push(commit.clone());
            bytes += commit.message.len();
            if bytes >= PAGE_BYTES {
                break;
            }
        }
        Ok(page)
    }

    fn search_commits(
        &self,
        text: &str,
        scopes: &[String],
        limit: u32,
    ) -> Result<Vec<CommitMatch>> {
        let wanted = Query::new(text).words();
        let judge = |commit: Commit| {
            let words = Query::new(&commit.message).words();
            let terms: Vec<_> = wanted.iter().filter(|it| words.contains(it)).cloned().collect();
            let coverage = terms.len() as f64 / wanted.len() as f64;
            (!terms.is_empty()).then_some(CommitMatch { commit, score: coverage, coverage, terms })
        };
        let mut found: Vec<_> = self.commits_in(scopes).cloned().filter_map(judge).collect();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(limit as usize);
        Ok(found)
    }

    fn passages(&self, _: &str, scopes: &[String], limit: u32) -> Result<Vec<Hit>> {
        let in_scope = self.hits.iter().filter(|hit| in_scopes(scopes, &hit.path));
        Ok(in_scope.take(limit as usize).cloned().collect())
    }

    fn quotes(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Quote>> {
        search::quotes(self, text, scopes, limit)
    }

    fn citations(&self, text: &str, scopes: &[String]) -> Result<Vec<Citation>> {
        search::citations(self, text, scopes)
    }

    fn purposes(&self, paths: &[String]) -> Result<Vec<Purpose>> {
        Ok(paths.iter().map(|path| search::purpose(self, path)).collect())
    }

    fn trace(&self, path: &str, _: RangeInclusive<u32>) -> Result<Lineage> {
        self.text(path)?;
        Ok(self.lineage.clone())
    }

    fn outlines(&self, paths: &[String]) -> Result<Vec<Outline>> {
        Ok(paths.iter().take(PAGE_OUTLINES).map(|path| syntax::outline(self, path)).collect())
    }

    fn definitions(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<Definition>> {
        Ok(syntax::definitions(self, name, scopes, limit))
    }

    fn similar_names(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<String>> {
        Ok(syntax::similar_names(self, name, scopes, limit))
    }

    fn references(
        &self,
        name: &str,
        scopes: &[String],
        limit: u32,
        with_mentions: bool,
    ) -> Result<Usage> {
        syntax::references(self, name, scopes, limit, with_mentions)
    }

    fn landmarks(&self, scopes: &[String], limit: u32) -> Result<Vec<Landmark>> {
        syntax::landmarks(self, scopes, limit)
    }

    fn exchange(&self, request: &Request) -> Result<Response> {
        let Server(server) = self.server.as_ref().ok_or("the host refused the request")?;
        server(request)
    }

    fn settings(&self) -> String {
        self.settings.clone()
    }
}
