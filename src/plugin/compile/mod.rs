//! Turns a plugin's bytes into native code.
//!
//! No fuel meters the compiler, and a tiny component can be built to exhaust it. So it runs in a
//! child process, which has limits on memory and time and can be stopped.

mod child;
mod code_cache;
mod form;
mod parent;
mod settings;

use std::time::Duration;

pub use child::run_compiler_if_asked;
use code_cache::CodeCache;
use parking_lot::Mutex;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::limits::Limits;
use proagent_base::progress::Progress;
use proagent_base::remedy::Remedy;
use proagent_base::storage::{Cache, MIB};
use serde::{Deserialize, Serialize};
pub(super) use settings::new_engine;
use wasmtime::Engine;
use wasmtime::component::Component;

use super::{Cancellation, Plugin};

/// The most third-party plugins that are compiled at once. It bounds the memory of all together.
const MAX_RUNNING: usize = 4;

/// How often a waiting thread looks whether its turn has come, or it is to give up.
const POLL: Duration = Duration::from_millis(10);

pub struct Compiler {
    cache: Cache,
    progress: Progress,
    /// How many third-party plugins are being compiled.
    running: Mutex<usize>,
}

/// What compiling one plugin may use.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Budget {
    time: Duration,
    memory_mib: u64,
}

/// Why there is no native code.
#[derive(Clone, Serialize, Deserialize)]
enum Failure {
    /// Completes a sentence that begins with the plugin's name.
    Refused(String),
    OutOfMemory,
    TimedOut,
    Cancelled,
}

impl Budget {
    /// The budget grows with a guest's limits. Lowering those must not keep a plugin from compiling.
    fn of(wasm: &[u8], limits: &Limits) -> Self {
        let usual = Limits::default();
        // A plugin takes about half a second for each MiB, on two cores that are not busy.
        let for_size = Duration::from_secs(2 * wasm.len() as u64 / MIB);
        Self {
            time: limits.timeout.max(usual.timeout).saturating_mul(4).saturating_add(for_size),
            memory_mib: limits.max_memory_mib.max(usual.max_memory_mib).saturating_mul(4),
        }
    }
}

impl Compiler {
    pub fn new(cache: Cache, progress: Progress) -> Self {
        Self { cache, progress, running: Mutex::new(0) }
    }

    /// The plugin's native code, if it has been compiled before.
    pub fn cached(&self, engine: &Engine, plugin: &Plugin) -> Option<Component> {
        CodeCache::of(&self.cache, engine, plugin)?.load(engine)
    }

    /// The plugin's native code, from the cache if it is there. Otherwise `check` may refuse it first.
    pub fn component(
        &self,
        engine: &Engine,
        plugin: &Plugin,
        limits: &Limits,
        cancellation: &Cancellation,
        check: &dyn Fn(&[u8]) -> Result<(), String>,
    ) -> Result<Component, Diagnostic> {
        let cached = CodeCache::of(&self.cache, engine, plugin);
        if let Some(component) = cached.as_ref().and_then(|it| it.load(engine)) {
            return Ok(component);
        }
        let _span = tracing::debug_span!("compile").entered();
        let _step = self.progress.begin(format!("compiling {}", plugin.label));
        // A bundled plugin takes seconds, and the next query will want it too.
        let cancellation =
            if plugin.is_bundled() { &Cancellation::default() } else { cancellation };
        let wasm = plugin.unpacked();
        let budget = Budget::of(&wasm, limits);
        let checked = if plugin.is_bundled() {
            Ok(())
        } else {
            form::check(&wasm).and_then(|()| check(&wasm))
        };
        checked
            .map_err(Failure::Refused)
            .and_then(|()| {
                self.compile_once(engine, plugin, &wasm, cached.as_ref(), budget, cancellation)
            })
            .map_err(|failure| failure.describe(plugin, budget))
    }

    /// Compiles, unless another thread or process does so first.
    fn compile_once(
        &self,
        engine: &Engine,
        plugin: &Plugin,
        wasm: &[u8],
        cached: Option<&CodeCache>,
        budget: Budget,
        cancellation: &Cancellation,
    ) -> Result<Component, Failure> {
        let lock = cached.and_then(|it| it.lock_unless(budget.time, || cancellation.is_set()));
        if let Some(cached) = cached {
            if let Some(component) = cached.load(engine) {
                return Ok(component);
            }
            cached.recent_failure(budget).map_or(Ok(()), Err)?;
        }

        let compiled = self.compile(engine, plugin, wasm, budget, cancellation);
        if let Some(cached) = cached.filter(|_| lock.is_some()) {
            match &compiled {
                Ok(code) => cached.store(code),
                Err(failure @ (Failure::OutOfMemory | Failure::TimedOut))
                    if !plugin.is_bundled() =>
                {
                    cached.store_failure(failure, budget);
                }
                Err(_) => {}
            }
        }
        code_cache::load_fresh(engine, &compiled?)
            .map_err(|it| Failure::Refused(form::invalid(&it)))
    }

    fn compile(
        &self,
        engine: &Engine,
        plugin: &Plugin,
        wasm: &[u8],
        budget: Budget,
        cancellation: &Cancellation,
    ) -> Result<Vec<u8>, Failure> {
        let _turn = if plugin.is_bundled() { None } else { Some(self.take_turn(cancellation)?) };
        match parent::start(budget) {
            Some(Ok(child)) => parent::compile(child, wasm, budget, cancellation),
            Some(Err(error)) if !plugin.is_bundled() => {
                Err(Failure::Refused(format!("cannot be compiled, as no process starts: {error}")))
            }
            None if !plugin.is_bundled() => Err(Failure::Refused(
                "cannot be compiled under limits, as this program does not call \
                 `proagent::run_compiler_if_asked()` first in `main`"
                    .into(),
            )),
            _ => parent::compile_here(engine, wasm, budget, cancellation),
        }
    }

    fn take_turn(&self, cancellation: &Cancellation) -> Result<Turn<'_>, Failure> {
        while !cancellation.is_set() {
            let mut running = self.running.lock();
            if *running < MAX_RUNNING {
                *running += 1;
                return Ok(Turn(&self.running));
            }
            drop(running);
            std::thread::sleep(POLL);
        }
        Err(Failure::Cancelled)
    }
}

/// Counts as a running compilation until it is dropped.
struct Turn<'a>(&'a Mutex<usize>);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.lock() -= 1;
    }
}

impl Failure {
    fn describe(self, plugin: &Plugin, budget: Budget) -> Diagnostic {
        let say =
            |code, problem: &str| Diagnostic::new(code, format!("`{}` {problem}", plugin.label));
        match self {
            Self::Refused(problem) => say(Code::LoadFailed, &problem),
            Self::OutOfMemory => {
                let problem = format!(
                    "took over {} MiB to compile, which is four times the limit on memory",
                    budget.memory_mib
                );
                say(Code::MemoryLimit, &problem).with_remedy(Remedy::RaiseMemory)
            }
            Self::TimedOut => {
                let problem = format!("took over {} s to compile", budget.time.as_secs());
                say(Code::Timeout, &problem).with_remedy(Remedy::RaiseTimeout)
            }
            Self::Cancelled => say(Code::Timeout, "was not compiled, as the query was cancelled"),
        }
    }
}
