//! Runs real MCP servers from npm both under Node and in the sandbox, and compares the two.
//!
//! It fetches the packages, and then starts itself again with no network but loopback, where the
//! services are mocks. It needs Linux, Node with npm, `ip` and util-linux.

mod case;
mod compare;
mod node;
mod report;
mod sandbox;
mod service;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use case::Case;
use report::Report;
use sandbox::Project;
use tempfile::TempDir;

use crate::isolation;

#[derive(clap::Args)]
pub struct Options {
    /// The proagent to check [default: a release build]
    #[arg(long, value_name = "PATH")]
    proagent: Option<PathBuf>,

    /// Take the cases from this file, one JSON object a line [default: xtask/servers/cases.toml]
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,

    /// Run only these cases, by their names or their packages
    #[arg(long, value_name = "NAME", num_args = 1..)]
    only: Vec<String>,

    /// How many times to time each side
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,

    /// Do without a network namespace, for cases that are known to make no request of their own
    #[arg(long)]
    no_namespace: bool,

    /// The folder of the projects, set when this command has started itself again without a network
    #[arg(long, hide = true, requires = "proagent")]
    isolated: Option<PathBuf>,
}

pub fn check(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "only Linux can keep Node off the network");
    let cases = select(options)?;
    let binary = crate::binary_to_check(options.proagent.as_deref())?;
    if let Some(scratch) = &options.isolated {
        isolation::bring_up_loopback()?;
        return compare_all(&cases, &binary, scratch, options.rounds);
    }

    let scratch = scratch_folder()?;
    for (number, case) in cases.iter().enumerate() {
        eprintln!("fetching {}", case.spec());
        let project = Project::new(&binary, scratch.path(), number);
        // The case then fails when it is compared, and the others still run.
        if let Err(error) = node::install(case).and_then(|()| project.fetch(case)) {
            eprintln!("warning: {}: {error:#}", case.label());
        }
    }
    if options.no_namespace {
        return compare_all(&cases, &binary, scratch.path(), options.rounds);
    }
    let mut again = isolation::without_network(&std::env::current_exe()?)?;
    again.args(std::env::args_os().skip(1)).arg("--isolated").arg(scratch.path());
    if options.proagent.is_none() {
        again.arg("--proagent").arg(binary);
    }
    ensure!(again.status()?.success(), "the servers did not pass");
    Ok(())
}

/// It is not below `target`, where a project would be an ignored part of this checkout. Its name has no
/// capital letter, since some servers turn a path to lower case before they open it.
fn scratch_folder() -> Result<TempDir> {
    let name = format!("servers-{:x}", fastrand::u64(..));
    let parent = std::env::temp_dir().canonicalize()?;
    Ok(tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(parent)?)
}

fn select(options: &Options) -> Result<Vec<Case>> {
    let mut cases = match &options.cases {
        Some(file) => {
            case::read_lines(file).with_context(|| format!("cannot read `{}`", file.display()))?
        }
        None => case::defaults()?,
    };
    for name in &options.only {
        ensure!(cases.iter().any(|case| case.is_called(name)), "there is no case `{name}`");
    }
    if !options.only.is_empty() {
        cases.retain(|case| options.only.iter().any(|name| case.is_called(name)));
    }
    ensure!(!cases.is_empty(), "there are no cases");
    for case in cases.iter().filter(|_| options.no_namespace) {
        let name = case.label();
        ensure!(case.is_quiet, "`{name}` may make requests of its own, so it needs a namespace");
    }
    Ok(cases)
}

fn compare_all(cases: &[Case], binary: &Path, scratch: &Path, rounds: u32) -> Result<()> {
    let mut report = Report::begin();
    for (number, case) in cases.iter().enumerate() {
        let project = Project::new(binary, scratch, number);
        report.add(case, compare::compare(case, &project, rounds));
    }
    report.finish()
}
