//! Maintenance commands, run as `cargo xtask`.

mod bench;
mod clients;
mod dist;
mod figures;
mod isolation;
mod main_job;
mod mcp;
mod npm;
mod plugins;
mod quality;
mod servers;
mod systems;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Rebuild the committed guests and templates that are out of date
    Plugins(plugins::Options),
    /// Measure speed beside Node, ripgrep and native code, and print a table
    Bench(bench::Options),
    /// Measure how good the answers are, and print a table
    Quality(quality::Options),
    /// Check what reaches a mock model through the real agents
    Clients(clients::Options),
    /// Run real MCP servers under Node and in the sandbox, and compare the two
    Servers(servers::Options),
    /// Build for another system, and test there as far as Linux allows
    Systems(systems::Options),
    /// Make this platform's archive, Python wheel and npm packages in target/dist
    Dist {
        /// Then install each of them outside the checkout, and run it
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Plugins(options) => plugins::build(&options),
        Task::Bench(options) => bench::bench(&options),
        Task::Quality(options) => quality::measure(&options),
        Task::Clients(options) => clients::check(&options),
        Task::Servers(options) => servers::check(&options),
        Task::Systems(options) => systems::check(&options),
        Task::Dist { check } => dist::dist(check),
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// Returns the binary's path.
fn build_release() -> Result<PathBuf> {
    let build = ["build", "--release", "--locked", "--bin", "proagent", "--target-dir", "target"];
    run(Command::new("cargo").current_dir(repository()).args(build))?;
    Ok(repository().join("target/release/proagent").with_extension(std::env::consts::EXE_EXTENSION))
}

/// The full path of the binary that was `given`, or else of a release build.
fn binary_to_check(given: Option<&Path>) -> Result<PathBuf> {
    let binary = given.map_or_else(build_release, |path| Ok(path.into()))?;
    binary.canonicalize().with_context(|| format!("cannot find `{}`", binary.display()))
}

/// What a command prints.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let done = command.stderr(Stdio::inherit()).output();
    let done = done.with_context(|| format!("cannot start `{program}`"))?;
    ensure!(done.status.success(), "`{program}` failed with {}", done.status);
    Ok(String::from_utf8(done.stdout)?)
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`"))?;
    ensure!(status.success(), "`{program}` failed with {status}");
    Ok(())
}

fn sorted_children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut children =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    children.sort();
    Ok(children)
}
