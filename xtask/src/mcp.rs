//! A small MCP client, which starts a server and talks to it on stdio.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

pub struct Connection {
    process_id: u32,
    input: ChildStdin,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: usize,
    /// The result of `roots/list`.
    roots: Value,
    /// It is told of each message that is sent.
    watchdog: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Connection {
    /// The server is ended once no message has been sent to it for longer than `patience`.
    /// A `root` is offered to it as the folder that the agent works in.
    pub fn open(command: &mut Command, root: Option<&Path>, patience: Duration) -> Result<Self> {
        let roots = root.map(|root| json!({"uri": format!("file://{}", root.display())}));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut connection = Self {
            process_id: server.id(),
            input: server.stdin.take().context("no pipe")?,
            lines: BufReader::new(server.stdout.take().context("no pipe")?).lines(),
            last_id: 0,
            roots: json!({"roots": Vec::from_iter(roots)}),
            watchdog: Some(watch(server, patience)),
        };
        let about = json!({"name": "xtask", "version": "1"});
        let can = if root.is_some() { json!({"roots": {}}) } else { json!({}) };
        let params =
            json!({"protocolVersion": "2025-06-18", "capabilities": can, "clientInfo": about});
        connection.request("initialize", params)?;
        connection.send(json!({"method": "notifications/initialized"}))?;
        Ok(connection)
    }

    /// Returns the result. Anything else that the server prints meanwhile is passed over.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}))?;
        while let Some(line) = self.lines.next() {
            let mut message: Value = serde_json::from_str(&line?).unwrap_or_default();
            if message["method"] == "roots/list" {
                self.send(json!({"id": message["id"], "result": self.roots}))?;
            }
            if message["id"] != self.last_id || message.get("method").is_some() {
                continue;
            }
            if let Some(error) = message.get("error") {
                bail!("`{method}` failed: {error}");
            }
            return Ok(message["result"].take());
        }
        bail!("the server ended or hung before it answered `{method}`")
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.memory_mib("VmRSS:")
    }

    pub fn peak_mib(&self) -> Result<f64> {
        self.memory_mib("VmHWM:")
    }

    fn memory_mib(&self, label: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process_id))?;
        let line = status.lines().find_map(|line| line.strip_prefix(label));
        let kib = line.context("the server has ended")?.trim_end_matches("kB").trim();
        Ok(kib.parse::<f64>()? / 1024.0)
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        if let Some((sender, _)) = &self.watchdog {
            sender.send(()).ok();
        }
        message["jsonrpc"] = "2.0".into();
        self.input.write_all(format!("{message}\n").as_bytes()).context("the server has ended")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.watchdog.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// Ends the server when the sender is dropped, or has sent nothing for too long.
fn watch(mut server: Child, patience: Duration) -> (Sender<()>, JoinHandle<()>) {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::spawn(move || {
        while receiver.recv_timeout(patience).is_ok() {}
        server.kill().and_then(|()| server.wait()).ok();
    });
    (sender, thread)
}
