//! Node's side: a package that npm has installed below `target/servers`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::case::Case;
use crate::{npm, repository};

pub fn install(case: &Case) -> Result<()> {
    npm::install(&case.spec(), &folder(case), &["--ignore-scripts", "--loglevel=error"])
}

/// It inherits no variable but the `PATH`, so no real token can reach it.
pub fn command(case: &Case, project: &Path, home: &Path) -> Result<Command> {
    let root = project.display().to_string();
    let real = |text: &String| text.replace("/workspace", &root);
    let mut command = Command::new("node");
    // Svelte's server fetches an index while it starts, and would end for want of a network.
    command.arg("--unhandled-rejections=warn");
    command.arg(program(case)?).args(case.args.iter().map(real)).current_dir(project).env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("HOME", home);
    command.envs(case.env.iter().map(|(name, text)| (name, real(text))));
    Ok(command)
}

/// Of several, the one that is named after the package, as with `npx`.
fn program(case: &Case) -> Result<PathBuf> {
    let package = folder(case).join("node_modules").join(&case.package);
    let manifest: Value = serde_json::from_slice(&fs::read(package.join("package.json"))?)?;
    let (bin, name) = (&manifest["bin"], case.package.rsplit('/').next().unwrap_or_default());
    let chosen = bin.get(name).or_else(|| bin.as_object()?.values().next()).unwrap_or(bin);
    Ok(package.join(chosen.as_str().context("the package has no `bin`")?))
}

fn folder(case: &Case) -> PathBuf {
    repository().join("target/servers/node").join(case.spec().replace('/', "+"))
}
