//! Runs a framework natively, so that `cargo test` can check its logic.
//!
//! Files come from a real folder, with nothing hidden or masked. Search hits, commits, outlines and
//! the lineage are whatever the test supplies. The other services are worked out from those and
//! the files, by far simpler rules than the host's. To test a tool, pass it a
//! [`Call::new`](crate::Call::new).

mod calls;
mod samples;
#[cfg(test)]
mod tests;

use std::fs;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

pub use samples::{change, definition, dependency, hit, import, outline};

pub use crate::host::native::Progress;
use crate::host::native::{Host, Server};
use crate::http::{Request, Response};
use crate::{Commit, Framework, Hit, Lineage, Outline, Project, Query, Result, Retrieval};

/// A stand-in for the host.
#[derive(Clone, Debug)]
pub struct TestHost(Host);

impl TestHost {
    /// A host whose project is the folder `root`. Its cache is `.proagent/cache` in that folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(Host { root: root.into(), settings: "{}".into(), ..Host::default() })
    }

    /// Sets the settings, as a JSON object.
    pub fn with_settings(mut self, json: &str) -> Self {
        self.0.settings = json.into();
        self
    }

    /// Sets what every search finds.
    pub fn with_hits(mut self, hits: impl IntoIterator<Item = Hit>) -> Self {
        self.0.hits = hits.into_iter().collect();
        self
    }

    /// Sets the history, newest first. A search finds each commit whose message has any of its words.
    pub fn with_commits(mut self, commits: impl IntoIterator<Item = Commit>) -> Self {
        self.0.commits = commits.into_iter().collect();
        self
    }

    /// Sets the outlines of some files. Any other file has no language, and a `problem`.
    pub fn with_outlines(mut self, outlines: impl IntoIterator<Item = Outline>) -> Self {
        self.0.outlines = outlines.into_iter().collect();
        self
    }

    /// Sets what the file at `path` depends on. Those that have `names` also make it a user.
    pub fn with_dependencies(
        mut self,
        path: &str,
        dependencies: impl IntoIterator<Item = crate::Dependency>,
    ) -> Self {
        self.0.dependencies.insert(path.into(), dependencies.into_iter().collect());
        self
    }

    /// Sets what every trace finds.
    pub fn with_lineage(mut self, lineage: Lineage) -> Self {
        self.0.lineage = lineage;
        self
    }

    /// Sets the only roles that each query asks for.
    pub fn with_wanted_roles(mut self, roles: impl IntoIterator<Item = crate::Role>) -> Self {
        self.0.wanted_roles = roles.into_iter().collect();
        self
    }

    /// Sets what every diff finds. Without it nothing has changed, and no revision is a commit.
    pub fn with_diff(mut self, diff: crate::Diff) -> Self {
        self.0.diff = Some(diff);
        self
    }

    /// Has `server` answer each request, and nothing is sent. Without one, every request is refused.
    pub fn with_server(
        mut self,
        server: impl Fn(&Request) -> Result<Response> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.0.server = Some(Server(Arc::new(server)));
        self
    }

    /// Runs `discover`, then `retrieve`.
    pub fn ask<F: Framework>(&self, query: &Query) -> Result<Retrieval> {
        let project = self.project()?;
        Ok(F::discover(&project)?.retrieve(&project, query)?.credited_to(&F::describe().name))
    }

    /// The project, for calling a framework's methods directly.
    pub fn project(&self) -> Result<Project> {
        let cache = self.0.root.join(".proagent/cache");
        fs::create_dir_all(&cache)?;
        Ok(Project { roots: vec![self.0.root.clone()], cache, services: self.0.clone() })
    }
}
