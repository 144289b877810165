//! Gemini CLI, which speaks Google's Gemini API.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Package, Scene, Step};

pub struct Gemini;

impl Client for Gemini {
    fn package(&self) -> Package {
        Package { name: "@google/gemini-cli", version: "0.72.0" }
    }

    fn configure(
        &self,
        command: &mut Command,
        scene: &Scene,
        url: &str,
        prompt: &str,
    ) -> Result<()> {
        let settings = json!({
            "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
            "privacy": {"usageStatisticsEnabled": false},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": false},
        });
        scene.write_in_home(".gemini/settings.json", &settings.to_string())?;
        command.env("GOOGLE_GEMINI_BASE_URL", url).env("GEMINI_API_KEY", "unused");
        command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        // Naming a model stops it from asking one which to use. `--yolo` gives it tools that write.
        command.args(["-p", prompt, "-m", "gemini-2.5-flash", "--yolo"]);
        Ok(())
    }

    fn endpoint(&self) -> &'static str {
        ":streamGenerateContent"
    }

    fn calls(&self, step: &Step, _: &Path) -> Vec<Value> {
        let (name, arguments) = match step {
            Step::Context(task) => ("mcp_proagent_context", json!({"task": task})),
            Step::Edit { file, old, new } => (
                "replace",
                json!({
                    "file_path": file, "old_string": old, "new_string": new,
                    "instruction": "Replace the line.",
                }),
            ),
            Step::Shell(command) => ("run_shell_command", json!({"command": command})),
            Step::Own { tool, input } => (*tool, input.clone()),
        };
        vec![json!({"name": name, "args": arguments})]
    }

    fn reply(&self, _: usize, call: Option<&Value>) -> Vec<Value> {
        let part = call.map_or(json!({"text": "Done."}), |call| json!({"functionCall": call}));
        let content = json!({"role": "model", "parts": [part]});
        vec![json!({"candidates": [{"content": content, "finishReason": "STOP"}]})]
    }
}
