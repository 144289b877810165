//! Measures proagent beside what it competes with. Each pair runs in turns, so that a busy
//! machine slows both alike.

mod boundaries;
mod client;
mod commands;
mod every_call;
mod history;
mod large_tree;
mod navigation;
mod plugins;
mod server;
mod small_files;
mod tasks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::build_release;

#[derive(clap::Args)]
pub struct Options {
    /// An unpacked Django 3.1, for the guest reads and the full-text adapter
    #[arg(long, value_name = "PATH")]
    django: Option<PathBuf>,

    /// A large git work tree, for the index. Ten of its files are edited and restored, and it gets
    /// a second worktree for a while.
    #[arg(long, value_name = "PATH")]
    large: Option<PathBuf>,

    /// A git work tree on which to time every command and tool. It can be repeated. Some of its files are
    /// edited and restored.
    #[arg(long, value_name = "PATH")]
    every_call: Vec<PathBuf>,

    /// Of the parts that need no outside tree, measure only these [default: all]
    #[arg(long, value_name = "PART")]
    only: Vec<Part>,

    /// Measure this program, such as an earlier release, in place of a new build
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Server,
    Commands,
    History,
    Boundaries,
    SmallFiles,
    /// Starting a plugin, which is always measured
    StartUp,
}

struct Bench {
    binary: PathBuf,
    /// Holds the cache, the approvals and the small projects.
    scratch: tempfile::TempDir,
}

pub fn bench(options: &Options) -> Result<()> {
    let binary = options.binary.clone().map_or_else(build_release, Ok)?;
    let bench = Bench { binary, scratch: tempfile::tempdir()? };
    println!(
        "| Work | proagent | Compared with | Ratio | Target |\n| --- | --- | --- | --- | --- |"
    );
    plugins::start_up(&bench)?;
    let wants = |part| options.only.is_empty() || options.only.contains(&part);
    if wants(Part::Server) {
        server::measure(&bench)?;
    }
    if wants(Part::Commands) {
        commands::hook(&bench)?;
        commands::validation(&bench)?;
    }
    if wants(Part::History) {
        history::measure(&bench)?;
    }
    if wants(Part::Boundaries) {
        boundaries::measure(&bench)?;
    }
    if wants(Part::SmallFiles) {
        small_files::measure(&bench)?;
    }
    if let Some(django) = &options.django {
        navigation::first_references(&bench, django)?;
        plugins::guest_reads(&bench, django)?;
        plugins::full_text_adapter(&bench, django)?;
    }
    options.large.iter().try_for_each(|tree| large_tree::measure(&bench, tree))?;
    options.every_call.iter().try_for_each(|project| every_call::measure(&bench, project))
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// `wrapper` is a program to run it under, with its arguments.
    fn proagent(&self, wrapper: &[&str], project: &Path) -> Command {
        let binary = &self.binary;
        let mut words = wrapper.iter().map(Path::new).chain([binary.as_path()]);
        let mut command = Command::new(words.next().unwrap_or(binary));
        command.args(words).current_dir(project).env("PROAGENT_CACHE_DIR", self.path("cache"));
        command.env("PROAGENT_STATE_DIR", self.path("state"));
        command
    }

    fn query(&self, wrapper: &[&str], project: &Path, framework: &Path, task: &str) -> Command {
        let mut command = self.proagent(wrapper, project);
        command.args(["context", "--json", "--strict", "--root", ".", "--context-framework"]);
        command.arg(framework).arg(task);
        command
    }

    /// Forgets every index and `/cache`, but keeps the compiled code.
    fn forget_projects(&self) -> Result<()> {
        Ok(fs::remove_dir_all(self.path("cache/proagent-v1/projects"))?)
    }
}

/// Runs a command, and returns its seconds and what it printed.
fn timed(command: &mut Command) -> Result<(f64, String)> {
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = started.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.success(),
        "{command:?} failed: {printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((seconds, printed.into_owned()))
}

/// Runs git with arguments that are split at spaces, and returns what it printed.
fn git(project: &Path, line: &str) -> Result<String> {
    let identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    Ok(timed(Command::new("git").current_dir(project).args(identity).args(line.split(' ')))?.1)
}

const NODE: &str = "`node -e \"\"`";

fn empty_script() -> Result<f64> {
    Ok(timed(Command::new("node").args(["-e", ""]))?.0)
}

/// Prints the row that compares a whole process with Node's running nothing.
fn against_node(work: &str, target: &str, ours: impl FnMut() -> Result<f64>) -> Result<()> {
    row(work, in_turns(50, ours, empty_script)?, NODE, target);
    Ok(())
}

/// The seconds of a query, which must find something.
fn answered(command: &mut Command) -> Result<f64> {
    let (seconds, printed) = timed(command)?;
    ensure!(!snippets(&printed, "path")?.is_empty(), "{command:?} found nothing");
    Ok(seconds)
}

fn snippets(printed: &str, key: &str) -> Result<Vec<String>> {
    let answers: serde_json::Value = serde_json::from_str(printed)?;
    let snippets = answers[0]["snippets"].as_array().context("no snippets")?;
    Ok(snippets.iter().filter_map(|snippet| snippet[key].as_str().map(String::from)).collect())
}

/// The medians of two measurements, after one unmeasured turn each.
fn in_turns(
    turns: usize,
    mut ours: impl FnMut() -> Result<f64>,
    mut theirs: impl FnMut() -> Result<f64>,
) -> Result<(f64, f64)> {
    let pairs = (0..=turns).map(|_| Ok((ours()?, theirs()?))).collect::<Result<Vec<_>>>()?;
    let (ours, theirs) = pairs.into_iter().skip(1).unzip();
    Ok((median(ours), median(theirs)))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

fn row(work: &str, (ours, theirs): (f64, f64), rival: &str, target: &str) {
    let ours_shown = time(ours);
    let theirs_shown = time(theirs);
    println!(
        "| {work} | {ours_shown} | {rival}: {theirs_shown} | {:.3} | {target} |",
        ours / theirs
    );
}

/// The files below `path`, without `.git` and links, in order.
fn files_below(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for child in crate::sorted_children(path)? {
        let kind = child.symlink_metadata()?;
        if kind.is_dir() && !child.ends_with(".git") {
            files.extend(files_below(&child)?);
        } else if kind.is_file() {
            files.push(child);
        }
    }
    Ok(files)
}

/// Copies every `step`th file.
fn copy_tree(from: &Path, to: &Path, step: usize) -> Result<()> {
    for file in files_below(from)?.iter().step_by(step) {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}
