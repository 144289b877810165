//! The commands and their flags. The doc comments here are the `--help` text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use proagent_base::facts::ReferenceKind;
use proagent_base::limits::Limits;

use super::author_args::{CheckArgs, SettingArgs};
use super::grant_args::GrantArgs;
use super::server_args::{CallArgs, ServerArgs};
use crate::edc::Mode;
use crate::frontend::agents::Agent;
use crate::frontend::author::Language;
use crate::frontend::setup::InitRequest;
use crate::host::{Options, Query, Remote};

/// Searches a project's code for coding agents, and adds context from sandboxed plugins, called frameworks
#[derive(Parser)]
#[command(
    name = "proagent",
    version,
    after_help = "Example:\n  proagent context \"where are retries scheduled\""
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,

    /// The project's folder [default: the nearest with proagent.toml, .proagent/session.json, .git, .jj or .sl]
    #[arg(long, global = true, value_name = "PATH", display_order = 100)]
    pub root: Option<PathBuf>,

    /// Show what each plugin printed, used and was refused
    #[arg(long, global = true, display_order = 100)]
    pub verbose: bool,

    /// Go on without the limits of the project's `adapter.json` files
    #[arg(long, global = true, display_order = 100, hide_short_help = true)]
    pub no_project_adapters: bool,

    #[command(flatten)]
    pub limits: LimitArgs,
}

impl Cli {
    pub fn to_options(&self) -> Options {
        Options {
            root: self.root.clone(),
            limits: self.limits.to_limits(),
            ignores_project_adapters: self.no_project_adapters,
            ..Options::default()
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Search the code for a name, a question or a bug report
    ///
    /// The task goes to each of the project's frameworks, which are the plugins that answer tasks.
    /// Without any setup that is the built-in search. `proagent context frameworks` lists them all.
    #[command(
        visible_alias = "search",
        after_help = "Example:\n  proagent context how are retries scheduled --scope src --json"
    )]
    Context(ContextArgs),
    /// List every definition and use of a name
    #[command(after_help = "Example:\n  proagent references Charge.settle --scope src")]
    References {
        /// Bare, as in `settle`, or one definition: `Charge.settle`, PATH:NAME or PATH:LINE
        name: String,
        /// List only the lines with this role; it can be repeated
        #[arg(long, value_name = "ROLE", value_parser = role_parser(), value_delimiter = ',')]
        only: Vec<ReferenceKind>,
        #[command(flatten)]
        answer: AnswerArgs,
    },
    /// List the definitions that one calls; each level of --depth goes one call further
    #[command(after_help = "Example:\n  proagent callees Charge.settle --depth 2")]
    Callees {
        /// NAME, Type.NAME, PATH:NAME, or PATH:LINE for the definition around it
        target: String,
        #[command(flatten)]
        answer: AnswerArgs,
    },
    /// List a file's definitions, or give a map of a folder
    #[command(after_help = "Example:\n  proagent outline src/billing.py")]
    Outline {
        /// A file, PATH:FIRST-LAST for part of one, or a folder [default: the project]
        path: Option<String>,
        #[command(flatten)]
        answer: AnswerArgs,
    },
    /// Print definitions, files or some of their lines
    #[command(after_help = "Example:\n  proagent read src/billing.py:Charge.settle")]
    Read {
        /// NAME, Type.NAME, PATH, PATH:NAME, PATH:FIRST-LAST, or PATH:LINE for the definition around it
        #[arg(required = true, value_name = "TARGET")]
        targets: Vec<String>,
        #[command(flatten)]
        answer: AnswerArgs,
    },
    /// List the commits that made a definition or some lines what they are
    #[command(after_help = "Example:\n  proagent history src/billing.py:40-55")]
    History(TargetArgs),
    /// List the definitions that a change touches, what calls them, and the tests to run
    #[command(after_help = "Example:\n  proagent impact main...HEAD")]
    Impact {
        /// A..B, A...B or one commit, or else definitions and files [default: the uncommitted changes]
        #[arg(value_name = "RANGE or TARGET")]
        change: Vec<String>,
        #[command(flatten)]
        answer: AnswerArgs,
    },

    /// List a server's tools, or call one
    #[command(after_help = "Example:\n  proagent call wiki search '{\"query\": \"retries\"}'")]
    Call(CallArgs),

    /// Connect a coding agent to proagent, by editing that agent's settings
    #[command(after_help = "Example:\n  proagent install claude --on-prompt")]
    Install(InstallArgs),

    /// Take proagent out of an agent's settings
    #[command(after_help = "Example:\n  proagent uninstall claude")]
    Uninstall(UninstallArgs),

    /// Add plugins to the project, or fetch the ones that its proagent.toml lists
    #[command(
        after_help = "Example:\n  proagent init --intent \"triage incidents\" --context-framework ./runbooks.wasm"
    )]
    Init(InitArgs),

    /// Show the project's plugins and what you have approved, or why a file is hidden
    #[command(after_help = "Example:\n  proagent status --why build/out.js")]
    Status(StatusArgs),

    /// Write, check, update or remove a plugin
    ///
    /// `proagent init` adds a plugin to the project, and `proagent context frameworks` lists them.
    #[command(subcommand, after_help = "Example:\n  proagent plugin new team-wiki --lang js")]
    Plugin(PluginCommand),

    /// Serve context to an agent, by the Model Context Protocol on stdio
    #[command(after_help = "Example:\n  proagent mcp --root ~/src/shop")]
    Mcp {
        /// How long indexing or compiling may hold a call before it asks to be repeated
        #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "30")]
        wait: Duration,

        /// Serve the tools of this one of the project's servers, and nothing else
        #[arg(long, value_name = "NAME", conflicts_with = "wait")]
        server: Option<String>,
    },

    /// Answer one of an agent's hooks; `install` sets the agent up to run this
    #[command(
        after_help = "Example:\n  echo '{\"hook_event_name\": \"SessionStart\"}' | proagent hook claude"
    )]
    Hook {
        #[command(flatten)]
        common: AgentArgs,

        /// Only forget what the conversation was told, because it was compacted or cleared
        #[arg(long)]
        forget: bool,
    },

    /// Check the module docs that the tool EDC keeps in `edc-context/`
    #[command(subcommand, after_help = "Example:\n  proagent edc doctor")]
    Edc(EdcCommand),

    /// Check a project's `adapter.json` files, which limit what agents may read
    #[command(subcommand, after_help = "Example:\n  proagent adapters validate --installation")]
    Adapters(AdaptersCommand),

    /// Show, fill or empty the cache
    #[command(subcommand, after_help = "Example:\n  proagent cache clean")]
    Cache(CacheCommand),

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(proagent completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },

    /// Print the manual page, for packaging
    #[command(hide = true, after_help = "Example:\n  proagent man | man -l -")]
    Man,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Instructions that a plugin may run to answer; it gets twenty times this to prepare [default: 3e10]
    #[arg(long, global = true, value_name = "N", value_parser = parse_fuel, hide_short_help = true)]
    fuel: Option<u64>,

    /// Time that a plugin has to answer; preparing and fetching get eight times this [default: 15]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds, hide_short_help = true)]
    timeout: Option<Duration>,

    /// Memory for each plugin [default: 512]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(1..), hide_short_help = true)]
    max_memory: Option<u64>,

    /// Size of a plugin's clone, download or copy [default: 128]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(1..), hide_short_help = true)]
    max_clone: Option<u64>,
}

fn role_parser() -> impl TypedValueParser<Value = ReferenceKind> {
    PossibleValuesParser::new(ReferenceKind::ALL.map(ReferenceKind::name))
        .try_map(|name| ReferenceKind::named(&name).ok_or("expected a role"))
}

fn parse_fuel(text: &str) -> Result<u64, &'static str> {
    let fuel =
        text.replace('_', "").parse::<f64>().ok().filter(|fuel| *fuel >= 1.0 && fuel.is_finite());
    fuel.map(|fuel| fuel as u64).ok_or("expected a positive number, such as 5000000 or 3e10")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

impl LimitArgs {
    fn to_limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.fuel = self.fuel.unwrap_or(limits.fuel);
        limits.timeout = self.timeout.unwrap_or(limits.timeout);
        limits.max_memory_mib = self.max_memory.unwrap_or(limits.max_memory_mib);
        limits.max_clone_mib = self.max_clone.unwrap_or(limits.max_clone_mib);
        limits
    }
}

#[derive(Args)]
pub struct InitArgs {
    /// The intent, if `--intent` is not given
    words: Vec<String>,

    /// What the work in this project is for
    #[arg(long, value_name = "TEXT")]
    intent: Option<String>,

    /// Add a framework: a name, a path, a URL or npm:PACKAGE
    #[arg(long = "context-framework", value_name = "SPEC")]
    frameworks: Vec<String>,

    /// Add a language to those that are bundled: a path or a URL
    #[arg(long = "language", value_name = "SPEC")]
    languages: Vec<String>,
    /// Let frameworks read a folder outside the project
    #[arg(long, value_name = "PATH")]
    context: Vec<String>,

    /// Let frameworks read an ignored path, or one file that is wrongly taken for a secret
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<String>,

    /// Withdraw what was approved for a framework, a URL, a path or a host
    #[arg(long, value_name = "X")]
    revoke: Vec<String>,

    /// Commands that were written for ProAgents pass this. proagent never prompts.
    #[arg(long = "non-interactive", hide = true)]
    _non_interactive: bool,

    #[command(flatten)]
    server: ServerArgs,

    #[command(flatten)]
    grant: GrantArgs,
}

impl InitArgs {
    pub fn to_request(&self) -> proagent_base::error::Result<InitRequest> {
        Ok(InitRequest {
            intent: self.intent.clone().unwrap_or_else(|| self.words.join(" ")).trim().into(),
            frameworks: self.frameworks.clone(),
            languages: self.languages.clone(),
            context: self.context.clone(),
            allow_read: self.allow_read.clone(),
            revoke: self.revoke.clone(),
            grant: self.grant.to_request(self.frameworks.len())?,
            server: self.server.to_request(self.frameworks.len())?,
        })
    }
}

#[derive(Args)]
pub struct StatusArgs {
    /// Say whether frameworks can see a path, and which rule hides it
    #[arg(long, value_name = "PATH")]
    pub why: Option<String>,
}

#[derive(Args)]
pub struct ContextArgs {
    /// A name, a question or a whole bug report
    task: Vec<String>,

    /// More of the task, never taken for a flag or for `frameworks`
    #[arg(last = true, value_name = "WORDS")]
    literal: Vec<String>,

    /// Ask for one capability that frameworks declare
    #[arg(long, value_name = "NAME")]
    capability: Option<String>,
    #[command(flatten)]
    pub answer: AnswerArgs,
    #[command(flatten)]
    pub settings: SettingArgs,
    /// Start each framework with an empty `/cache`, so that it prepares from nothing
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    pub grant: GrantArgs,
}

#[derive(Args)]
pub struct TargetArgs {
    /// NAME, PATH, PATH:NAME, PATH:FIRST-LAST, or PATH:LINE for the definition around that line
    pub target: String,
    #[command(flatten)]
    pub answer: AnswerArgs,
}

/// The flags of every command that gives an answer.
#[derive(Args)]
pub struct AnswerArgs {
    /// Ask this framework instead of the project's: a name, a path or a URL
    #[arg(long = "context-framework", value_name = "SPEC")]
    pub frameworks: Vec<String>,
    /// Look only in this file or folder, or in what this glob matches
    #[arg(long = "scope", value_name = "PATH")]
    scopes: Vec<String>,
    /// The most snippet text, for all frameworks together
    #[arg(long, value_name = "N", default_value_t = Query::DEFAULT_MAX_BYTES)]
    max_bytes: u32,
    /// 0 is the tight answer; higher values widen it
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Exit 1 if any framework fails
    #[arg(long)]
    pub strict: bool,
}

impl AnswerArgs {
    pub fn apply_to(&self, query: Query) -> Query {
        Query {
            specs: self.frameworks.clone(),
            scopes: self.scopes.clone(),
            max_bytes: self.max_bytes,
            depth: self.depth,
            ..query
        }
    }
}

impl ContextArgs {
    pub fn lists_frameworks(&self) -> bool {
        self.task == ["frameworks"] && self.literal.is_empty()
    }

    /// Exits with a usage error if there is no task.
    pub fn to_query(&self) -> Query {
        let task = [&self.task[..], &self.literal].concat().join(" ");
        if task.trim().is_empty() {
            let mut cli = Cli::command();
            cli.build();
            let command = cli.find_subcommand_mut("context").expect("this is that command");
            command
                .error(
                    ErrorKind::MissingRequiredArgument,
                    "give a task, such as `how are retries scheduled`",
                )
                .exit();
        }
        let capability = self.capability.clone();
        Query { capability, is_cold: self.cold, remote: Remote::Also, ..Query::new(task) }
    }
}

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Write a working plugin project into a new folder
    #[command(after_help = "Example:\n  proagent plugin new team-wiki --lang js")]
    New {
        /// The plugin's name, which is also the folder's
        name: String,

        /// The language to write it in
        #[arg(long, ignore_case = true)]
        lang: Language,
    },

    /// Test a plugin against the rules that every plugin must keep, and score its answers, on this project
    #[command(
        after_help = "Example:\n  proagent plugin check ./team-wiki --task \"database failover\""
    )]
    Check(CheckArgs),

    /// Fetch the newest version of a plugin, and record it in proagent.toml
    #[command(after_help = "Example:\n  proagent plugin update runbooks")]
    Update {
        /// The framework's name, or its URL, which also approves it [default: all]
        name: Option<String>,
    },

    /// Take a framework out of proagent.toml, the session file and the approvals
    #[command(after_help = "Example:\n  proagent plugin remove runbooks")]
    Remove {
        /// The framework's name or spec
        name: String,
    },
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Print the cache folder
    #[command(after_help = "Example:\n  du -sh \"$(proagent cache dir)\"")]
    Dir,
    /// Remove compiled code, clones and indexes; approvals stay
    #[command(after_help = "Example:\n  proagent cache clean")]
    Clean,
    /// Compile the frameworks and index the project now, so that the first query need not wait
    #[command(after_help = "Example:\n  proagent cache warm")]
    Warm {
        /// Leave out the frameworks that you have not accepted with `init`
        #[arg(long)]
        accepted: bool,
    },
}

#[derive(Args)]
pub struct InstallArgs {
    #[command(flatten)]
    pub common: AgentArgs,

    /// Also add the code that a prompt is about to that prompt
    #[arg(long)]
    pub on_prompt: bool,

    /// Edit your own settings, which hold in every project
    #[arg(long, conflicts_with = "mode")]
    pub user: bool,
}

#[derive(Args)]
pub struct UninstallArgs {
    #[arg(ignore_case = true)]
    pub agent: Agent,

    /// Remove only the prompt hook
    #[arg(long)]
    pub on_prompt: bool,

    /// Edit your own settings, which hold in every project
    #[arg(long)]
    pub user: bool,
}

#[derive(Args, Clone, Copy)]
pub struct AgentArgs {
    #[arg(ignore_case = true)]
    pub agent: Agent,

    /// How the agent gets an EDC project's docs [default: as its manifest says]
    #[arg(long, ignore_case = true)]
    pub mode: Option<Mode>,
}

#[derive(Subcommand)]
pub enum EdcCommand {
    /// Print each path on stdin with its state, as EDC's own classifier does
    #[command(
        after_help = "Example:\n  git ls-files | proagent edc classify edc-context/manifest.json"
    )]
    Classify {
        /// Call the paths that match this `ignored`
        #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
        ignore: Vec<String>,

        /// The manifest to route by
        manifest: PathBuf,
    },

    /// Say whether the docs are fresh, and where the reports are
    #[command(after_help = "Example:\n  proagent edc status --json")]
    Status {
        /// Exit 1 unless they are fresh
        #[arg(long)]
        strict: bool,
    },

    /// Check the manifest and docs strictly, and that each tracked file has one owner
    #[command(after_help = "Example:\n  proagent edc doctor --ignore 'vendor/**'")]
    Doctor {
        /// Leave out the paths that match this [default: those in .edcignore]
        #[arg(long, value_name = "GLOB")]
        ignore: Vec<String>,
    },
}

#[derive(Subcommand)]
pub enum AdaptersCommand {
    /// Find and validate the adapters; exit 1 if any is invalid
    #[command(after_help = "Example:\n  proagent adapters validate . --installation --json")]
    Validate {
        /// The folder to look in [default: the project's]
        #[arg(value_name = "ROOT")]
        folder: Option<PathBuf>,

        /// Also check the declaration that installs them
        #[arg(long)]
        installation: bool,
    },
}
