//! A bare MCP client, which can misbehave in ways that a real one cannot.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::Scene;

pub struct Client {
    pub server: Child,
    lines: BufReader<ChildStdout>,
    last_id: u64,
    /// The folders that the client says it is in.
    pub folders: Vec<PathBuf>,
    pub name: &'static str,
}

impl Client {
    pub fn spawn(scene: &Scene, flags: &[&str]) -> Self {
        Self::of(scene.command(&[&["mcp"], flags].concat()).stderr(Stdio::inherit()))
    }

    /// A client of the server that `command` starts.
    pub fn of(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap());
        Self { server, lines, last_id: 0, folders: Vec::new(), name: "test" }
    }

    pub fn start(scene: &Scene, flags: &[&str]) -> Self {
        let mut client = Self::spawn(scene, flags);
        client.initialize();
        client
    }

    pub fn initialize(&mut self) -> Value {
        let about = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {"roots": {}},
            "clientInfo": {"name": self.name, "version": "1"},
        });
        let reply = self.request("initialize", about);
        self.send(json!({"method": "notifications/initialized"}));
        reply["result"].clone()
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(message.to_string());
    }

    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The result of `roots/list`.
    pub fn roots(&self) -> Value {
        let root = |path| json!({"uri": url::Url::from_file_path(path).unwrap().as_str()});
        json!({"roots": Vec::from_iter(self.folders.iter().map(root))})
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// Every line that the server prints must be JSON-RPC.
    pub fn next_reply(&mut self) -> Value {
        loop {
            let mut line = String::new();
            self.lines.read_line(&mut line).unwrap();
            let message: Value = serde_json::from_str(&line).unwrap();
            assert_eq!(message.get(0).unwrap_or(&message)["jsonrpc"], "2.0");
            if message["method"] != "roots/list" {
                return message;
            }
            self.send(json!({"id": message["id"], "result": self.roots()}));
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        std::iter::repeat_with(|| self.next_reply()).find(|reply| reply["id"] == id).unwrap()
    }

    pub fn begin_task(&mut self, task: &str) -> u64 {
        self.begin("tools/call", json!({"name": "context", "arguments": {"task": task}}))
    }

    pub fn context(&mut self, arguments: Value) -> Result<String, String> {
        self.call("context", arguments)
    }

    /// The tool's text, or its error's.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap().into();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub fn ask(&mut self, task: &str) -> String {
        self.context(json!({"task": task})).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}
