//! Plugins: finding their bytes, compiling them, and running them in the sandbox.

mod authorities;
pub mod compile;
mod messages;
mod needs;
pub mod packed;
pub mod redaction;
pub mod sandbox;
pub mod source;
mod tools;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use messages::{Fact, Info, RawSnippet, Request, Retrieval};
pub use needs::{NeededHost, Needs, Setting};
use proagent_base::storage::{self, MIB};
use proagent_view::{IgnoreOverride, Mount};
pub use tools::{Caller, Offer, TOOLS_CAPABILITY, Tool, ToolProgress};

pub const MAX_COMPONENT_BYTES: u64 = 64 * MIB;

/// What every WebAssembly file begins with.
const WASM_MAGIC: &[u8] = b"\0asm";

/// Something that can be run.
pub struct Plugin {
    /// What to call it in messages.
    pub label: String,
    /// Borrowed, and compressed, if it is built into the program.
    pub wasm: Cow<'static, [u8]>,
    /// The SHA-256 of the component's file, in hex.
    pub sha256: String,
    /// Set if `wasm` is the JavaScript runtime.
    pub script: Option<Script>,
    /// Set if it is a component that has a folder of data.
    pub data: Option<Data>,
    /// What it can read of its own, in words, if that was copied from this machine for a grant.
    pub copied: Option<String>,
    /// What in its packages will not work as it does under Node, in sentences.
    pub caveats: Vec<String>,
}

/// The folder that a component finds at `/data`.
pub struct Data {
    /// Changes when the data does. If that was fetched or copied, it is the hash of all the plugin's files.
    pub version: String,
    pub mount: Arc<Mount>,
    /// The folder's path in `mount`, which shows nothing else.
    pub path: String,
    pub ignore_override: IgnoreOverride,
    /// Holds the data while it runs, when it is a copy or there is no cache to keep it in.
    pub _temporary: Option<tempfile::TempDir>,
}

/// The module that the JavaScript runtime is to load.
pub struct Script {
    /// Its path in the guest.
    pub entry: String,
    /// The path of its package's program, which is a server unless `entry` exports an adapter.
    pub bin: Option<String>,
    /// The path of the mount that never changes, if its code was fetched or copied.
    pub pinned: Option<String>,
    pub sha256: String,
    /// Where its code is, if that is outside the project.
    pub mounts: Vec<(Arc<Mount>, IgnoreOverride)>,
    /// Holds the code while it runs, when it is a copy or there is no cache to keep it in.
    pub _temporary: Option<tempfile::TempDir>,
}

/// Set by a caller that no longer wants its answer.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<OnceLock<Instant>>);

impl Plugin {
    /// A component that has no other files.
    fn component(label: String, wasm: Cow<'static, [u8]>, sha256: String) -> Self {
        Self { label, wasm, sha256, script: None, data: None, copied: None, caveats: Vec::new() }
    }

    /// The same for two instances only if they run the same code with the same settings,
    /// languages and grant.
    fn key(&self, context: &sandbox::RunContext) -> String {
        let settings = &context.settings;
        let languages = context.snapshot.syntax.fingerprint();
        let hash = self.code_sha256();
        let grant = serde_json::to_string(&context.grant.as_deref()).unwrap_or_default();
        let launch = self.script.as_ref().map(|it| it.launch(context)).unwrap_or_default();
        let parts = [self.sha256.as_str(), &launch, hash, settings, &languages, &grant];
        storage::key(&parts.map(str::as_bytes))
    }

    /// The hash of its own code. It covers a script's other files, or a component's data, only if
    /// those were fetched or copied.
    pub fn code_sha256(&self) -> &str {
        let of_script = self.script.as_ref().map(|script| &script.sha256);
        of_script.or(self.data.as_ref().map(|data| &data.version)).unwrap_or(&self.sha256)
    }

    /// The component itself. A bundled one has to be decompressed.
    fn unpacked(&self) -> Cow<'_, [u8]> {
        if self.is_bundled() {
            packed::unpack(&self.wasm).into()
        } else {
            Cow::Borrowed(&self.wasm)
        }
    }

    /// Whether its Wasm is our own, as the JavaScript runtime is whoever wrote the module.
    fn is_bundled(&self) -> bool {
        matches!(self.wasm, Cow::Borrowed(_))
    }
}

impl Script {
    /// The JSON that tells the runtime what to run.
    fn launch(&self, context: &sandbox::RunContext) -> String {
        let launch = serde_json::json!({
            "entry": self.entry,
            "bin": self.bin,
            "pinned": self.pinned,
            "args": context.flags.args,
            "env": context.flags.env,
            "hasGrant": context.grant.is_some(),
        });
        launch.to_string()
    }
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.get_or_init(Instant::now);
    }

    pub fn is_set(&self) -> bool {
        self.is_older_than(Duration::ZERO)
    }

    fn is_older_than(&self, time: Duration) -> bool {
        self.0.get().is_some_and(|when| when.elapsed() >= time)
    }
}
