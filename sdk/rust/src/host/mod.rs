//! What a [`Project`](crate::Project) needs of its host.

#[cfg(not(target_family = "wasm"))]
pub(crate) mod native;
#[cfg(target_family = "wasm")]
pub(crate) mod wasm;

use std::ops::RangeInclusive;

#[cfg(not(target_family = "wasm"))]
pub(crate) use native::Caller;
#[cfg(target_family = "wasm")]
pub(crate) use wasm::Caller;

use crate::http::{Request, Response};
use crate::{
    Calls, Citation, Commit, CommitMatch, Definition, File, FileDependencies, Hit, Landmark,
    Lineage, Links, Outline, Purpose, Quote, Result, Role, Subtypes, Target, Task, Usage, Users,
    Word,
};

// The host is a plain type and not a trait object. A table of methods would keep every one of them
// in the component, which would then import services that it never calls.
#[cfg(target_family = "wasm")]
pub(crate) type Host = wasm::Host;
#[cfg(not(target_family = "wasm"))]
pub(crate) type Host = native::Host;

/// The host in a component, and a stand-in in native tests.
pub(crate) trait Services {
    fn files(&self, scopes: &[String]) -> Result<Vec<File>>;
    fn text(&self, path: &str) -> Result<String>;
    fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>>;
    fn head(&self) -> Result<Option<String>>;
    fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>>;
    fn search_commits(&self, text: &str, scopes: &[String], limit: u32)
    -> Result<Vec<CommitMatch>>;
    fn passages(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Hit>>;
    fn quotes(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Quote>>;
    fn citations(&self, text: &str, scopes: &[String]) -> Result<Vec<Citation>>;
    fn purposes(&self, paths: &[String]) -> Result<Vec<Purpose>>;
    fn words(&self, texts: &[String]) -> Result<Vec<Vec<Word>>>;
    fn classify(&self, text: &str) -> Result<Task>;
    fn trace(&self, path: &str, lines: RangeInclusive<u32>) -> Result<Lineage>;
    fn diff(&self, range: Option<&str>) -> Result<Option<crate::Diff>>;
    /// May return only the first of them.
    fn outlines(&self, paths: &[String]) -> Result<Vec<Outline>>;
    fn definitions(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<Definition>>;
    fn definitions_at(&self, lines: &[(String, u32)]) -> Result<Vec<Definition>>;
    fn dependencies(&self, paths: &[String], by_name: bool) -> Result<Vec<FileDependencies>>;
    fn users(&self, paths: &[String]) -> Result<Users>;
    fn defining_files(&self, name: &str, scopes: &[String]) -> Result<Vec<String>>;
    fn similar_names(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<String>>;
    fn references(
        &self,
        name: &str,
        scopes: &[String],
        limit: u32,
        with_mentions: bool,
    ) -> Result<Usage>;
    fn landmarks(&self, scopes: &[String], limit: u32) -> Result<Vec<Landmark>>;
    fn links(
        &self,
        targets: &[Target],
        scopes: &[String],
        roles: &[Role],
        limit: u32,
    ) -> Result<Vec<Links>>;
    fn callees(&self, targets: &[Target]) -> Result<Vec<Calls>>;
    fn implementations(&self, target: &Target, scopes: &[String]) -> Result<Subtypes>;
    fn wanted_roles(&self) -> Vec<Role>;
    /// Follows no redirect.
    fn exchange(&self, request: &Request) -> Result<Response>;
    fn settings(&self) -> String;
}
