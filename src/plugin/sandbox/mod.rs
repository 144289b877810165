//! Compiles a component and runs it under limits. A guest reaches the world only through what is
//! linked here, and whatever it does comes back as a value.

mod bindings;
mod clock;
mod compile;
mod engine;
mod failure;
mod filesystem;
mod inspect;
mod instance;
mod memory;
mod output;
mod scratch;
mod services;
mod state;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use bindings::{Info, Query, Retrieval};
pub use clock::{Cancellation, Clock, Supervised};
pub use inspect::MAX_COMPONENT_BYTES;
pub use instance::{Instance, Purpose, Trace};
pub use state::Phase;

use crate::answer::{Code, Diagnostic};
use crate::engine::Workspace;
use crate::engine::view::{Mount, Reach};
use crate::limits::Limits;
use crate::progress::Progress;
use crate::storage::{self, Cache};

/// Something that can be run.
pub struct Plugin {
    /// What to call it in messages.
    pub label: String,
    pub wasm: Cow<'static, [u8]>,
    /// The SHA-256 of `wasm`, in hex.
    pub sha256: String,
    /// Set if `wasm` is the JavaScript runtime.
    pub script: Option<Script>,
}

impl Plugin {
    /// The same for two instances only if they run the same code with the same settings.
    fn key(&self, settings: &str) -> String {
        let (entry, hash) = self.script.as_ref().map_or(("", ""), |it| (&it.entry, &it.sha256));
        storage::key(&[self.sha256.as_str(), entry, hash, settings].map(str::as_bytes))
    }
}

/// The module that the JavaScript runtime is to load.
pub struct Script {
    /// Its path in the guest.
    pub entry: String,
    pub sha256: String,
    /// Where its code is, if that is outside the project.
    pub mounts: Vec<(Arc<Mount>, Reach)>,
    /// Holds the code while it runs, when there is no cache to keep it in.
    pub _temporary: Option<tempfile::TempDir>,
}

/// Everything that one instance is given.
#[derive(Clone)]
pub struct Grant {
    pub workspace: Arc<Workspace>,
    pub reach: Reach,
    /// A JSON object.
    pub settings: String,
    pub limits: Limits,
    pub clock: Arc<Clock>,
}

pub struct Sandbox {
    runtime: OnceLock<Result<engine::Runtime, String>>,
    compiling: compile::Turns,
    cache: Cache,
    progress: Progress,
}

impl Sandbox {
    pub fn new(cache: Cache, progress: Progress) -> Self {
        Self { runtime: OnceLock::new(), compiling: compile::Turns::default(), cache, progress }
    }

    /// Sets the engine up. A caller with nothing else to do can save the first plugin that time.
    pub fn prepare(&self) {
        self.runtime().ok();
    }

    fn runtime(&self) -> Result<&engine::Runtime, &String> {
        self.runtime.get_or_init(|| engine::Runtime::new().map_err(|it| format!("{it:#}"))).as_ref()
    }

    /// Compiles the plugin, unless that is cached, and readies an instance of it.
    pub fn start(
        &self,
        plugin: &Plugin,
        grant: Grant,
        purpose: Purpose,
    ) -> Result<Instance, Diagnostic> {
        let refuse = |problem: &str| {
            Diagnostic::new(Code::LoadFailed, format!("`{}` {problem}", plugin.label))
        };
        let runtime =
            self.runtime().map_err(|error| refuse(&format!("cannot run here: {error}")))?;
        let component = compile::component(self, &runtime.engine, plugin, &grant.clock);
        let linked = component.and_then(|component| inspect::link(runtime, &component));
        let linked = linked.map_err(|problem| refuse(&problem))?;
        Instance::new(self, linked, plugin, grant, purpose)
            .map_err(|error| refuse(&format!("cannot be started: {error:#}")))
    }
}
