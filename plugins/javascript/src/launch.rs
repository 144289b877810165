//! What the host asks the runtime to run. It comes as JSON, in the argument after the program's name.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::vfs;

#[derive(Default, Deserialize, Hash)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    /// The module that may export an adapter.
    pub entry: String,
    /// The program that is a server, unless `entry` is another module and exports an adapter.
    pub bin: Option<String>,
    /// A folder whose files never change.
    pinned: Option<String>,
    /// A server's arguments.
    pub args: Vec<String>,
    /// A server's environment.
    pub env: BTreeMap<String, String>,
    /// Whether it may use the network. WASI's random numbers are then real.
    pub has_grant: bool,
}

/// The `entry` is empty if the host gave no such argument.
pub fn get() -> &'static Launch {
    static LAUNCH: OnceLock<Launch> = OnceLock::new();
    LAUNCH.get_or_init(|| {
        let arguments = wasip2::cli::environment::get_arguments();
        arguments.get(1).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    })
}

impl Launch {
    /// Whether what `path` names can never change.
    pub fn pins(&self, path: &str) -> bool {
        self.pinned.as_ref().is_some_and(|folder| vfs::relative_to(folder, path).is_some())
    }
}
