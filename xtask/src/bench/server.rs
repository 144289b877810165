//! The MCP server over many calls.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Bench, median, time};

const CALLS: usize = 10_000;

/// An edit before every hundredth call makes the server replace its instances too.
pub fn measure(bench: &Bench) -> Result<()> {
    let project = bench.path("small");
    fs::write(
        project.join("proagent.toml"),
        "[[framework]]\nspec = 'filesystem'\n[[framework]]\nspec = './minimal.mjs'",
    )?;
    let mut command = bench.proagent(&[], &project);
    let mut server = command.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let mut lines = BufReader::new(output).lines();
    let mut request = |id: usize, method: &str, params: Value| -> Result<String> {
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        input.write_all(format!("{message}\n").as_bytes())?;
        Ok(lines.next().context("the server ended")??)
    };
    let client = json!({"name": "bench", "version": "1"});
    request(
        0,
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    )?;

    let (mut seconds, mut memory) = (Vec::new(), Vec::new());
    for call in 1..=CALLS {
        if call % 100 == 0 {
            fs::write(project.join("edited.md"), call.to_string())?;
        }
        let started = Instant::now();
        let reply = request(
            call,
            "tools/call",
            json!({"name": "context", "arguments": {"task": "failover"}}),
        )?;
        seconds.push(started.elapsed().as_secs_f64());
        ensure!(reply.matches("notes.md").count() >= 2, "a framework found nothing: {reply}");
        if call == CALLS / 10 || call == CALLS {
            memory.push(resident_mib(server.id())?);
        }
    }
    drop(input);
    server.wait()?;
    fs::remove_file(project.join("proagent.toml"))?;
    println!(
        "| MCP call to `filesystem` and a JavaScript adapter | {} | | | |",
        time(median(seconds))
    );
    let (early, late) = (memory[0], memory[1]);
    println!(
        "| The server's memory after 10,000 calls | {late:.0} MiB | after 1,000: {early:.0} MiB | {:.3} | flat |",
        late / early
    );
    Ok(())
}

fn resident_mib(process: u32) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}
