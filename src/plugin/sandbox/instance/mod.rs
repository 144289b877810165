//! One running guest, and the calls into it. After any failure it must be thrown away.

mod tools;

use std::future::{Future, poll_fn};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::remedy::Remedy;
use proagent_base::storage::{self, Cache, MIB};
use proagent_base::text::one_line;
use wasmtime::{Store, WasmBacktrace};

use super::bindings::with_needs::Declaring;
use super::bindings::with_tools::Offering;
use super::link::Linked;
use super::memory::MAX_TRANSFER_BYTES;
use super::scratch::Scratch;
use super::services::Guest;
use super::{Deadline, Phase, Purpose, RunContext, Sandbox, ServiceReport, bindings, failure};
use crate::plugin::{Info, Needs, Plugin, Request, Retrieval, TOOLS_CAPABILITY};

/// About a millisecond's work, so that a spinning guest still meets its deadline.
pub const FUEL_BETWEEN_YIELDS: u64 = 5_000_000;

/// How far an instance may grow after its first answer and still be kept. Memory never shrinks.
const MAX_GROWTH_BYTES: usize = 16 * MIB as usize;

const MAX_CAPABILITIES: usize = 32;

pub struct Instance {
    store: Store<Guest>,
    linked: Linked,
    exports: Option<bindings::Plugin>,
    /// None for a plugin that does not export its needs.
    declaring: Option<Declaring>,
    /// None for a plugin that has no tools.
    offering: Option<Arc<Offering>>,
    executor: tokio::runtime::Runtime,
    scratch: Option<Scratch>,
    cache: Cache,
    is_script: bool,
    key: String,
    /// How things stood when `discover` ended.
    discovered: Discovered,
    /// Its memory after its first answer.
    usual_memory: Option<usize>,
    /// What a script took to load, until `discover` has been charged for it.
    loading: Option<CallRecord>,
    trace: Trace,
}

#[derive(Default)]
struct Discovered {
    report: ServiceReport,
    cache_fingerprint: Option<u64>,
}

/// What a guest did, for its author.
#[derive(Clone, Default)]
pub struct Trace {
    pub calls: Vec<CallRecord>,
    pub memory_bytes: usize,
    /// The end of what it printed.
    pub output: String,
    pub backtrace: Option<String>,
    pub refused_reads: Vec<String>,
    pub refused_writes: Vec<String>,
    pub has_more_refusals: bool,
    /// Whether a script took up its saved state, so that its `discover` did not run.
    pub was_restored: bool,
    /// Each with what came of it.
    pub requests: Vec<String>,
}

#[derive(Clone)]
pub struct CallRecord {
    pub phase: Phase,
    pub time: Duration,
    pub fuel: u64,
}

impl Instance {
    pub(super) fn new(
        sandbox: &Sandbox,
        linked: Linked,
        plugin: &Plugin,
        context: RunContext,
        purpose: Purpose,
    ) -> wasmtime::Result<Self> {
        let key = plugin.key(&context);
        let open = || {
            let _step =
                sandbox.progress.begin(format!("waiting for the cache of {}", plugin.label));
            Scratch::open(&sandbox.cache, &key, plugin, &context, purpose)
        };
        let scratch = match purpose {
            Purpose::Describe => None,
            Purpose::QueryWithoutCache => Scratch::temporary(),
            _ => open(),
        };
        let mut executor = tokio::runtime::Builder::new_current_thread();
        if context.grant.is_some() {
            executor.enable_io();
        }
        let guest = Guest::new(plugin, context, scratch.as_ref().map(|it| it.folder.as_path()));
        let mut store = Store::new(linked.engine(), guest);
        store.limiter(|guest| &mut guest.memory);
        store.set_hostcall_fuel(MAX_TRANSFER_BYTES as usize);
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_YIELDS))?;
        Ok(Self {
            store,
            linked,
            exports: None,
            declaring: None,
            offering: None,
            executor: executor.enable_time().build()?,
            scratch,
            cache: sandbox.cache.clone(),
            is_script: plugin.script.is_some(),
            key,
            discovered: Discovered::default(),
            usual_memory: None,
            loading: None,
            trace: Trace::default(),
        })
    }

    /// Starts the guest and asks what it is. This must be the first call. What it returns is bounded,
    /// and safe to show.
    pub fn describe(&mut self) -> Result<Info, Diagnostic> {
        let linked = self.linked.clone();
        let (exports, declaring, offering, info) =
            self.call(Phase::Describe, async |store, _| {
                let instance = linked.instance_pre().instantiate_async(&mut *store).await?;
                let exports = bindings::Plugin::new(&mut *store, &instance)?;
                let declaring = Declaring::new(&mut *store, &instance).ok();
                let offering = Offering::new(&mut *store, &instance).ok();
                let info = exports.proagent_context_framework().call_describe(store).await?;
                Ok((exports, declaring, offering, info))
            })?;
        self.exports = Some(exports);
        self.declaring = declaring;
        // The JavaScript runtime has the export whatever it runs.
        let has_tools = !self.is_script || info.capabilities == [TOOLS_CAPABILITY];
        self.offering = offering.filter(|_| has_tools).map(Arc::new);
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

    /// What it says that it needs, exactly as it gave that. It runs under the rules of `describe`.
    pub fn needs(&mut self) -> Result<Needs, Diagnostic> {
        let Some(declaring) = self.declaring.take() else { return Ok(Needs::default()) };
        let declared = self.call(Phase::Describe, async |store, _| {
            declaring.proagent_context_needs().call_declare(store).await
        })?;
        declared
            .map(bindings::needs_from_wire)
            .map_err(|message| failure::returned(self.store.data(), &message))
    }

    pub fn discover(&mut self) -> Result<(), Diagnostic> {
        let snapshot = self.store.data().context.snapshot.clone();
        let roots: Vec<String> =
            snapshot.view.mounts().iter().map(|it| it.guest_path.clone()).collect();
        let result = self.call(Phase::Discover, async |store, exports| {
            exports
                .expect("`describe` came first")
                .proagent_context_framework()
                .call_discover(store, &roots)
                .await
        })?;
        result.map_err(|message| self.failed(failure::returned(self.store.data(), &message)))?;
        let guest = self.store.data();
        if self.has_met_full_disk() || guest.context.deadline.has_cut_short() {
            self.discard_cache();
        } else if let Some(scratch) = &mut self.scratch {
            if guest.wasi_files.was_cache_written() {
                let mut seen = guest.seen();
                // Only for a server, which seldom looks at the project, is it worth telling names apart.
                seen.names.take_if(|_| !self.is_script || self.offering.is_none());
                scratch.record(&self.cache, &snapshot.view, &seen);
            }
            scratch.unlock();
        }
        if self.store.data().context.may_be_kept {
            let report = self.store.data().report.clone();
            self.discovered = Discovered { report, cache_fingerprint: self.cache_fingerprint() };
        }
        Ok(())
    }

    /// Whether `discover` could not write to `/cache` for want of space on its disk.
    pub fn has_met_full_disk(&self) -> bool {
        self.store.data().wasi_files.has_met_full_disk()
    }

    /// Readies an instance that has answered for another query. None if a new one might answer
    /// differently, or if it has grown.
    pub fn try_reuse(mut self, plugin: &Plugin, context: RunContext) -> Option<Self> {
        let memory = self.store.data().memory.used;
        let holds = self.key == plugin.key(&context)
            && memory <= *self.usual_memory.get_or_insert(memory) + MAX_GROWTH_BYTES
            && self.cache_fingerprint() == self.discovered.cache_fingerprint
            && self.store.data_mut().try_reuse(plugin, context, self.scratch.as_ref());
        self.store.data_mut().report.clone_from(&self.discovered.report);
        self.trace = Trace::default();
        holds.then_some(self)
    }

    /// Another process may refill or clean the folder at any time.
    fn cache_fingerprint(&self) -> Option<u64> {
        storage::fingerprint(&self.scratch.as_ref()?.folder)
    }

    /// The reply is exactly as the guest gave it.
    pub fn retrieve(&mut self, request: &Request) -> Result<Retrieval, Diagnostic> {
        let query = &bindings::to_wire(request);
        self.store.data_mut().services.facts.wanted_roles = request.roles.clone();
        let result = self.call(Phase::Retrieve, async |store, exports| {
            exports
                .expect("`describe` came first")
                .proagent_context_framework()
                .call_retrieve(store, query)
                .await
        })?;
        let reply = result.map_err(|message| failure::returned(self.store.data(), &message))?;
        let mut retrieval = bindings::from_wire(reply);
        self.store.data_mut().services.facts.add_to(&mut retrieval);
        Ok(retrieval)
    }

    /// What the services have to tell the user.
    pub fn report(&self) -> ServiceReport {
        let guest = self.store.data();
        let mut report = guest.report.clone();
        report.warnings.extend(guest.wasi_files.limits_met());
        report.is_cut_short = guest.context.deadline.has_cut_short();
        report.requests = guest.network.gate.log();
        report
    }

    pub fn trace(&self) -> Trace {
        let guest = self.store.data();
        Trace {
            memory_bytes: guest.memory.used,
            output: guest.stdout.text() + &guest.stderr.text(),
            refused_reads: guest.report.refused_reads.iter().cloned().collect(),
            refused_writes: guest.report.refused_writes.iter().cloned().collect(),
            has_more_refusals: guest.report.has_more_refusals,
            was_restored: guest.stderr.was_restored(),
            requests: guest.network.gate.log().lines,
            calls: self.trace.calls.iter().chain(&self.loading).cloned().collect(),
            backtrace: self.trace.backtrace.clone(),
        }
    }

    fn call<T>(
        &mut self,
        phase: Phase,
        call: impl AsyncFnOnce(&mut Store<Guest>, Option<&bindings::Plugin>) -> wasmtime::Result<T>,
    ) -> Result<T, Diagnostic> {
        // A script's first call loads its modules, which can be far more work than `describe` may do.
        let is_loading = self.is_script && self.exports.is_none();
        let charged_to = if is_loading { Phase::Discover } else { phase };
        let spent = self.loading.take_if(|_| phase == Phase::Discover);
        let (spent_time, spent_fuel) = spent.map(|it| (it.time, it.fuel)).unwrap_or_default();

        let guest = self.store.data_mut();
        let deadline = guest.context.deadline.clone();
        let limits = charged_to.limits(&guest.context.limits);
        guest.phase = phase;
        guest.memory.has_refused = false;
        guest.wasi_files.set_cache_writable(phase == Phase::Discover);
        guest.network.gate.set_open(phase != Phase::Describe);

        let _span = tracing::debug_span!("call", export = phase.name()).entered();
        let work = if is_loading {
            "loading the module, which counts as `discover`,".to_owned()
        } else {
            format!("`{}`", phase.name())
        };
        let seconds = limits.timeout.as_secs_f64();
        let started = Instant::now();
        let timed_out = Diagnostic::new(Code::Timeout, format!("{work} took over {seconds} s"))
            .with_remedy(Remedy::RaiseTimeout);
        let running = deadline.start(limits.timeout.saturating_sub(spent_time), timed_out);
        let result = self.store.set_fuel(limits.fuel - spent_fuel).and_then(|()| {
            self.executor
                .block_on(until_deadline(&deadline, call(&mut self.store, self.exports.as_ref())))
        });
        drop(running);

        let fuel = limits.fuel - self.store.get_fuel().unwrap_or(0);
        let mut record =
            CallRecord { phase: charged_to, time: spent_time + started.elapsed(), fuel };
        if is_loading {
            self.loading = Some(record);
            record = CallRecord { phase, time: Duration::ZERO, fuel: 0 };
        }
        self.trace.calls.push(record);
        let stack = self.store.data().stderr.take_stack().filter(|_| self.is_script);
        result.map_err(|error| {
            let out_of_fuel = format!("{work} used all its fuel ({})", limits.fuel);
            let mut failure = failure::stopped(self.store.data(), &error, out_of_fuel);
            self.trace.backtrace = error.downcast_ref::<WasmBacktrace>().map(ToString::to_string);
            let is_too_slow = matches!(failure.code, Code::Timeout | Code::FuelExhausted);
            if let Some(stack) = stack.filter(|_| is_too_slow) {
                failure = failure::with_place(failure, &stack);
                self.trace.backtrace = Some(stack);
            }
            self.failed(failure)
        })
    }

    fn failed(&mut self, failure: Diagnostic) -> Diagnostic {
        self.discard_cache();
        failure
    }

    fn discard_cache(&mut self) {
        if let Some(scratch) = &mut self.scratch {
            scratch.discard();
        }
    }
}

/// Runs `call` until the deadline, which moves on while the host does its own work.
async fn until_deadline<T>(
    deadline: &Deadline,
    call: impl Future<Output = wasmtime::Result<T>>,
) -> wasmtime::Result<T> {
    let mut call = pin!(call);
    let mut alarm = pin!(tokio::time::sleep(Duration::ZERO));
    poll_fn(|task| {
        if let Poll::Ready(result) = call.as_mut().poll(task) {
            return Poll::Ready(result);
        }
        deadline.check()?;
        // A sleeping guest does not wake the executor, so something else has to.
        if let Some(time) = deadline.next_check() {
            alarm.as_mut().reset(time.into());
            if alarm.as_mut().poll(task).is_ready() {
                task.waker().wake_by_ref();
            }
        }
        Poll::Pending
    })
    .await
}
