//! What a guest can ask of the host. Each service is one module, which has its limits, its state, and
//! its record of what the guest has read.
//!
//! To add one, declare its interface in `wit/plugin.wit` and wrap it in the SDKs. Then give it a module
//! here that implements [`Service`] and the generated trait, a field in [`Services`], and a line in
//! [`add_to_linker`].

mod caller;
mod facts;
mod files;
mod history;
pub(super) mod network;
mod path_reads;
mod report;
mod search;
mod settings;
mod syntax;
pub(super) mod wasi_files;

use std::marker::PhantomData;

use network::Network;
pub use path_reads::{ChangeLog, MountChanges};
use proagent_base::limits::MAX_TASK_BYTES;
use proagent_base::storage::MIB;
use proagent_code::search::Damaged;
use proagent_view::{Scopes, View};
pub use report::ServiceReport;
pub(super) use syntax::kind_from_wire;
use wasi_files::WasiFiles;
use wasmtime::component::{HasData, Linker, ResourceTable};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::memory::MemoryLimiter;
use super::output::Output;
use super::{Phase, RunContext};

/// The most items in a page of a list, and the most results of a search.
const MAX_PAGE: u32 = 10_000;
const MAX_FOUND: u32 = 100;

/// A list ends early where its items would pass this size.
const MAX_REPLY_BYTES: usize = 16 * MIB as usize;

/// What a string takes in a reply, besides its text.
const STRING_OVERHEAD_BYTES: usize = 32;

/// What the host holds for one running guest. Every service is implemented on this, or on a part of it.
pub struct Guest {
    pub wasi: WasiCtx,
    pub table: ResourceTable,
    pub context: RunContext,
    pub phase: Phase,
    pub memory: MemoryLimiter,
    pub wasi_files: WasiFiles,
    pub network: Network,
    pub stdout: Output,
    pub stderr: Output,
    pub services: Services,
    pub report: ServiceReport,
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

/// The state of one guest's services, other than its file system and its network.
#[derive(Default)]
pub struct Services {
    pub caller: caller::CallerService,
    pub facts: facts::FactsService,
    files: files::FilesService,
    search: search::SearchService,
    history: history::HistoryService,
    syntax: syntax::SyntaxService,
    settings: settings::SettingsService,
}

/// One service's state for one guest.
trait Service {
    /// Readies it for a later query. False if something that it told the guest no longer holds.
    fn try_reuse(&mut self, earlier: &RunContext, now: &RunContext, changes: &ChangeLog) -> bool;
}

impl Services {
    /// See [`Service::try_reuse`].
    pub fn try_reuse(
        &mut self,
        earlier: &RunContext,
        now: &RunContext,
        changes: &ChangeLog,
    ) -> bool {
        let Self { caller: _, facts: _, files, search, history, syntax, settings } = self;
        let all: [&mut dyn Service; 5] = [files, search, history, syntax, settings];
        all.into_iter().all(|service| service.try_reuse(earlier, now, changes))
    }

    /// The files of which the guest may have been told any text.
    pub fn files_read(&self, view: &View) -> Vec<String> {
        let mut paths = Vec::from_iter(self.files.decoded.iter().cloned());
        if self.search.has_searched || self.syntax.has_asked {
            paths.extend(view.listing().files.iter().map(|file| file.path.to_string()));
        }
        paths
    }
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    caller::add_to_linker(linker)?;
    facts::add_to_linker(linker)?;
    files::add_to_linker(linker)?;
    search::add_to_linker(linker)?;
    history::add_to_linker(linker)?;
    syntax::add_to_linker(linker)?;
    settings::add_to_linker(linker)?;
    network::add_to_linker(linker)?;
    wasi_files::replace_in(linker.allow_shadowing(true))
}

/// What a service has while it answers one call.
struct Call<'a, S> {
    service: &'a mut S,
    context: &'a RunContext,
    report: &'a mut ServiceReport,
    phase: Phase,
}

/// Tells wasmtime that an interface is implemented on a [`Call`].
struct HasCall<S>(PhantomData<S>);

impl<S: 'static> HasData for HasCall<S> {
    type Data<'a> = Call<'a, S>;
}

/// The outer error stops the guest; the inner one is returned to it.
type Served<T> = wasmtime::Result<Result<T, String>>;

impl<'a, S> Call<'a, S> {
    fn of(guest: &'a mut Guest, pick: fn(&mut Services) -> &mut S) -> Self {
        let Guest { services, context, report, phase, .. } = guest;
        Self { service: pick(services), context, report, phase: *phase }
    }

    /// Runs a function of a service that reads the project.
    fn serve<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, String>) -> Served<T> {
        if self.phase == Phase::Describe {
            return Ok(Err("the project cannot be read during `describe`".into()));
        }
        self.report.may_know_any_name = true;
        let result = work(self);
        // A service costs almost no fuel, so a guest that calls one in a loop might never yield.
        self.context.deadline.check()?;
        Ok(result)
    }
}

impl<S> Call<'_, S> {
    /// Lists the files, which is the host's work and so takes none of the guest's time.
    fn list_files(&self) {
        let view = &self.context.snapshot.view;
        if !view.is_listed() {
            self.context.deadline.excluding("listing the files", || view.listing());
        }
    }

    /// Brings the index up to date for a call that reads it, and notes what it leaves out.
    fn use_index(&mut self, scopes: &[String]) -> Result<Scopes, String> {
        let scopes = Scopes::new(scopes)?;
        self.use_index_without_skip_notices();
        let snapshot = &self.context.snapshot;
        self.report.skipped.add(&snapshot.search.prepare(), &scopes);
        self.report.skipped.add(&snapshot.view.listing().skipped, &scopes);
        Ok(scopes)
    }

    /// The same, for an answer that is no poorer for a file that was left out.
    fn use_index_without_skip_notices(&mut self) {
        let search = &self.context.snapshot.search;
        // The deadline waits only once, or searching in a loop would never reach it.
        if !search.is_prepared() {
            self.context.deadline.excluding("indexing", || search.prepare());
        }
        self.report.has_browsed = true;
    }
}

fn cannot_search(error: Damaged) -> String {
    format!("cannot search: {error}")
}

/// Collects a list for as long as it fits in a reply. It has the first item whatever that takes,
/// since an empty page ends a list.
fn bounded<T>(
    items: impl Iterator<Item = Result<T, String>>,
    size_of: impl Fn(&T) -> usize,
) -> Result<Vec<T>, String> {
    let mut list = Vec::new();
    let mut bytes = 0;
    for item in items {
        let item = item?;
        bytes += size_of(&item);
        if bytes > MAX_REPLY_BYTES && !list.is_empty() {
            break;
        }
        list.push(item);
    }
    Ok(list)
}

fn size_of_strings<'a>(strings: impl IntoIterator<Item = &'a String>) -> usize {
    strings.into_iter().map(|string| string.len() + STRING_OVERHEAD_BYTES).sum()
}

fn check_task_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_TASK_BYTES {
        return Err(format!("the text to search for is over {MAX_TASK_BYTES} bytes"));
    }
    Ok(())
}
