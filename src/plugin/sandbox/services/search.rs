//! The `search` service: ranked full-text search over the visible files.

use wasmtime::component::Linker;

use super::{
    Call, ChangeLog, HasCall, MAX_FOUND, Served, Service, bounded, check_task_length,
    size_of_strings,
};
use crate::engine::Scopes;
use crate::engine::search::Hit;
use crate::engine::view::Skipped;
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::search;
use crate::plugin::sandbox::guest::Guest;

#[derive(Default)]
pub struct SearchService {
    /// Scores depend on all files, so a guest that has searched has read them all.
    has_searched: bool,
    /// What the index leaves out. It is set by this query's first search.
    unindexed: Option<Skipped>,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    search::add_to_linker::<_, HasCall<SearchService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.search)
    })
}

impl Service for SearchService {
    fn try_reuse(&mut self, _: &RunContext, _: &RunContext, changes: &ChangeLog) -> bool {
        self.unindexed = None;
        !(self.has_searched && changes.touches_files_in(&Scopes::default()))
    }
}

impl search::Host for Call<'_, SearchService> {
    fn find(&mut self, text: String, scopes: Vec<String>, limit: u32) -> Served<Vec<search::Hit>> {
        self.serve(|call| {
            check_task_length(&text)?;
            let (scopes, snapshot) = (Scopes::new(&scopes)?, &call.context.snapshot);
            (call.service.has_searched, call.report.has_browsed) = (true, true);
            // The deadline waits only once, or searching in a loop would never reach it.
            let prepare =
                || call.context.deadline.excluding("indexing", || snapshot.search.prepare());
            call.report.skipped.add(call.service.unindexed.get_or_insert_with(prepare), &scopes);
            call.report.skipped.add(&snapshot.view.listing().skipped, &scopes);

            let hits = snapshot.search.find(&text, &scopes, limit.min(MAX_FOUND) as usize);
            let hits = hits.map_err(|error| format!("cannot search: {error}"))?;
            bounded(hits.into_iter().map(|hit| Ok(to_wire(hit))), |hit| {
                size_of_strings(hit.terms.iter().chain(&hit.defines).chain([&hit.path]))
            })
        })
    }
}

fn to_wire(Hit { path, first, last, focus, score, coverage, terms, defines }: Hit) -> search::Hit {
    search::Hit { path, first, last, focus, score, coverage, terms, defines }
}
