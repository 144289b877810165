//! The services in native tests, worked out from a folder and from what the test supplies.

mod caller;
mod relations;
mod search;
mod syntax;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs};

pub use caller::{Caller, Progress};

use super::Services;
use crate::http::{Request, Response};
use crate::query::in_scopes;
use crate::text::{decode, with_lf_line_ends};
use crate::{
    Calls, Citation, Commit, CommitMatch, Definition, Dependency, File, FileDependencies, Hit,
    Landmark, Lineage, Links, Outline, Purpose, Query, Quote, Result, Role, Subtypes, Target, Task,
    Usage, Users, Word,
};

/// The largest file that has a text, as in the host.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// A page of the log ends once its messages reach this size, so that tests meet short pages too.
const PAGE_BYTES: usize = 1 << 20;

/// A reply holds this many outlines, for the same reason.
const PAGE_OUTLINES: usize = 100;

/// What a test has supplied.
#[derive(Clone, Debug, Default)]
pub struct Host {
    pub root: PathBuf,
    pub settings: String,
    pub hits: Vec<Hit>,
    pub commits: Vec<Commit>,
    pub outlines: Vec<Outline>,
    pub dependencies: BTreeMap<String, Vec<Dependency>>,
    pub lineage: Lineage,
    pub wanted_roles: Vec<Role>,
    pub diff: Option<crate::Diff>,
    pub server: Option<Server>,
}

/// What answers requests in a test. The bounds keep a `TestHost` as free to move as it is without one.
#[derive(Clone)]
pub struct Server(pub Arc<Responder>);

type Responder = dyn Fn(&Request) -> Result<Response> + Send + Sync + RefUnwindSafe;

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Server")
    }
}

impl Host {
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

impl Services for Host {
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
        let mut page = Vec::new();
        let mut bytes = 0;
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

    fn words(&self, texts: &[String]) -> Result<Vec<Vec<Word>>> {
        Ok(texts.iter().map(|text| search::words(text)).collect())
    }

    fn classify(&self, text: &str) -> Result<Task> {
        Ok(search::classify(text))
    }

    fn trace(&self, path: &str, _: RangeInclusive<u32>) -> Result<Lineage> {
        self.text(path)?;
        Ok(self.lineage.clone())
    }

    fn diff(&self, range: Option<&str>) -> Result<Option<crate::Diff>> {
        Ok(self.diff.clone().or_else(|| range.is_none().then(Default::default)))
    }

    fn outlines(&self, paths: &[String]) -> Result<Vec<Outline>> {
        Ok(paths.iter().take(PAGE_OUTLINES).map(|path| syntax::outline(self, path)).collect())
    }

    fn definitions(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<Definition>> {
        Ok(syntax::definitions(self, name, scopes, limit))
    }

    fn definitions_at(&self, lines: &[(String, u32)]) -> Result<Vec<Definition>> {
        Ok(syntax::definitions_at(self, lines))
    }

    fn dependencies(&self, paths: &[String], by_name: bool) -> Result<Vec<FileDependencies>> {
        Ok(paths
            .iter()
            .take(PAGE_OUTLINES)
            .map(|it| syntax::dependencies(self, it, by_name))
            .collect())
    }

    fn users(&self, paths: &[String]) -> Result<Users> {
        Ok(syntax::users(self, paths))
    }

    fn defining_files(&self, name: &str, scopes: &[String]) -> Result<Vec<String>> {
        Ok(syntax::defining_files(self, name, scopes))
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

    fn links(
        &self,
        targets: &[Target],
        scopes: &[String],
        roles: &[Role],
        limit: u32,
    ) -> Result<Vec<Links>> {
        targets.iter().map(|target| relations::links(self, target, scopes, roles, limit)).collect()
    }

    fn callees(&self, targets: &[Target]) -> Result<Vec<Calls>> {
        targets.iter().map(|target| relations::callees(self, target)).collect()
    }

    fn implementations(&self, target: &Target, scopes: &[String]) -> Result<Subtypes> {
        Ok(relations::implementations(self, target, scopes))
    }

    fn wanted_roles(&self) -> Vec<Role> {
        self.wanted_roles.clone()
    }

    fn exchange(&self, request: &Request) -> Result<Response> {
        let Server(server) = self.server.as_ref().ok_or("the host refused the request")?;
        server(request)
    }

    fn settings(&self) -> String {
        self.settings.clone()
    }
}
