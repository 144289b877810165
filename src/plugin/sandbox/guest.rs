//! Sets a guest up with WASI and its services, and readies it for a later query.

use std::path::Path;

use proagent_base::storage::MIB;
use proagent_view::WORKSPACE;
use rand::SeedableRng;
use rand::rngs::StdRng;
use wasmtime::component::ResourceTable;
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxBuilder};

use super::memory::MemoryLimiter;
use super::output::Output;
use super::scratch::Scratch;
use super::services::network::Network;
use super::services::wasi_files::{self, WasiFiles};
use super::services::{Guest, ServiceReport, Services};
use super::{Phase, RunContext};
use crate::plugin::Plugin;

/// Streams, timers and the like, all together.
pub const MAX_HANDLES: usize = 10_000;

const MAX_RANDOM_BYTES: u64 = MIB;

impl Guest {
    /// `scratch` is the folder to mount as `/cache`.
    pub fn new(plugin: &Plugin, context: RunContext, scratch: Option<&Path>) -> Self {
        let stdout = Output::default();
        let stderr = Output::default();
        let mut wasi = closed_wasi();
        wasi.stdout(stdout.clone())
            .stderr(stderr.clone())
            .initial_cwd(WORKSPACE)
            // Each guest has a thread of its own, and can open only regular files.
            .allow_blocking_current_thread(true);
        if let Some(script) = &plugin.script {
            wasi.args(&["proagent-js", &script.entry]);
        }
        // If another process has just cleaned the cache, the guest goes without.
        let scratch = scratch
            .filter(|it| wasi.preopened_dir(it, wasi_files::CACHE, FsPerms::ReadWrite).is_ok());

        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        Self {
            wasi: wasi.build(),
            table,
            phase: Phase::Describe,
            memory: MemoryLimiter::new(context.limits.max_memory_mib.saturating_mul(MIB)),
            wasi_files: WasiFiles::new(&context, plugin, scratch),
            network: Network::new(&context),
            context,
            stdout,
            stderr,
            services: Services::default(),
            report: ServiceReport::default(),
        }
    }

    /// Moves the guest on to a later query's `context`, unless anything that it read has changed.
    /// Its `/cache` may also hold what an earlier instance read.
    pub fn try_reuse(
        &mut self,
        plugin: &Plugin,
        context: RunContext,
        scratch: Option<&Scratch>,
    ) -> bool {
        let Some(changes) = self.wasi_files.changes(&context, plugin) else { return false };
        if changes.changes_visibility()
            || !changes.is_empty() && scratch.is_some_and(|it| !it.holds_in(&context.snapshot.view))
            || !self.services.try_reuse(&self.context, &context, &changes)
            || !self.wasi_files.try_reuse(&changes, &mut self.table)
        {
            return false;
        }
        self.context = context;
        self.network.gate.clear_log();
        self.stdout.clear();
        self.stderr.clear();
        true
    }

    /// The files of the view that it has read before `retrieve`, by their paths in results.
    pub fn files_read(&self) -> Vec<String> {
        let view = &self.context.snapshot.view;
        let opened = self.wasi_files.opened.iter().filter_map(|real| view.display_path(real));
        opened.chain(self.services.files_read(view)).collect()
    }
}

/// WASI with no folders, no sockets and no environment.
pub fn closed_wasi() -> WasiCtxBuilder {
    let mut wasi = WasiCtx::builder();
    wasi.allow_tcp(false)
        .allow_udp(false)
        .allow_ip_name_lookup(false)
        // Seeded, so that even hash maps iterate in the same order on every run.
        .secure_random(StdRng::seed_from_u64(1))
        .insecure_random(StdRng::seed_from_u64(2))
        .insecure_random_seed(3)
        .max_random_size(MAX_RANDOM_BYTES);
    wasi
}
