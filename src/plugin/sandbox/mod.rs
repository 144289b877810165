//! Runs a compiled plugin under limits. A guest, which is a running plugin, reaches the world only
//! through what is linked here, and whatever it does comes back as a value.

mod bindings;
mod deadline;
mod failure;
mod guest;
mod instance;
mod language;
mod link;
mod memory;
mod output;
mod phase;
mod preview;
mod purpose;
mod scratch;
mod services;
mod supervised;

use std::sync::{Arc, OnceLock};

pub use deadline::Deadline;
use indexmap::IndexMap;
pub use instance::{Instance, Trace};
use language::LoadedLanguages;
pub use language::SandboxedLanguage;
use link::{Linked, Runtime};
use parking_lot::Mutex;
pub use phase::Phase;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::grant::Grant;
use proagent_base::limits::Limits;
use proagent_base::progress::Progress;
use proagent_base::storage::Cache;
use proagent_code::Snapshot;
use proagent_view::IgnoreOverride;
pub use purpose::Purpose;
pub use services::ServiceReport;
pub use services::network::{Requests, Wanted};
pub use supervised::Supervised;

use super::compile::Compiler;
use super::{Cancellation, Plugin};
use crate::project::ServerFlags;

/// The most plugins whose code stays loaded. A project has no more frameworks than this.
const MAX_LOADED: usize = 32;

/// Everything that one instance is given.
#[derive(Clone)]
pub struct RunContext {
    pub snapshot: Arc<Snapshot>,
    pub ignore_override: IgnoreOverride,
    /// If set, the snapshot has only what this shares.
    pub grant: Option<Arc<Grant>>,
    /// A JSON object.
    pub settings: String,
    pub flags: ServerFlags,
    pub limits: Limits,
    pub deadline: Arc<Deadline>,
    pub cancellation: Cancellation,
    /// Whether the instance may serve later queries, so that what it reads is worth recording.
    pub may_be_kept: bool,
}

pub struct Sandbox {
    runtime: OnceLock<Result<Runtime, String>>,
    compiler: Compiler,
    /// By the hash of each plugin's bytes, the oldest first.
    loaded: Mutex<IndexMap<String, Linked>>,
    languages: LoadedLanguages,
    cache: Cache,
    progress: Progress,
}

impl Sandbox {
    pub fn new(cache: Cache, progress: Progress) -> Self {
        let compiler = Compiler::new(cache.clone(), progress.clone());
        Self {
            runtime: OnceLock::new(),
            compiler,
            loaded: Mutex::default(),
            languages: LoadedLanguages::default(),
            cache,
            progress,
        }
    }

    /// Sets wasmtime up, and loads the code of `likely` if that is cached. A caller with nothing else
    /// to do can save the first plugin that time.
    pub fn prepare(&self, likely: Option<&Plugin>) {
        let Ok(runtime) = self.runtime() else { return };
        let Some(plugin) = likely else { return };
        // The lock is held, so that the plugin's own thread waits for this in place of repeating it.
        let mut loaded = self.loaded.lock();
        if !loaded.contains_key(&plugin.sha256)
            && let Some(component) = self.compiler.cached(&runtime.engine, plugin)
            && let Ok(linked) = runtime.link(&component)
        {
            loaded.insert(plugin.sha256.clone(), linked);
        }
    }

    /// Whether the plugin can start without being compiled.
    pub fn is_compiled(&self, plugin: &Plugin) -> bool {
        self.prepare(Some(plugin));
        self.loaded.lock().contains_key(&plugin.sha256)
    }

    fn runtime(&self) -> Result<&Runtime, &String> {
        self.runtime.get_or_init(|| Runtime::new().map_err(|it| format!("{it:#}"))).as_ref()
    }

    /// Compiles the plugin, unless that is done, and readies an instance of it.
    pub fn start(
        &self,
        plugin: &Plugin,
        context: RunContext,
        purpose: Purpose,
    ) -> Result<Instance, Diagnostic> {
        let linked = self.load(plugin, &context)?;
        Instance::new(self, linked, plugin, context, purpose)
            .map_err(|error| refuse(plugin, &format!("cannot be started: {error:#}")))
    }

    fn load(&self, plugin: &Plugin, context: &RunContext) -> Result<Linked, Diagnostic> {
        if let Some(linked) = self.loaded.lock().get(&plugin.sha256) {
            return Ok(linked.clone());
        }
        let runtime =
            self.runtime().map_err(|it| refuse(plugin, &format!("cannot run here: {it}")))?;
        let component = self.compiler.component(
            &runtime.engine,
            plugin,
            &context.limits,
            &context.cancellation,
            &|wasm| runtime.check_before_compiling(wasm),
        )?;
        let linked = runtime.link(&component).map_err(|problem| refuse(plugin, &problem))?;
        let mut loaded = self.loaded.lock();
        loaded.insert(plugin.sha256.clone(), linked.clone());
        if loaded.len() > MAX_LOADED {
            loaded.shift_remove_index(0);
        }
        Ok(linked)
    }
}

fn refuse(plugin: &Plugin, problem: &str) -> Diagnostic {
    Diagnostic::new(Code::LoadFailed, format!("`{}` {problem}", plugin.label))
}
