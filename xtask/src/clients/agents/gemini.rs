//! Gemini CLI, which speaks Google's Gemini API.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Folders, Package, Step};

pub struct Gemini;

impl Client for Gemini {
    fn package(&self) -> Package {
        Package { name: "@google/gemini-cli", version: "0.72.0" }
    }

    fn prepare(&self, folders: &Folders) -> Result<()> {
        let settings = json!({
            "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
            "privacy": {"usageStatisticsEnabled": false},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": false},
        });
        folders.write_in_home(".gemini/settings.json", &settings.to_string())
    }

    fn configure(&self, command: &mut Command, _: &Folders, url: &str, prompt: &str) -> Result<()> {
        command.env("GOOGLE_GEMINI_BASE_URL", url).env("GEMINI_API_KEY", "unused");
        command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        // Naming a model stops it from asking one which to use. `--yolo` gives it tools that write.
        command.args(["-p", prompt, "-m", "gemini-2.5-flash", "--yolo"]);
        Ok(())
    }

    fn resume(&self) -> &'static [&'static str] {
        &["--resume", "latest"]
    }

    fn endpoint(&self) -> &'static str {
        ":streamGenerateContent"
    }

    fn calls(&self, step: &Step, _: &Path) -> Vec<Value> {
        let (name, arguments) = match step {
            Step::Mcp { server, tool, input } => {
                // It offers the model this argument on every tool, and passes it on to the server.
                let mut input = input.clone();
                input["wait_for_previous"] = true.into();
                (format!("mcp_{server}_{tool}"), input)
            }
            Step::Edit { file, old, new } => (
                "replace".into(),
                json!({
                    "file_path": file, "old_string": old, "new_string": new,
                    "instruction": "Replace the line.",
                }),
            ),
            Step::Shell(command) => ("run_shell_command".into(), json!({"command": command})),
            Step::Own { tool, input } => (tool.to_string(), input.clone()),
        };
        vec![json!({"name": name, "args": arguments})]
    }

    fn reply(&self, _: usize, call: Option<&Value>) -> Vec<Value> {
        let part = call.map_or(json!({"text": "Done."}), |call| json!({"functionCall": call}));
        let content = json!({"role": "model", "parts": [part]});
        vec![json!({"candidates": [{"content": content, "finishReason": "STOP"}]})]
    }
}
