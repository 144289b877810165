//! One running guest, and the calls into it. After any failure it must be thrown away.

use std::future::{Future, poll_fn};
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use wasmtime::{Store, WasmBacktrace};

use super::bindings::{self, Info, PluginPre, Query, Retrieval};
use super::scratch::Scratch;
use super::state::{Phase, State};
use super::{Clock, Grant, Plugin, Sandbox, failure};
use crate::answer::{Code, Diagnostic};
use crate::engine::view::Skipped;
use crate::storage::{self, Cache, MIB};
use crate::text::one_line;

/// The most that the host allocates for the arguments or the result of one call.
pub const MAX_TRANSFER_BYTES: u64 = 64 * MIB;

/// About a millisecond's work, so that a spinning guest still meets its deadline.
const FUEL_BETWEEN_YIELDS: u64 = 5_000_000;

/// How far an instance may grow after its first answer and still be kept. Memory never shrinks.
const MAX_GROWTH_BYTES: usize = 16 * MIB as usize;

const MAX_CAPABILITIES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only `describe` is called, so there is no `/cache`.
    Describe,
    Query,
    /// A query that starts with an empty `/cache`.
    ColdQuery,
    /// A query in which a script keeps its `/cache` but not its saved state, so `discover` runs.
    Rediscovery,
}

pub struct Instance {
    store: Store<State>,
    linked: PluginPre<State>,
    exports: Option<bindings::Plugin>,
    executor: tokio::runtime::Runtime,
    scratch: Option<Scratch>,
    cache: Cache,
    is_script: bool,
    key: String,
    /// How things stood when `discover` ended.
    discovered: Discovered,
    /// Its memory after its first answer.
    usual_memory: Option<usize>,
    trace: Trace,
}

#[derive(Default)]
struct Discovered {
    skipped: Skipped,
    cache_fingerprint: Option<u64>,
}

/// What a guest did, for its author.
#[derive(Clone, Default)]
pub struct Trace {
    pub calls: Vec<Call>,
    pub memory_bytes: usize,
    /// The end of what it printed.
    pub output: String,
    pub backtrace: Option<String>,
    pub refused_reads: Vec<String>,
    pub refused_writes: Vec<String>,
}

#[derive(Clone)]
pub struct Call {
    pub phase: Phase,
    pub time: Duration,
    pub fuel: u64,
}

impl Instance {
    pub(super) fn new(
        sandbox: &Sandbox,
        linked: PluginPre<State>,
        plugin: &Plugin,
        grant: Grant,
        purpose: Purpose,
    ) -> wasmtime::Result<Self> {
        let key = plugin.key(&grant.settings);
        let open = || {
            let _step =
                sandbox.progress.begin(format!("waiting for the cache of {}", plugin.label));
            Scratch::open(&sandbox.cache, &key, plugin, &grant, purpose)
        };
        let scratch = (purpose != Purpose::Describe).then(open).flatten();
        let state = State::new(plugin, grant, scratch.as_ref().map(|it| it.folder.as_path()));
        let mut store = Store::new(linked.engine(), state);
        store.limiter(|state| &mut state.memory);
        store.set_hostcall_fuel(MAX_TRANSFER_BYTES as usize);
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_YIELDS))?;
        Ok(Self {
            store,
            linked,
            exports: None,
            executor: tokio::runtime::Builder::new_current_thread().enable_time().build()?,
            scratch,
            cache: sandbox.cache.clone(),
            is_script: plugin.script.is_some(),
            key,
            discovered: Discovered::default(),
            usual_memory: None,
            trace: Trace::default(),
        })
    }

    /// Comes first. What it returns is bounded, and safe to show.
    pub fn describe(&mut self) -> Result<Info, Diagnostic> {
        let linked = self.linked.clone();
        let (exports, info) = self.call(Phase::Describe, async |store, _| {
            let exports = linked.instantiate_async(&mut *store).await?;
            let info = exports.proagent_context_framework().call_describe(store).await?;
            Ok((exports, info))
        })?;
        self.exports = Some(exports);
        // `describe` cannot return an error, so the JavaScript runtime reports one this way.
        if self.is_script && info.name.is_empty() {
            let failure = failure::returned(self.store.data(), &info.description);
            let message = format!("cannot load the module: {}", one_line(&info.description, 1000));
            let failure = if failure.code == Code::PluginError {
                Diagnostic::new(Code::LoadFailed, message)
            } else {
                failure
            };
            return Err(self.failed(failure));
        }
        let capabilities = info.capabilities.iter().take(MAX_CAPABILITIES);
        Ok(Info {
            name: one_line(&info.name, 64),
            version: one_line(&info.version, 64),
            description: one_line(&info.description, 300),
            capabilities: capabilities.map(|name| one_line(name, 64)).collect(),
        })
    }

    pub fn discover(&mut self) -> Result<(), Diagnostic> {
        let workspace = self.store.data().grant.workspace.clone();
        let roots: Vec<String> =
            workspace.view.mounts().iter().map(|it| it.guest_path.clone()).collect();
        let result = self.call(Phase::Discover, async |store, exports| {
            exports
                .expect("`describe` came first")
                .proagent_context_framework()
                .call_discover(store, &roots)
                .await
        })?;
        result.map_err(|message| self.failed(failure::returned(self.store.data(), &message)))?;
        if let Some(scratch) = &mut self.scratch {
            scratch.keep(
                &self.cache,
                &workspace.view,
                self.store.data().filesystem.was_cache_written(),
            );
        }
        Ok(())
    }

    /// Notes what `renewed` compares with. Only an instance that may be kept needs this, straight
    /// after `discover`.
    pub fn note_discovered(&mut self) {
        let skipped = self.store.data().skipped.clone();
        self.discovered = Discovered { skipped, cache_fingerprint: self.cache_fingerprint() };
    }

    /// Readies an instance that has answered for another query. None if a new one might answer
    /// differently, or if it has grown.
    pub fn renewed(mut self, plugin: &Plugin, grant: Grant) -> Option<Self> {
        let memory = self.store.data().memory.used;
        let holds = self.key == plugin.key(&grant.settings)
            && memory <= *self.usual_memory.get_or_insert(memory) + MAX_GROWTH_BYTES
            && self.cache_fingerprint() == self.discovered.cache_fingerprint
            && self.store.data_mut().renew(plugin, grant);
        self.store.data_mut().skipped.clone_from(&self.discovered.skipped);
        self.trace = Trace::default();
        holds.then_some(self)
    }

    /// Another process may refill or clean the folder at any time.
    fn cache_fingerprint(&self) -> Option<u64> {
        storage::fingerprint(&self.scratch.as_ref()?.folder)
    }

    /// The reply is exactly as the guest gave it.
    pub fn retrieve(&mut self, query: &Query) -> Result<Retrieval, Diagnostic> {
        let result = self.call(Phase::Retrieve, async |store, exports| {
            exports
                .expect("`describe` came first")
                .proagent_context_framework()
                .call_retrieve(store, query)
                .await
        })?;
        result.map_err(|message| failure::returned(self.store.data(), &message))
    }

    /// What the host could not read for the guest, and the limits that it met and survived.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let state = self.store.data();
        let skipped =
            state.skipped.summary().map(|summary| Diagnostic::new(Code::Skipped, summary));
        let limits =
            state.filesystem.limits_met().map(|limit| Diagnostic::new(Code::Warning, limit));
        skipped.into_iter().chain(limits).collect()
    }

    pub fn trace(&self) -> Trace {
        let state = self.store.data();
        Trace {
            memory_bytes: state.memory.used,
            output: state.stdout.text() + &state.stderr.text(),
            refused_reads: state.filesystem.refusals.reads(),
            refused_writes: state.filesystem.refusals.writes(),
            ..self.trace.clone()
        }
    }

    fn call<T>(
        &mut self,
        phase: Phase,
        call: impl AsyncFnOnce(&mut Store<State>, Option<&bindings::Plugin>) -> wasmtime::Result<T>,
    ) -> Result<T, Diagnostic> {
        let state = self.store.data_mut();
        let (clock, limits) = (state.grant.clock.clone(), phase.limits(&state.grant.limits));
        (state.phase, state.memory.has_refused) = (phase, false);
        state.filesystem.set_cache_writable(phase == Phase::Discover);

        let (name, started) = (phase.name(), Instant::now());
        let seconds = limits.timeout.as_secs_f64();
        let overdue =
            format!("`{name}` took over {seconds} s; raise the limit with `--timeout SECONDS`");
        let running = clock.start(limits.timeout, overdue);
        let result = self.store.set_fuel(limits.fuel).and_then(|()| {
            self.executor
                .block_on(until_overdue(&clock, call(&mut self.store, self.exports.as_ref())))
        });
        drop(running);

        let fuel = limits.fuel - self.store.get_fuel().unwrap_or(0);
        self.trace.calls.push(Call { phase, time: started.elapsed(), fuel });
        result.map_err(|error| {
            self.trace.backtrace = error.downcast_ref::<WasmBacktrace>().map(ToString::to_string);
            self.failed(failure::stopped(self.store.data(), &error, limits.fuel))
        })
    }

    fn failed(&mut self, failure: Diagnostic) -> Diagnostic {
        self.scratch.iter_mut().for_each(Scratch::discard);
        failure
    }
}

/// Runs `call` until the clock's deadline, which moves on while the host does its own work.
async fn until_overdue<T>(
    clock: &Clock,
    call: impl Future<Output = wasmtime::Result<T>>,
) -> wasmtime::Result<T> {
    let (mut call, mut alarm) = (pin!(call), pin!(tokio::time::sleep(Duration::ZERO)));
    poll_fn(|context| {
        if let Poll::Ready(result) = call.as_mut().poll(context) {
            return Poll::Ready(result);
        }
        clock.check()?;
        // A sleeping guest does not wake the executor, so something else has to.
        if let Some(time) = clock.next_check() {
            alarm.as_mut().reset(time.into());
            if alarm.as_mut().poll(context).is_ready() {
                context.waker().wake_by_ref();
            }
        }
        Poll::Pending
    })
    .await
}
