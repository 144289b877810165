//! A running MCP server, and timed calls to it.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Bench;

pub struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: usize,
}

impl Client {
    pub fn start(bench: &Bench, project: &Path) -> Result<Self> {
        let mut command = bench.proagent(&[], project);
        command.args(["mcp", "--wait", "600"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn()?;
        let lines = BufReader::new(server.stdout.take().context("no pipe")?).lines();
        let mut client = Self { server, lines, last_id: 0 };
        let about = json!({"name": "bench", "version": "1"});
        let params =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about});
        client.request("initialize", params)?;
        Ok(client)
    }

    /// The seconds that a call to `context` takes, and its reply.
    pub fn ask(&mut self, task: &str) -> Result<(f64, String)> {
        let started = Instant::now();
        let reply =
            self.request("tools/call", json!({"name": "context", "arguments": {"task": task}}))?;
        Ok((started.elapsed().as_secs_f64(), reply))
    }

    pub fn resident_mib(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id()))?;
        let line =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<String> {
        self.last_id += 1;
        let message =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        let input = self.server.stdin.as_mut().context("no pipe")?;
        input.write_all(format!("{message}\n").as_bytes())?;
        Ok(self.lines.next().context("the server ended")??)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}
