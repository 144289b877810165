//! The `search` service: ranked full-text search over the visible files.

use proagent_base::storage::MIB;
use proagent_code::search::task::{self, Form};
use proagent_code::search::words::{self, Word};
use proagent_code::search::{Citation, FileKind, Hit, Quote, Selection};
use proagent_view::Scopes;
use wasmtime::component::Linker;

use super::{
    Call, ChangeLog, Guest, HasCall, MAX_FOUND, MAX_PAGE, Served, Service, bounded, cannot_search,
    check_task_length, size_of_strings,
};
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::search;

const MAX_PASSAGES: u32 = 1000;

/// The most text that one call splits into words.
const MAX_SPLIT_BYTES: usize = MIB as usize;

#[derive(Default)]
pub struct SearchService {
    /// Scores depend on all files, so a guest that has searched has read them all.
    pub has_searched: bool,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    search::add_to_linker::<_, HasCall<SearchService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.search)
    })
}

impl Service for SearchService {
    fn try_reuse(&mut self, _: &RunContext, _: &RunContext, changes: &ChangeLog) -> bool {
        !(self.has_searched && changes.touches_files_in(&Scopes::default()))
    }
}

impl Call<'_, SearchService> {
    fn begin(&mut self, text: &str, scopes: &[String]) -> Result<Scopes, String> {
        check_task_length(text)?;
        self.service.has_searched = true;
        self.use_index(scopes)
    }

    fn hits(
        &mut self,
        text: &str,
        scopes: &[String],
        selection: Selection,
    ) -> Result<Vec<search::Hit>, String> {
        let scopes = self.begin(text, scopes)?;
        let hits = self.context.snapshot.search.hits(text, &scopes, selection);
        hits_to_wire(hits.map_err(cannot_search)?)
    }
}

impl search::Host for Call<'_, SearchService> {
    fn find(&mut self, text: String, scopes: Vec<String>, limit: u32) -> Served<Vec<search::Hit>> {
        let selection = Selection::Files(limit.min(MAX_FOUND) as usize);
        self.serve(|call| call.hits(&text, &scopes, selection))
    }

    fn passages(
        &mut self,
        text: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<search::Hit>> {
        let selection = Selection::Passages(limit.min(MAX_PASSAGES) as usize);
        self.serve(|call| call.hits(&text, &scopes, selection))
    }

    fn quotes(
        &mut self,
        text: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<search::Quote>> {
        self.serve(|call| {
            let scopes = call.begin(&text, &scopes)?;
            let limit = limit.min(MAX_PAGE) as usize;
            let RunContext { snapshot, deadline, .. } = call.context;
            let quotes = snapshot.search.quotes(&text, &scopes, limit, &**deadline);
            let to_wire =
                |Quote { path, first, last, share }| Ok(search::Quote { path, first, last, share });
            let quotes = quotes.map_err(cannot_search)?.into_iter().map(to_wire);
            bounded(quotes, |quote| size_of_strings([&quote.path]))
        })
    }

    fn citations(&mut self, text: String, scopes: Vec<String>) -> Served<Vec<search::Citation>> {
        self.serve(|call| {
            check_task_length(&text)?;
            // The list of files is enough for this, so nothing is indexed.
            call.service.has_searched = true;
            call.report.has_browsed = true;
            call.list_files();
            let found = call.context.snapshot.search.citations(&text, &Scopes::new(&scopes)?);
            let to_wire = |Citation { path, lines, function, certainty }| {
                let (first, last) = lines.map(|[first, last]| (first, last)).unzip();
                search::Citation { path, first, last, function, certainty: certainty.into() }
            };
            Ok(found.into_iter().map(to_wire).collect())
        })
    }

    fn purposes(&mut self, paths: Vec<String>) -> Served<Vec<search::Purpose>> {
        self.serve(|call| {
            if paths.len() > MAX_PAGE as usize {
                return Err(format!("there are more than {MAX_PAGE} paths"));
            }
            call.service.has_searched = true;
            call.use_index_without_skip_notices();
            let kinds = call.context.snapshot.search.file_kinds(&paths);
            Ok(kinds.into_iter().map(purpose_to_wire).collect())
        })
    }

    fn words(&mut self, texts: Vec<String>) -> Served<Vec<Vec<search::Word>>> {
        self.context.deadline.check()?;
        if texts.iter().map(String::len).sum::<usize>() > MAX_SPLIT_BYTES {
            return Ok(Err(format!("the texts are over {MAX_SPLIT_BYTES} bytes together")));
        }
        let to_wire = |Word { text, stem, is_filler }| search::Word { text, stem, is_filler };
        let split = |text: &String| words::split(text).into_iter().map(to_wire).collect();
        Ok(Ok(texts.iter().map(split).collect()))
    }

    fn classify(&mut self, text: String) -> Served<search::Task> {
        self.context.deadline.check()?;
        Ok(check_task_length(&text).map(|()| {
            let Form { name, quotation, is_report } = task::classify(&text);
            search::Task {
                name: name.map(String::from),
                quotation: quotation.map(String::from),
                is_report,
            }
        }))
    }
}

fn hits_to_wire(hits: Vec<Hit>) -> Result<Vec<search::Hit>, String> {
    let to_wire = |Hit { path, first, last, focus, score, coverage, terms, defines }| {
        Ok(search::Hit { path, first, last, focus, score, coverage, terms, defines })
    };
    bounded(hits.into_iter().map(to_wire), |hit| {
        size_of_strings(hit.terms.iter().chain(&hit.defines).chain([&hit.path]))
    })
}

fn purpose_to_wire(kind: Option<FileKind>) -> search::Purpose {
    match kind {
        Some(FileKind::Source | FileKind::Exports) => search::Purpose::Source,
        Some(FileKind::Test) => search::Purpose::Test,
        Some(FileKind::Example) => search::Purpose::Example,
        Some(FileKind::Prose | FileKind::Changes) => search::Purpose::Prose,
        Some(FileKind::Data) => search::Purpose::Data,
        Some(FileKind::Generated) => search::Purpose::Generated,
        None => search::Purpose::Other,
    }
}
