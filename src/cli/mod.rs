//! The command line: flags in, text or JSON out. It is public only for the binary's sake.

mod args;
mod author;
mod context;
mod output;
mod plugin;
mod project;
mod spinner;

use std::process::ExitCode;

use clap::Parser;
use serde_json::json;

use crate::error::{Error, Result};
use crate::host::{Host, Options};
use crate::storage::{self, Cache, MIB};
use args::{CacheCommand, Cli, Command, PluginCommand};
use output::Output;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output::new(cli.json);
    run(&cli, &output).unwrap_or_else(|error| {
        output.error(&error);
        ExitCode::FAILURE
    })
}

fn run(cli: &Cli, output: &Output) -> Result<ExitCode> {
    let with_host = |command: &dyn Fn(&Host) -> Result<ExitCode>| {
        raise_open_file_limit();
        let host = Host::open(Options { root: cli.root.clone(), limits: cli.limits.to_limits() })?;
        let status = spinner::while_showing(&host.progress, output, || command(&host));
        host.warnings().iter().for_each(|warning| output.warning(warning));
        status
    };
    let succeeded = |()| ExitCode::SUCCESS;
    match &cli.command {
        Command::Init(args) => with_host(&|host| project::init(host, args, output).map(succeeded)),
        Command::Status(args) => {
            with_host(&|host| project::status(host, args, output).map(succeeded))
        }
        Command::Context(args) if args.lists_frameworks() => {
            with_host(&|host| context::frameworks(host, &args.frameworks, output).map(succeeded))
        }
        Command::Context(args) => {
            let query = args.to_query();
            with_host(&|host| context::answer(host, &query, args.strict, cli.verbose, output))
        }
        Command::Plugin(PluginCommand::New { name, lang }) => {
            author::new(name, *lang, output).map(succeeded)
        }
        Command::Plugin(PluginCommand::Check { spec, tasks }) => {
            with_host(&|host| author::check(host, spec, tasks, cli.verbose, output))
        }
        Command::Plugin(PluginCommand::Update { name }) => {
            with_host(&|host| plugin::update(host, name.as_deref(), output).map(succeeded))
        }
        Command::Plugin(PluginCommand::Remove { name }) => {
            with_host(&|host| plugin::remove(host, name, output).map(succeeded))
        }
        Command::Cache(command) => cache(command, output).map(succeeded),
    }
}

fn cache(command: &CacheCommand, output: &Output) -> Result<()> {
    let folder = storage::cache_folder().ok_or_else(|| {
        Error::new("there is no home folder to keep a cache in").with_hint("set PROAGENT_CACHE_DIR")
    })?;
    let shown = folder.display().to_string();
    match command {
        CacheCommand::Dir => output.data(&json!({"path": shown}), |page| page.line(&shown)),
        CacheCommand::Clean => {
            let freed = Cache::clean().map_err(|error| Error::io("clean", &folder, &error))?;
            let summary = format!("Removed {:.1} MiB from {shown}", freed as f64 / MIB as f64);
            output.data(&json!({"path": shown, "removedBytes": freed}), |page| page.line(&summary))
        }
    }
}

/// Each framework may hold a hundred files, and macOS starts a process with room for 256.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        const WANTED: u64 = 8192;
        let limit = getrlimit(Resource::Nofile);
        if limit.current.is_some_and(|current| current < WANTED) {
            let current = Some(limit.maximum.map_or(WANTED, |maximum| maximum.min(WANTED)));
            setrlimit(Resource::Nofile, Rlimit { current, ..limit }).ok();
        }
    }
}
