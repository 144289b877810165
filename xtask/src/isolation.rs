//! A network namespace in which other people's programs can reach a mock and nothing else.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::run;

/// The arguments with which `setpriv` starts a program without the capabilities kept below.
/// Codex's own sandbox refuses to run with them.
pub const DROP_CAPABILITIES: [&str; 2] = ["--inh-caps=-all", "--ambient-caps=-all"];

pub fn without_network(program: &Path) -> Result<Command> {
    let mut refusal = Vec::new();
    // Anyone but root needs a user namespace too, and its capabilities to bring up loopback. They
    // keep their own id: Codex names a folder in `/tmp` after it, and refuses someone else's.
    for flags in [&["--net"][..], &["--net", "--map-current-user", "--keep-caps"]] {
        let trial = Command::new("unshare").args(flags).arg("true").output();
        let trial = trial.context("cannot start `unshare`")?;
        if trial.status.success() {
            let mut command = Command::new("unshare");
            command.args(flags).arg(program);
            return Ok(command);
        }
        refusal = trial.stderr;
    }
    bail!("cannot make a network namespace: {}", String::from_utf8_lossy(&refusal).trim())
}

/// Fails if there is any other way out.
pub fn bring_up_loopback() -> Result<()> {
    // Some kernels put idle tunnel devices in every namespace, so routes are what count.
    let routes = fs::read_to_string("/proc/net/route").context("cannot read the routes")?;
    ensure!(routes.lines().count() <= 1, "`--isolated` was given, but there is a network");
    run(Command::new("ip").args(["link", "set", "lo", "up"]))
}
