//! Maintenance commands, run as `cargo xtask`.

mod bench;
mod plugins;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Rebuild the committed guests and templates that are out of date
    Plugins {
        /// Rebuild all of them
        #[arg(long)]
        all: bool,
    },
    /// Measure speed beside Node, ripgrep and native code, and print a table
    Bench(bench::Options),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Plugins { all } => plugins::rebuild(all).and_then(|()| templates::pack()),
        Task::Bench(options) => bench::bench(&options),
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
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
