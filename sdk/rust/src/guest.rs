//! Converts between the generated bindings and this crate's own types. Only `export!` uses it.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

use bindings::exports::proagent::context::framework as wire;
use bindings::proagent::context::{files, history, search, settings};

use crate::project::Services;
use crate::{Commit, CommitMatch, File, Framework, Hit, Project, Query, Result, Snippet};

pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "plugin",
        pub_export_macro: true,
        export_macro_name: "export_plugin",
    });
}

pub struct Exported<F>(PhantomData<F>);

thread_local! {
    // A static cannot be generic, so the framework's type is erased here.
    static DISCOVERED: RefCell<Option<(Project, Box<dyn Any>)>> = const { RefCell::new(None) };
}

impl<F: Framework> wire::Guest for Exported<F> {
    fn describe() -> wire::Info {
        let info = F::describe();
        wire::Info {
            name: info.name,
            version: info.version,
            description: info.description,
            capabilities: info.capabilities,
        }
    }

    fn discover(roots: Vec<String>) -> Result<(), String> {
        let project = Project {
            roots: roots.into_iter().map(Into::into).collect(),
            cache: "/cache".into(),
            services: Box::new(Host),
        };
        // Lets `std::fs` take the relative paths that the services return.
        std::env::set_current_dir(&project.roots[0]).ok();
        let framework = F::discover(&project).map_err(|error| error.to_string())?;
        DISCOVERED.set(Some((project, Box::new(framework))));
        Ok(())
    }

    fn retrieve(query: wire::Query) -> Result<wire::Retrieval, String> {
        let query = Query {
            task: query.task,
            scopes: query.scopes,
            max_bytes: query.max_bytes as usize,
            depth: query.depth,
            capability: query.capability,
        };
        let retrieval = DISCOVERED.with_borrow_mut(|discovered| {
            let (project, framework) = discovered.as_mut().ok_or("`discover` has not run")?;
            let framework: &mut F = framework.downcast_mut().expect("`discover` stored an F");
            framework.retrieve(project, &query).map_err(|error| error.to_string())
        })?;
        let retrieval = retrieval.credited_to(&F::describe().name);
        Ok(wire::Retrieval {
            snippets: retrieval.snippets.into_iter().map(to_wire).collect(),
            truncated: retrieval.truncated,
            warnings: retrieval.warnings,
        })
    }
}

fn to_wire(snippet: Snippet) -> wire::Snippet {
    wire::Snippet {
        path: snippet.path,
        text: snippet.text,
        reason: snippet.reason,
        confidence: snippet.confidence,
        stale: snippet.stale,
        provenance: snippet.provenance,
        lines: snippet.lines.map(|lines| wire::Lines { first: *lines.start(), last: *lines.end() }),
    }
}

fn commit_from_wire(history::Commit { id, time, message, paths }: history::Commit) -> Commit {
    Commit { id, time, message, paths }
}

struct Host;

impl Services for Host {
    fn files(&self, scopes: &[String]) -> Result<Vec<File>> {
        let mut all: Vec<File> = Vec::new();
        loop {
            let page = files::page(scopes, all.last().map(|file| file.path.as_str()), u32::MAX)?;
            if page.is_empty() {
                return Ok(all);
            }
            all.extend(page.into_iter().map(|files::File { path, size, stamp }| File {
                path,
                size,
                stamp,
            }));
        }
    }

    fn text(&self, path: &str) -> Result<String> {
        Ok(files::text(path)?)
    }

    fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>> {
        let from_wire = |hit: search::Hit| Hit {
            path: hit.path,
            lines: hit.first..=hit.last,
            focus: hit.focus,
            score: hit.score,
            coverage: hit.coverage,
            terms: hit.terms,
            defines: hit.defines,
        };
        Ok(search::find(text, scopes, files)?.into_iter().map(from_wire).collect())
    }

    fn head(&self) -> Result<Option<String>> {
        Ok(history::head()?)
    }

    fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>> {
        Ok(history::log(scopes, skip, limit)?.into_iter().map(commit_from_wire).collect())
    }

    fn search_commits(
        &self,
        text: &str,
        scopes: &[String],
        limit: u32,
    ) -> Result<Vec<CommitMatch>> {
        let from_wire = |history::Match { commit, score, coverage, terms }| CommitMatch {
            commit: commit_from_wire(commit),
            score,
            coverage,
            terms,
        };
        Ok(history::find(text, scopes, limit)?.into_iter().map(from_wire).collect())
    }

    fn settings(&self) -> String {
        settings::json()
    }
}
