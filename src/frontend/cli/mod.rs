//! The command line: flags in, text or JSON out. It is public only for the binary's sake.

mod adapters;
mod agents;
mod args;
mod author;
mod author_args;
mod cache;
mod call;
mod context;
mod edc;
mod grant_args;
mod help;
mod logging;
mod output;
mod plugin;
mod project;
mod server_args;
mod shown_flags;
mod spinner;

use std::io;
use std::process::ExitCode;

use args::{
    AdaptersCommand, AgentArgs, AnswerArgs, CacheCommand, Cli, Command, EdcCommand, PluginCommand,
};
use clap::{CommandFactory, Parser};
use output::{Output, quiet_if_closed};
use proagent_base::error::Result;

use crate::edc::Docs;
use crate::frontend::agents::hook::Hook;
use crate::frontend::mcp;
use crate::frontend::setup::GrantRequest;
use crate::host::{Host, Navigation, Query};
use crate::project::{current_folder, find_root};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    crate::run_compiler_if_asked();
    let arguments = agents::without_shell_ending(std::env::args_os().collect());
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            // Parsing again gives the same error, with help that shows only the flags that apply.
            let described = shown_flags::described_commands().try_get_matches_from(&arguments);
            return wrong_usage(&described.err().unwrap_or(error));
        }
    };
    let output = Output::new(cli.json);
    logging::start(&output);
    run(&cli, &output).unwrap_or_else(|error| {
        output.error(&error);
        ExitCode::FAILURE
    })
}

/// Two commands answer to other programs, which give clap's status 2 a meaning of their own.
fn wrong_usage(error: &clap::Error) -> ExitCode {
    let matches = Cli::command().ignore_errors(true).try_get_matches().unwrap_or_default();
    match matches.subcommand().filter(|_| error.use_stderr()) {
        Some(("hook", _)) => agents::give_up(&error.to_string(), &Output::new(false)),
        Some(("edc", rest)) if rest.subcommand_name() == Some("classify") => {
            error.print().ok();
            edc::USAGE.into()
        }
        _ => {
            error.print().ok();
            if let Some(command) = intended_command(error) {
                Output::new(false).note(&format!("try `proagent {command}`"));
            }
            ExitCode::from(error.exit_code() as u8)
        }
    }
}

/// What people guess from other tools, which is too far from our word for clap to suggest it.
fn intended_command(error: &clap::Error) -> Option<&'static str> {
    match error.get(clap::error::ContextKind::InvalidSubcommand)?.to_string().as_str() {
        "find" | "query" | "ask" | "grep" => Some("context TASK"),
        "refs" | "callers" | "usages" => Some("references NAME"),
        "map" | "symbols" => Some("outline PATH"),
        "cat" | "show" => Some("read TARGET"),
        "blame" | "log" => Some("history TARGET"),
        "list" | "ls" | "frameworks" => Some("context frameworks"),
        "add" => Some("init --context-framework SPEC"),
        _ => None,
    }
}

fn exit_status(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(cli: &Cli, output: &Output) -> Result<ExitCode> {
    let with_host = |command: &dyn Fn(&Host) -> Result<ExitCode>| {
        raise_open_file_limit();
        let host = Host::open(cli.to_options())?;
        let status = spinner::while_showing(host.progress(), output, || command(&host));
        for warning in host.warnings() {
            output.warning(&warning);
        }
        // The process is about to end, and unloading code piece by piece would only delay that.
        std::mem::forget(host);
        status
    };
    let root = || find_root(cli.root.as_deref(), &current_folder()?);
    // A monorepo may keep its EDC docs in a folder below its root.
    let docs = || -> Result<Docs> {
        let root = root()?;
        let nearest = Docs::nearest(&current_folder()?);
        Ok(nearest
            .filter(|it| cli.root.is_none() && it.root.starts_with(&root))
            .unwrap_or(Docs::at(root)))
    };
    let ask = |query: Query, args: &AnswerArgs, grant: Option<GrantRequest>| {
        with_host(&|host| {
            let grant = grant.as_ref().map(|typed| typed.resolve(host)).transpose()?;
            let query = Query { grant, ..args.apply_to(query.clone()) };
            // A script that takes a missing answer for a failure would rather wait.
            let host = if args.strict { &host.patient() } else { host };
            context::answer(host, &query, args.strict, cli.verbose, output)
        })
    };
    let navigate =
        |navigation, target: &str, args| ask(Query::navigate(navigation, target), args, None);
    let succeeded = |()| ExitCode::SUCCESS;
    match &cli.command {
        Command::Init(args) => {
            with_host(&|host| project::init(&host.patient(), args, output).map(succeeded))
        }
        Command::Status(args) => {
            with_host(&|host| project::status(host, args, output).map(succeeded))
        }
        Command::Context(args) if args.lists_frameworks() => with_host(&|host| {
            context::frameworks(host, &args.answer.frameworks, output).map(succeeded)
        }),
        Command::Context(args) => {
            let named = args.answer.frameworks.len();
            let query = Query { settings: args.settings.to_settings(named)?, ..args.to_query() };
            ask(query, &args.answer, args.grant.to_request(named)?)
        }
        Command::References { name, only, answer } => {
            let query = Query::navigate(Navigation::References, name);
            ask(Query { only: only.clone(), ..query }, answer, None)
        }
        Command::Callees { target, answer } => navigate(Navigation::Callees, target, answer),
        Command::Outline { path, answer } => {
            navigate(Navigation::Outline, path.as_deref().unwrap_or_default(), answer)
        }
        Command::Read { targets, answer } => {
            navigate(Navigation::Read, &targets.join("\n"), answer)
        }
        Command::History(args) => navigate(Navigation::History, &args.target, &args.answer),
        Command::Impact { change, answer } => {
            navigate(Navigation::Impact, &change.join("\n"), answer)
        }
        Command::Call(args) => with_host(&|host| call::run(host, args, cli.verbose, output)),
        Command::Plugin(PluginCommand::New { name, lang }) => {
            author::new(name, *lang, output).map(succeeded)
        }
        Command::Plugin(PluginCommand::Check(args)) => {
            with_host(&|host| author::check(&host.patient(), args, cli.verbose, output))
        }
        Command::Plugin(PluginCommand::Update { name }) => with_host(&|host| {
            plugin::update(&host.patient(), name.as_deref(), output).map(succeeded)
        }),
        Command::Plugin(PluginCommand::Remove { name }) => {
            with_host(&|host| plugin::remove(host, name, output).map(succeeded))
        }
        Command::Mcp { wait, server } => {
            raise_open_file_limit();
            match server {
                Some(name) => mcp::serve_tools_of(cli.to_options(), name).map(succeeded),
                None => mcp::serve(cli.to_options(), *wait).map(succeeded),
            }
        }
        Command::Install(args) if args.user => {
            agents::install(None, args, cli.to_options(), output)
        }
        Command::Install(args) => {
            let status = agents::install(Some(&docs()?.root), args, cli.to_options(), output)?;
            if args.on_prompt && status == ExitCode::SUCCESS {
                agents::warn_of_unaccepted(cli.to_options(), output);
            }
            Ok(status)
        }
        Command::Uninstall(args) => {
            let root = if args.user { None } else { Some(docs()?.root) };
            agents::uninstall(root.as_deref(), args, output).map(succeeded)
        }
        &Command::Hook { common: AgentArgs { agent, mode }, forget } => {
            Ok(agents::hook(&Hook { agent, options: cli.to_options(), mode }, forget, output))
        }
        Command::Edc(EdcCommand::Classify { ignore, manifest }) => {
            edc::classify(manifest, ignore, output)
        }
        Command::Edc(EdcCommand::Status { strict }) => edc::status(&docs()?, *strict, output),
        Command::Edc(EdcCommand::Doctor { ignore }) => edc::doctor(&docs()?, ignore, output),
        Command::Adapters(AdaptersCommand::Validate { folder, installation }) => {
            let folder = folder.clone().map_or_else(root, Ok)?;
            adapters::validate(&folder, *installation, output)
        }
        Command::Cache(CacheCommand::Dir) => cache::dir(output).map(succeeded),
        Command::Cache(CacheCommand::Clean) => cache::clean(output).map(succeeded),
        &Command::Cache(CacheCommand::Warm { accepted }) => with_host(&|host| {
            spinner::while_logging(host.progress(), output, || {
                cache::warm(&host.patient(), accepted, output)
            })
        }),
        Command::Completions { shell } => {
            quiet_if_closed(help::completions(*shell, &mut io::stdout())).map(succeeded)
        }
        Command::Man => quiet_if_closed(help::manual(&mut io::stdout().lock())).map(succeeded),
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
