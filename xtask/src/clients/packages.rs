//! Installs each client once, below `target/clients`.

use std::path::PathBuf;

use anyhow::Result;

use super::agents::{Agent, Package};
use crate::{npm, repository};

pub fn install(agent: Agent) -> Result<()> {
    let Package { name, version } = agent.client().package();
    npm::install(&format!("{name}@{version}"), &folder(agent), &[])
}

pub fn program(agent: Agent) -> PathBuf {
    folder(agent).join("node_modules/.bin").join(agent.name())
}

fn folder(agent: Agent) -> PathBuf {
    let version = agent.client().package().version;
    repository().join(format!("target/clients/{}-{version}", agent.name()))
}
