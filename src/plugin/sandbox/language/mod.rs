//! Runs a language. Each file gets a new instance, which has no folders and no services, so nothing
//! passes from one file to the next, and a crash costs only that file.

mod statements;
mod wire;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use proagent_base::answer::Diagnostic;
use proagent_base::limits::Limits;
use proagent_base::storage::MIB;
use proagent_code::outline::Parsed;
use proagent_code::syntax::language::{LanguageInfo, ParseFailure, Parser};
use wasmtime::component::{Component, Instance, InstancePre, Linker, ResourceTable};
use wasmtime::{Engine, Store, Trap};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use self::wire::{names, parser};
use super::guest::{MAX_HANDLES, closed_wasi, seed};
use super::instance::FUEL_BETWEEN_YIELDS;
use super::link::{PARSER, cause};
use super::memory::{MAX_TRANSFER_BYTES, MemoryLimiter};
use super::{MAX_LOADED, Sandbox, preview, refuse};
use crate::plugin::{Cancellation, Plugin};

// What one file may use. These are fixed, so that a cached result never depends on a user's limits.
// Sound code takes a tenth of this fuel.
const FUEL_PER_FILE: u64 = 1_000_000_000;
const FUEL_PER_BYTE: u64 = 30_000;
const MEMORY_BYTES: u64 = 512 * MIB;

/// Fuel stops a language that spins. This stops one that sleeps.
const TIME_PER_FILE: Duration = Duration::from_secs(3);
const TIME_PER_BYTE: Duration = Duration::from_micros(6);

/// The start of the name of the export that a language may have besides its parser.
const NAMES: &str = "proagent:context/names@";

/// A language that is ready to start, and where its exports are.
#[derive(Clone)]
struct Linked {
    ready: InstancePre<LanguageGuest>,
    parser: parser::GuestIndices,
    names: Option<names::GuestIndices>,
}

/// The languages whose code is loaded.
#[derive(Default)]
pub struct LoadedLanguages {
    linker: OnceLock<Result<Linker<LanguageGuest>, String>>,
    /// By the hash of each one's bytes, the oldest first.
    linked: Mutex<IndexMap<String, Linked>>,
}

struct LanguageGuest {
    wasi: WasiCtx,
    table: ResourceTable,
    memory: MemoryLimiter,
}

impl WasiView for LanguageGuest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl LoadedLanguages {
    /// An error completes a sentence that begins with the language's name.
    fn link(&self, engine: &Engine, component: &Component) -> Result<Linked, String> {
        let signature = component.component_type();
        check_exports(signature.exports(engine).map(|(name, _)| name))?;
        let has_names = signature.exports(engine).any(|(name, _)| name.starts_with(NAMES));
        let ready = self.linker(engine)?.instantiate_pre(component).map_err(lacking_import)?;
        let mismatch = |error| format!("does not match the interface ({})", cause(&error));
        let parser = parser::GuestIndices::new(&ready).map_err(mismatch)?;
        let names = has_names.then(|| names::GuestIndices::new(&ready));
        Ok(Linked { names: names.transpose().map_err(mismatch)?, parser, ready })
    }

    /// Finds at once most of what [`link`](Self::link) would.
    fn check_before_compiling(&self, engine: &Engine, wasm: &[u8]) -> Result<(), String> {
        let Some(preview) = preview::of(engine, wasm) else { return Ok(()) };
        check_exports(preview.exports.iter().map(String::as_str))?;
        let Some(imports) = preview.imports else { return Ok(()) };
        self.linker(engine)?.instantiate_pre(&imports).map(drop).map_err(lacking_import)
    }

    fn linker(&self, engine: &Engine) -> Result<&Linker<LanguageGuest>, &String> {
        let new = || {
            let mut linker = Linker::new(engine);
            let added = wasmtime_wasi::p2::add_to_linker_async(&mut linker);
            added.map(|()| linker).map_err(|error| cause(&error))
        };
        self.linker.get_or_init(new).as_ref()
    }
}

fn check_exports<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    if names.any(|name| name.starts_with(PARSER)) {
        return Ok(());
    }
    Err("is not a language: it does not export `proagent:context/parser`".into())
}

fn lacking_import(error: wasmtime::Error) -> String {
    format!("needs an import that no language gets ({})", cause(&error))
}

/// One language, which is compiled when it is first needed.
pub struct SandboxedLanguage {
    sandbox: Arc<Sandbox>,
    plugin: Plugin,
    /// They bound only the compiling.
    limits: Limits,
    linked: OnceLock<Result<Linked, Diagnostic>>,
}

impl SandboxedLanguage {
    pub fn new(sandbox: Arc<Sandbox>, plugin: Plugin, limits: Limits) -> Self {
        Self { sandbox, plugin, limits, linked: OnceLock::new() }
    }

    /// Compiles it, and asks for its files and its version.
    pub fn describe(&self) -> Result<(LanguageInfo, String), Diagnostic> {
        let linked = self.linked().as_ref().map_err(Clone::clone)?;
        let describe = async |store: &mut Store<_>, instance: Instance| {
            linked.parser.load(&mut *store, &instance)?.call_describe(store).await
        };
        // The caller may be running a guest, and one thread can run only one.
        let described = std::thread::scope(|it| it.spawn(|| call(linked, 0, describe)).join());
        match described {
            Ok(Ok(info)) => Ok(wire::info(info)),
            Ok(Err(failure)) => Err(refuse(&self.plugin, &failure.cause)),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }

    fn linked(&self) -> &Result<Linked, Diagnostic> {
        self.linked.get_or_init(|| self.load())
    }

    fn load(&self) -> Result<Linked, Diagnostic> {
        let (Self { sandbox, plugin, limits, .. }, loaded) = (self, &self.sandbox.languages);
        if let Some(linked) = loaded.linked.lock().get(&plugin.sha256) {
            return Ok(linked.clone());
        } else if plugin.script.is_some() {
            return Err(refuse(plugin, "is JavaScript, and a language must be a component"));
        }
        let runtime =
            sandbox.runtime().map_err(|it| refuse(plugin, &format!("cannot run here: {it}")))?;
        let component = sandbox.compiler.component(
            &runtime.engine,
            plugin,
            limits,
            &Cancellation::default(),
            &|wasm| loaded.check_before_compiling(&runtime.engine, wasm),
        )?;
        let linked = loaded.link(&runtime.engine, &component).map_err(|it| refuse(plugin, &it))?;
        let mut all = loaded.linked.lock();
        all.insert(plugin.sha256.clone(), linked.clone());
        if all.len() > MAX_LOADED {
            all.shift_remove_index(0);
        }
        Ok(linked)
    }
}

impl Parser for SandboxedLanguage {
    fn is_prepared(&self) -> bool {
        self.linked.get().is_some()
    }

    fn prepare(&self) {
        self.linked();
    }

    fn parse(&self, text: &str, extension: &str) -> Result<Parsed, ParseFailure> {
        let linked = self.linked().as_ref().map_err(|failure| ParseFailure {
            cause: format!("did not load ({})", failure.message),
            is_certain: false,
        })?;
        let parse = async |store: &mut Store<_>, instance: Instance| {
            let Some(names) = &linked.names else {
                let parser = linked.parser.load(&mut *store, &instance)?;
                return Ok(parser.call_parse(store, text, extension).await?.map(wire::parsed));
            };
            let names = names.load(&mut *store, &instance)?;
            Ok(names.call_parse(store, text, extension).await?.map(|(parsed, stated)| Parsed {
                statements: statements::statements(stated),
                ..wire::parsed(parsed)
            }))
        };
        // Its message is left out, since a language may say nothing but ranges and kinds.
        let gave_up = |_| ParseFailure { cause: "gave up".into(), is_certain: true };
        call(linked, text.len(), parse)?.map_err(gave_up)
    }
}

/// Makes one call into a new instance, with the budget for a file of `bytes`.
fn call<T>(
    linked: &Linked,
    bytes: usize,
    call: impl AsyncFnOnce(&mut Store<LanguageGuest>, Instance) -> wasmtime::Result<T>,
) -> Result<T, ParseFailure> {
    let mut table = ResourceTable::new();
    table.set_max_capacity(MAX_HANDLES);
    let wasi = seed(&mut closed_wasi()).build();
    let memory = MemoryLimiter::new(MEMORY_BYTES);
    let mut store = Store::new(linked.ready.engine(), LanguageGuest { wasi, table, memory });
    store.limiter(|guest| &mut guest.memory);
    store.set_hostcall_fuel(MAX_TRANSFER_BYTES as usize);
    let run = async {
        store.set_fuel(FUEL_PER_FILE + FUEL_PER_BYTE * bytes as u64)?;
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_YIELDS))?;
        let instance = linked.ready.instantiate_async(&mut store).await?;
        call(&mut store, instance).await
    };
    let certain = |cause: &str| ParseFailure { cause: cause.into(), is_certain: true };
    let uncertain = |cause: &str| ParseFailure { cause: cause.into(), is_certain: false };
    let executor = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let executor = executor.map_err(|_| uncertain("could not be started"))?;
    let limit = TIME_PER_FILE + TIME_PER_BYTE * bytes as u32;
    let error = match executor.block_on(async { tokio::time::timeout(limit, run).await }) {
        Ok(Ok(outcome)) => return Ok(outcome),
        Ok(Err(error)) => error,
        Err(_) => return Err(uncertain("ran out of time")),
    };
    Err(match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => certain("used all its fuel"),
        _ if store.data().memory.has_refused => uncertain("ran out of memory"),
        Some(_) => certain("crashed"),
        None => uncertain("crashed"),
    })
}
