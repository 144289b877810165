//! The MCP server over many calls.

use std::fs;

use anyhow::{Result, ensure};

use super::client::Client;
use super::{Bench, median, time};

const CALLS: usize = 10_000;

/// An edit before every hundredth call makes the server update its index too.
pub fn measure(bench: &Bench) -> Result<()> {
    let project = bench.path("small");
    fs::write(
        project.join("proagent.toml"),
        "[[framework]]\nspec = 'filesystem'\n[[framework]]\nspec = './minimal.mjs'",
    )?;
    let mut client = Client::start(bench, &project)?;

    let mut seconds = Vec::new();
    let mut memory = Vec::new();
    for call in 1..=CALLS {
        if call % 100 == 0 {
            fs::write(project.join("edited.md"), call.to_string())?;
        }
        let (taken, reply) = client.ask("failover")?;
        seconds.push(taken);
        ensure!(reply.matches(": 1 snippet").count() == 2, "a framework found nothing: {reply}");
        if call == CALLS / 10 || call == CALLS {
            memory.push(client.resident_mib()?);
        }
    }
    fs::remove_file(project.join("proagent.toml"))?;
    println!("| MCP call to `filesystem` and a script | {} | | | |", time(median(seconds)));
    let early = memory[0];
    let late = memory[1];
    println!(
        "| The server's memory after 10,000 calls | {late:.0} MiB | after 1,000: {early:.0} MiB | {:.3} | flat |",
        late / early
    );
    Ok(())
}
