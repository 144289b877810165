//! Claude Code, which speaks Anthropic's Messages API.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Folders, Package, SERVER, Step};

/// Without these it would wait for hosts that it cannot reach.
const OFFLINE_SWITCHES: [&str; 4] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
];

pub struct Claude;

impl Client for Claude {
    fn package(&self) -> Package {
        Package { name: "@anthropic-ai/claude-code", version: "2.1.358" }
    }

    fn configure(&self, command: &mut Command, _: &Folders, url: &str, prompt: &str) -> Result<()> {
        command.env("ANTHROPIC_BASE_URL", url).env("ANTHROPIC_API_KEY", "unused");
        command.envs(OFFLINE_SWITCHES.map(|name| (name, "1")));
        command.args(["-p", prompt, "--permission-mode", "default"]);
        // The last two are permissions that a user adds after `install`.
        let allowed = format!("Read,Edit,Bash,EnterWorktree,mcp__proagent,mcp__{SERVER}");
        command.args(["--allowedTools", &allowed]);
        Ok(())
    }

    fn resume(&self) -> &'static [&'static str] {
        &["--continue"]
    }

    fn endpoint(&self) -> &'static str {
        "/v1/messages"
    }

    fn calls(&self, step: &Step, project: &Path) -> Vec<Value> {
        let call = |name: &str, input: Value| json!({"name": name, "input": input});
        match step {
            Step::Mcp { server, tool, input } => {
                vec![call(&format!("mcp__{server}__{tool}"), input.clone())]
            }
            Step::Edit { file, old, new } => {
                let path = project.join(file).display().to_string();
                // It refuses to edit a file that it has not read.
                vec![
                    call("Read", json!({"file_path": path})),
                    call("Edit", json!({"file_path": path, "old_string": old, "new_string": new})),
                ]
            }
            Step::Shell(command) => vec![call("Bash", json!({"command": command}))],
            Step::Own { tool, input } => vec![call(tool, input.clone())],
        }
    }

    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value> {
        let (block, delta, stop_reason) = match call {
            Some(call) => (
                json!({
                    "type": "tool_use", "id": format!("toolu_{turn}"), "name": call["name"],
                    "input": {},
                }),
                json!({"type": "input_json_delta", "partial_json": call["input"].to_string()}),
                "tool_use",
            ),
            None => (
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": "Done."}),
                "end_turn",
            ),
        };
        let usage = json!({"input_tokens": 1, "output_tokens": 1});
        let message = json!({
            "id": format!("msg_{turn}"), "type": "message", "role": "assistant", "model": "mock",
            "content": [], "usage": usage,
        });
        vec![
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
            json!({"type": "message_stop"}),
        ]
    }
}
