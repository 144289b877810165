//! What the host holds for one running guest.

use std::path::Path;

use rand::SeedableRng;
use rand::rngs::StdRng;
use wasmtime::component::ResourceTable;
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};

use super::filesystem::{self, Filesystem};
use super::memory::MemoryLimiter;
use super::output::Output;
use super::{Grant, Plugin};
use crate::engine::view::{Skipped, WORKSPACE};
use crate::limits::Limits;
use crate::storage::MIB;

/// Streams, timers and the like, all together.
pub const MAX_HANDLES: usize = 10_000;

const MAX_RANDOM_BYTES: u64 = MIB;

/// Which export is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Describe,
    Discover,
    Retrieve,
}

impl Phase {
    pub fn limits(self, limits: &Limits) -> Limits {
        if self == Self::Discover { limits.for_preparing() } else { limits.clone() }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Describe => "describe",
            Self::Discover => "discover",
            Self::Retrieve => "retrieve",
        }
    }
}

pub struct State {
    pub wasi: WasiCtx,
    pub table: ResourceTable,
    pub grant: Grant,
    pub phase: Phase,
    pub memory: MemoryLimiter,
    pub filesystem: Filesystem,
    pub stdout: Output,
    pub stderr: Output,
    /// What the services could not read for this guest.
    pub skipped: Skipped,
    /// What the index leaves out, once the guest has searched.
    pub unindexed: Option<Skipped>,
    /// What the history shows depends on too much to compare, so such a guest is never kept.
    pub has_read_history: bool,
}

impl State {
    /// `scratch` is the folder to mount as `/cache`.
    pub fn new(plugin: &Plugin, grant: Grant, scratch: Option<&Path>) -> Self {
        let (stdout, stderr) = (Output::default(), Output::default());
        let mut wasi = WasiCtx::builder();
        wasi.stdout(stdout.clone())
            .stderr(stderr.clone())
            .initial_cwd(WORKSPACE)
            // Each guest has a thread of its own, and can open only regular files.
            .allow_blocking_current_thread(true)
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            // Seeded, so that even hash maps iterate in the same order on every run.
            .secure_random(StdRng::seed_from_u64(1))
            .insecure_random(StdRng::seed_from_u64(2))
            .insecure_random_seed(3)
            .max_random_size(MAX_RANDOM_BYTES);
        if let Some(script) = &plugin.script {
            wasi.args(&["proagent-js", &script.entry]);
        }
        // If another process has just cleaned the cache, the guest goes without.
        let scratch = scratch
            .filter(|it| wasi.preopened_dir(it, filesystem::CACHE, FsPerms::ReadWrite).is_ok());

        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        Self {
            wasi: wasi.build(),
            table,
            phase: Phase::Describe,
            memory: MemoryLimiter::new(grant.limits.max_memory_mib.saturating_mul(MIB)),
            filesystem: Filesystem::new(&grant, plugin.script.as_ref(), scratch),
            grant,
            stdout,
            stderr,
            skipped: Skipped::default(),
            unindexed: None,
            has_read_history: false,
        }
    }

    /// Moves the guest on to a later query's `grant`, unless anything that it saw has changed.
    pub fn renew(&mut self, plugin: &Plugin, grant: Grant) -> bool {
        let (now, then) = (&grant.workspace, &self.grant.workspace);
        now.succeed(then);
        let holds = !self.has_read_history
            && now.history.agrees_with(&then.history, &now.view)
            && self.filesystem.renew(&grant, plugin.script.as_ref(), &mut self.table);
        (self.grant, self.unindexed) = (grant, None);
        self.stdout.clear();
        self.stderr.clear();
        holds
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}
