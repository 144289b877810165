//! Sets a guest up with WASI and its services, and readies it for a later query.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proagent_base::storage::MIB;
use proagent_view::WORKSPACE;
use rand::SeedableRng;
use rand::rngs::StdRng;
use wasmtime::component::ResourceTable;
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxBuilder};

use super::memory::MemoryLimiter;
use super::output::Output;
use super::scratch::{Scratch, Seen};
use super::services::network::Network;
use super::services::wasi_files::{self, WasiFiles};
use super::services::{ChangeLog, Guest, ServiceReport, Services};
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
        // A service may rely on its clients' keys and nonces never to repeat.
        if context.grant.is_none() {
            seed(&mut wasi);
        }
        wasi.stdout(stdout.clone())
            .stderr(stderr.clone())
            .initial_cwd(WORKSPACE)
            // Each guest has a thread of its own, and can open only regular files.
            .allow_blocking_current_thread(true);
        if let Some(script) = &plugin.script {
            wasi.args(&["proagent-js", &script.launch(&context)]);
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
            || self.wasi_files.has_read_any_of(&changes)
        {
            return false;
        }
        self.move_on(context, &changes);
        self.stdout.clear();
        self.stderr.clear();
        true
    }

    /// Moves a guest that serves a connection on to a later call's `context`, whatever it has read. False
    /// if a file has become hidden or visible, since it may remember the one or have ruled out the other.
    pub fn try_follow(&mut self, plugin: &Plugin, context: RunContext) -> bool {
        let changes = self.wasi_files.changes(&context, plugin);
        let Some(changes) = changes.filter(|it| !it.changes_visibility()) else { return false };
        self.services = Services::default();
        self.report = ServiceReport::default();
        self.move_on(context, &changes);
        true
    }

    fn move_on(&mut self, context: RunContext, changes: &ChangeLog) {
        self.wasi_files.follow(changes, &mut self.table);
        self.context = context;
        self.network.gate.start_over();
    }

    /// What it has learnt of the view before `retrieve`.
    pub fn seen(&self) -> Seen {
        let view = &self.context.snapshot.view;
        let in_view = |paths: &BTreeSet<PathBuf>| {
            Vec::from_iter(paths.iter().filter_map(|real| view.display_path(real)))
        };
        let WasiFiles { opened, found, .. } = &self.wasi_files;
        Seen {
            files_read: [in_view(opened), self.services.files_read(view)].concat(),
            names: (!self.report.may_know_any_name).then(|| in_view(found)),
        }
    }
}

/// WASI with no folders, no sockets and no environment.
pub fn closed_wasi() -> WasiCtxBuilder {
    let mut wasi = WasiCtx::builder();
    wasi.allow_tcp(false)
        .allow_udp(false)
        .allow_ip_name_lookup(false)
        .max_random_size(MAX_RANDOM_BYTES);
    wasi
}

/// Gives the same random numbers on every run, so that even hash maps iterate in the same order.
pub fn seed(wasi: &mut WasiCtxBuilder) -> &mut WasiCtxBuilder {
    wasi.secure_random(StdRng::seed_from_u64(1))
        .insecure_random(StdRng::seed_from_u64(2))
        .insecure_random_seed(3)
}
