//! Installs each client once, below `target/clients`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::agents::{Agent, Package};
use crate::{repository, run};

pub fn install(agent: Agent) -> Result<()> {
    let folder = folder(agent);
    let Package { name, version } = agent.client().package();
    // Written last, so that an interrupted install is repeated.
    let stamp = folder.join("installed");
    if stamp.exists() {
        return Ok(());
    }
    fs::create_dir_all(&folder)?;
    let mut npm = Command::new("npm");
    npm.args(["install", "--no-audit", "--no-fund", "--save-exact", "--prefix"]).arg(&folder);
    run(npm.arg(format!("{name}@{version}")).stdout(std::io::stderr()))?;
    Ok(fs::write(stamp, "")?)
}

pub fn program(agent: Agent) -> PathBuf {
    folder(agent).join("node_modules/.bin").join(agent.name())
}

fn folder(agent: Agent) -> PathBuf {
    let version = agent.client().package().version;
    repository().join(format!("target/clients/{}-{version}", agent.name()))
}
