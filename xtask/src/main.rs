//! Maintenance commands, run as `cargo xtask`.

mod plugins;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Rebuild the committed guests that are out of date
    Plugins {
        /// Rebuild all of them
        #[arg(long)]
        all: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Plugins { all } => plugins::rebuild(all),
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
