//! The services, as calls to the real host.

mod caller;
mod convert;
mod diff;
mod http;

use std::ops::RangeInclusive;

use bindings::proagent::context::{facts, files, history, search, settings, syntax};
pub use caller::{Caller, tool_bindings};
use convert::all;

use super::Services;
use crate::http::{Request, Response};
use crate::{
    Calls, Citation, Commit, CommitMatch, Definition, Fact, File, FileDependencies, Hit, Landmark,
    Lineage, Links, Outline, Purpose, Quote, Result, Retrieval, Role, Subtypes, Target, Task,
    Usage, Users, Word,
};

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "plugin-with-needs",
        pub_export_macro: true,
        export_macro_name: "export_plugin",
    });
}

pub struct Host;

/// Tells the host what the framework has stated of an answer, if anything.
pub fn state_facts(answer: &Retrieval) {
    let stated = answer.snippets.iter().map(|snippet| snippet.fact.clone());
    let mut snippets = Vec::new();
    if answer.snippets.iter().any(|snippet| snippet.fact.is_some()) {
        snippets.extend(stated.map(|fact| facts::Fact::from(fact.unwrap_or(Fact::Passage))));
    }
    if !snippets.is_empty() || !answer.follow_ups.is_empty() {
        facts::state(&snippets, &all(answer.follow_ups.clone()));
    }
}

impl Services for Host {
    fn files(&self, scopes: &[String]) -> Result<Vec<File>> {
        let mut found: Vec<File> = Vec::new();
        loop {
            let page = files::page(scopes, found.last().map(|file| file.path.as_str()), u32::MAX)?;
            if page.is_empty() {
                return Ok(found);
            }
            found.extend(page.into_iter().map(File::from));
        }
    }

    fn text(&self, path: &str) -> Result<String> {
        Ok(files::text(path)?)
    }

    fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>> {
        Ok(all(search::find(text, scopes, files)?))
    }

    fn head(&self) -> Result<Option<String>> {
        Ok(history::head()?)
    }

    fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>> {
        Ok(all(history::log(scopes, skip, limit)?))
    }

    fn search_commits(
        &self,
        text: &str,
        scopes: &[String],
        limit: u32,
    ) -> Result<Vec<CommitMatch>> {
        Ok(all(history::find(text, scopes, limit)?))
    }

    fn passages(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Hit>> {
        Ok(all(search::passages(text, scopes, limit)?))
    }

    fn quotes(&self, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Quote>> {
        Ok(all(search::quotes(text, scopes, limit)?))
    }

    fn citations(&self, text: &str, scopes: &[String]) -> Result<Vec<Citation>> {
        Ok(all(search::citations(text, scopes)?))
    }

    fn purposes(&self, paths: &[String]) -> Result<Vec<Purpose>> {
        Ok(all(search::purposes(paths)?))
    }

    fn words(&self, texts: &[String]) -> Result<Vec<Vec<Word>>> {
        Ok(search::words(texts)?.into_iter().map(all).collect())
    }

    fn classify(&self, text: &str) -> Result<Task> {
        Ok(search::classify(text)?.into())
    }

    fn trace(&self, path: &str, lines: RangeInclusive<u32>) -> Result<Lineage> {
        Ok(history::trace(path, *lines.start(), *lines.end())?.into())
    }

    fn diff(&self, range: Option<&str>) -> Result<Option<crate::Diff>> {
        Ok(history::diff(range)?.map(Into::into))
    }

    fn outlines(&self, paths: &[String]) -> Result<Vec<Outline>> {
        Ok(all(syntax::outlines(paths)?))
    }

    fn definitions(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<Definition>> {
        Ok(all(syntax::definitions(name, scopes, limit)?))
    }

    fn definitions_at(&self, lines: &[(String, u32)]) -> Result<Vec<Definition>> {
        Ok(all(syntax::definitions_at(lines)?))
    }

    fn dependencies(&self, paths: &[String], by_name: bool) -> Result<Vec<FileDependencies>> {
        Ok(all(syntax::dependencies(paths, by_name)?))
    }

    fn users(&self, paths: &[String]) -> Result<Users> {
        Ok(syntax::users(paths)?.into())
    }

    fn defining_files(&self, name: &str, scopes: &[String]) -> Result<Vec<String>> {
        Ok(syntax::defining_files(name, scopes)?)
    }

    fn similar_names(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<String>> {
        Ok(syntax::similar_names(name, scopes, limit)?)
    }

    fn references(
        &self,
        name: &str,
        scopes: &[String],
        limit: u32,
        with_mentions: bool,
    ) -> Result<Usage> {
        Ok(syntax::references(name, scopes, limit, with_mentions)?.into())
    }

    fn landmarks(&self, scopes: &[String], limit: u32) -> Result<Vec<Landmark>> {
        Ok(all(syntax::landmarks(scopes, limit)?))
    }

    fn links(
        &self,
        targets: &[Target],
        scopes: &[String],
        roles: &[Role],
        limit: u32,
    ) -> Result<Vec<Links>> {
        Ok(all(syntax::links(&all(targets.to_vec()), scopes, &all(roles.to_vec()), limit)?))
    }

    fn callees(&self, targets: &[Target]) -> Result<Vec<Calls>> {
        Ok(all(syntax::callees(&all(targets.to_vec()))?))
    }

    fn implementations(&self, target: &Target, scopes: &[String]) -> Result<Subtypes> {
        Ok(syntax::implementations(&target.clone().into(), scopes)?.into())
    }

    fn wanted_roles(&self) -> Vec<Role> {
        all(facts::wanted_roles())
    }

    fn exchange(&self, request: &Request) -> Result<Response> {
        http::exchange(request)
    }

    fn settings(&self) -> String {
        settings::json()
    }
}
