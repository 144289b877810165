//! Runs the real coding agents against a mock model, and checks what reaches that model. A client
//! exits 0 whether or not it passed anything on, so only its requests are evidence.
//!
//! It needs Linux, Node (22.19 or later for pi) with npm, git, `ip` and util-linux 2.35 or later,
//! but no account.

mod agents;
mod checks;
mod folders;
mod mock;
mod packages;
mod scene;
mod transcript;
mod wiretap;

use std::path::{Path, PathBuf};

use agents::Agent;
use anyhow::{Result, ensure};
use clap::ValueEnum;
use scene::Scene;

use crate::isolation;

#[derive(clap::Args)]
pub struct Options {
    /// The proagent to check [default: a release build]
    #[arg(long, value_name = "PATH")]
    bin: Option<PathBuf>,

    /// The clients to run [default: all]
    #[arg(value_name = "AGENT")]
    agents: Vec<Agent>,

    /// Run only the checks of this topic, such as "sandboxed server"
    #[arg(long, value_name = "TOPIC")]
    only: Option<String>,

    /// Set when this command has started itself again without a network
    #[arg(long, hide = true, requires = "bin")]
    isolated: bool,
}

pub fn check(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "only Linux can keep the clients off the network");
    let agents = if options.agents.is_empty() { Agent::value_variants() } else { &options.agents };
    let binary = crate::binary_to_check(options.bin.as_deref())?;
    if options.isolated {
        isolation::bring_up_loopback()?;
        return run_checks(&binary, agents, options.only.as_deref());
    }
    agents.iter().try_for_each(|agent| packages::install(*agent))?;
    let mut again = isolation::without_network(&std::env::current_exe()?)?;
    again.args(["clients", "--isolated", "--bin"]).arg(binary);
    again.args(options.only.iter().flat_map(|topic| ["--only", topic]));
    let status = again.args(agents.iter().map(|agent| agent.name())).status()?;
    ensure!(status.success(), "the clients did not pass");
    Ok(())
}

fn run_checks(binary: &Path, agents: &[Agent], only: Option<&str>) -> Result<()> {
    let mut total = 0;
    let mut failed = 0;
    for &agent in agents {
        let client = format!("{} {}", agent.name(), agent.client().package().version);
        for (topic, scenario) in checks::scenarios(agent) {
            if only.is_some_and(|only| only != topic) {
                continue;
            }
            let scene = Scene::new(agent, binary)?;
            let verdicts = scenario(&scene)
                .unwrap_or_else(|error| vec![("the session runs to its end", Err(error))]);
            let failed_before = failed;
            for (claim, verdict) in verdicts {
                total += 1;
                match verdict {
                    Ok(()) => println!("ok    {client:<16} {topic}: {claim}"),
                    Err(error) => {
                        failed += 1;
                        println!("FAIL  {client:<16} {topic}: {claim}: {error:#}");
                    }
                }
            }
            if failed > failed_before {
                eprintln!("hint: the requests and the logs are in `{}`", scene.keep().display());
            }
        }
    }
    ensure!(total > 0, "no check has that topic");
    ensure!(failed == 0, "{failed} of {total} checks failed");
    Ok(())
}
