//! The host's side of the `files`, `search`, `history` and `settings` imports.

use std::io;
use std::sync::Arc;

use super::bindings::{files, history, search, settings};
use super::state::{Phase, State};
use crate::engine;
use crate::engine::history::{Log, VisibleLog};
use crate::engine::{Scopes, Workspace};
use crate::limits::MAX_TASK_BYTES;
use crate::text::one_line;

const MAX_PAGE: u32 = 10_000;
const MAX_FOUND: u32 = 100;

/// The outer error stops the guest; the inner one is returned to it.
type Served<T> = wasmtime::Result<Result<T, String>>;

impl State {
    /// A service costs almost no fuel, so a guest that calls one in a loop might never yield.
    fn serve<T>(&mut self, service: impl FnOnce(&mut Self) -> Result<T, String>) -> Served<T> {
        if self.phase == Phase::Describe {
            return Ok(Err("the project cannot be read during `describe`".into()));
        }
        let result = service(self);
        self.grant.clock.check()?;
        Ok(result)
    }
}

impl files::Host for State {
    fn page(
        &mut self,
        scopes: Vec<String>,
        after: Option<String>,
        limit: u32,
    ) -> Served<Vec<files::File>> {
        self.serve(|state| {
            let (scopes, workspace) = (Scopes::new(&scopes)?, state.grant.workspace.clone());
            let listing = workspace.view.listing();
            state.skipped.add(&listing.skipped, &scopes);
            let start =
                after.map_or(0, |after| listing.files.partition_point(|file| file.path <= after));
            let page = listing.files[start..].iter().filter(|file| scopes.contains(&file.path));
            let to_wire = |file: &engine::view::File| files::File {
                path: file.path.clone(),
                size: file.meta.size,
                stamp: file.meta.stamp(),
            };
            Ok(page.take(limit.min(MAX_PAGE) as usize).map(to_wire).collect())
        })
    }

    fn text(&mut self, path: String) -> Served<String> {
        self.serve(|state| {
            state.grant.workspace.view.text(&path, state.grant.reach).map_err(|error| {
                let shown = one_line(&path, 300);
                if error.kind() != io::ErrorKind::NotFound {
                    return format!("cannot read `{shown}`: {error}");
                }
                if state.grant.workspace.view.hides(&path).is_some() {
                    state.filesystem.refusals.read(&shown);
                }
                format!("cannot read `{shown}`: not found")
            })
        })
    }
}

impl search::Host for State {
    fn find(&mut self, text: String, scopes: Vec<String>, limit: u32) -> Served<Vec<search::Hit>> {
        self.serve(|state| {
            check_length(&text)?;
            let (scopes, workspace) = (Scopes::new(&scopes)?, state.grant.workspace.clone());
            let (view, index) = (&workspace.view, &workspace.index);
            let failed = |error: anyhow::Error| format!("cannot search: {error:#}");
            // The clock stops only once, or searching in a loop would never run it down.
            if state.unindexed.is_none() {
                state.unindexed =
                    Some(state.grant.clock.paused(|| index.prepare(view)).map_err(failed)?);
            }
            state.skipped.add(&view.listing().skipped, &scopes);
            state.unindexed.iter().for_each(|unindexed| state.skipped.add(unindexed, &scopes));
            let hits = index.find(view, &text, &scopes, limit.min(MAX_FOUND) as usize);
            let to_wire = |hit: engine::search::Hit| search::Hit {
                path: hit.path,
                first: hit.first,
                last: hit.last,
                focus: hit.focus,
                score: hit.score,
                coverage: hit.coverage,
                terms: hit.terms,
                defines: hit.defines,
            };
            Ok(hits.map_err(failed)?.into_iter().map(to_wire).collect())
        })
    }
}

impl history::Host for State {
    fn head(&mut self) -> Served<Option<String>> {
        self.serve(|state| {
            let workspace = &state.grant.workspace;
            let head = workspace.history.head(&workspace.view).map_err(described)?;
            Ok(head.map(|id| id.to_string()))
        })
    }

    fn log(&mut self, scopes: Vec<String>, skip: u32, limit: u32) -> Served<Vec<history::Commit>> {
        self.serve(|state| {
            let (scopes, workspace) = (Scopes::new(&scopes)?, state.grant.workspace.clone());
            let view = &workspace.view;
            let (skip, limit) = (skip as usize, limit.min(MAX_PAGE) as usize);
            let log = state.read_history_until(|log| {
                VisibleLog::new(log, view, &scopes).positions().nth(skip + limit).is_some()
            })?;
            let visible = VisibleLog::new(&log, view, &scopes);
            let page = visible.commits(visible.positions().skip(skip).take(limit));
            Ok(page.map_err(described)?.into_iter().map(commit_to_wire).collect())
        })
    }

    fn find(
        &mut self,
        text: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<history::Match>> {
        self.serve(|state| {
            check_length(&text)?;
            let (scopes, log) = (Scopes::new(&scopes)?, state.read_history_until(|_| false)?);
            let visible = VisibleLog::new(&log, &state.grant.workspace.view, &scopes);
            let found = engine::history::find(&visible, &text, limit.min(MAX_FOUND) as usize);
            let to_wire = |engine::history::Match { commit, score, coverage, terms }| {
                history::Match { commit: commit_to_wire(commit), score, coverage, terms }
            };
            Ok(found.map_err(described)?.into_iter().map(to_wire).collect())
        })
    }
}

impl State {
    /// A query reads each commit at most once, so the clock cannot be kept stopped.
    fn read_history_until(&mut self, is_enough: impl Fn(&Log) -> bool) -> Result<Arc<Log>, String> {
        self.has_read_history = true;
        let Workspace { history, view, .. } = &*self.grant.workspace;
        let mut known = history.known();
        loop {
            if let Some(log) = known.as_ref().filter(|log| log.is_whole || is_enough(log)) {
                return Ok(log.clone());
            }
            let more = self.grant.clock.paused(|| history.read_more(view, known.as_deref()));
            known = Some(more.map_err(described)?);
        }
    }
}

fn commit_to_wire(commit: engine::history::Commit) -> history::Commit {
    let engine::history::Commit { id, time, message, paths } = commit;
    history::Commit { id, time, message, paths }
}

fn described(error: anyhow::Error) -> String {
    format!("{error:#}")
}

fn check_length(text: &str) -> Result<(), String> {
    match text.len() > MAX_TASK_BYTES {
        true => Err(format!("the text to search for is over {MAX_TASK_BYTES} bytes")),
        false => Ok(()),
    }
}

impl settings::Host for State {
    fn json(&mut self) -> wasmtime::Result<String> {
        self.grant.clock.check()?;
        Ok(self.grant.settings.clone())
    }
}
