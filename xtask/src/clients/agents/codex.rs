//! Codex CLI, which speaks OpenAI's Responses API.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Folders, Package, Step};

pub struct Codex;

impl Client for Codex {
    fn package(&self) -> Package {
        Package { name: "@openai/codex", version: "0.177.3" }
    }

    fn prepare(&self, folders: &Folders) -> Result<()> {
        // A JSON string is also a TOML one.
        let project = json!(folders.project().display().to_string());
        let settings = format!(
            r#"check_for_update_on_startup = false
model_provider = "mock"

[model_providers.mock]
env_key = "MOCK_KEY"
name = "mock"
wire_api = "responses"

[projects.{project}]
trust_level = "trusted"

[analytics]
enabled = false

[features]
plugins = false

[feedback]
enabled = false
"#
        );
        folders.write_in_home(".codex/config.toml", &settings)
    }

    fn configure(&self, command: &mut Command, _: &Folders, url: &str, prompt: &str) -> Result<()> {
        command.env("MOCK_KEY", "unused");
        command.args(["exec", "-c", &format!("model_providers.mock.base_url={url}/v1")]);
        // The long flag stands for the user's consent in `/hooks`, which needs a terminal.
        command.args(["-s", "workspace-write", "--dangerously-bypass-hook-trust", prompt]);
        Ok(())
    }

    fn resume(&self) -> &'static [&'static str] {
        &["resume", "--last"]
    }

    fn endpoint(&self) -> &'static str {
        "/v1/responses"
    }

    fn calls(&self, step: &Step, _: &Path) -> Vec<Value> {
        let function = |name: &str, arguments: &Value| {
            let arguments = arguments.to_string();
            json!({"type": "function_call", "name": name, "arguments": arguments})
        };
        vec![match step {
            Step::Mcp { server, tool, input } => {
                let mut call = function(tool, input);
                call["namespace"] = format!("mcp__{server}").into();
                call
            }
            Step::Edit { file, old, new } => {
                let change = format!("*** Update File: {file}\n@@\n-{old}\n+{new}");
                let patch = format!("*** Begin Patch\n{change}\n*** End Patch\n");
                json!({"type": "custom_tool_call", "name": "apply_patch", "input": patch})
            }
            Step::Shell(command) => function("exec_command", &json!({"cmd": command})),
            Step::Own { tool, input } => function(tool, input),
        }]
    }

    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value> {
        let item = match call.cloned() {
            Some(mut call) => {
                call["call_id"] = format!("call_{turn}").into();
                call
            }
            None => json!({
                "type": "message", "role": "assistant",
                "content": [{"type": "output_text", "text": "Done."}],
            }),
        };
        let response = json!({"id": format!("resp_{turn}")});
        vec![
            json!({"type": "response.created", "response": response}),
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": response}),
        ]
    }
}
