//! A running MCP server, and timed calls to it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::Bench;
use crate::mcp::Connection;

/// Longer than the server itself waits for an index.
const PATIENCE: Duration = Duration::from_secs(900);

pub struct Client(Connection);

impl Client {
    pub fn start(bench: &Bench, project: &Path) -> Result<Self> {
        let mut command = bench.proagent(&[], project);
        Ok(Self(Connection::open(command.args(["mcp", "--wait", "600"]), None, PATIENCE)?))
    }

    /// The seconds that a call to `context` takes, and its result.
    pub fn ask(&mut self, task: &str) -> Result<(f64, String)> {
        self.call("context", &json!({"task": task}))
    }

    /// The same for any tool.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<(f64, String)> {
        let started = Instant::now();
        let result = self.0.call(tool, arguments)?;
        Ok((started.elapsed().as_secs_f64(), result.to_string()))
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.0.resident_mib()
    }
}
