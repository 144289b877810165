//! OpenCode, with the mock as a custom provider.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Folders, Package, Step, chat};

pub struct Opencode;

impl Client for Opencode {
    fn package(&self) -> Package {
        Package { name: "opencode-ai", version: "1.19.5" }
    }

    fn configure(&self, command: &mut Command, _: &Folders, url: &str, prompt: &str) -> Result<()> {
        let provider = json!({
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": format!("{url}/v1"), "apiKey": "unused"},
            "models": {"mock": {}},
        });
        let settings = json!({"model": "mock/mock", "provider": {"mock": provider}});
        command.env("OPENCODE_CONFIG_CONTENT", settings.to_string());
        command.env("OPENCODE_DISABLE_AUTOUPDATE", "1").env("OPENCODE_DISABLE_MODELS_FETCH", "1");
        // It tries to install a package beside every plugin, which proagent's does not need.
        command.env("npm_config_offline", "true");
        // Without a title it would ask the model for one.
        command.args(["run", "--title", "Test", prompt]);
        Ok(())
    }

    fn resume(&self) -> &'static [&'static str] {
        &["--continue"]
    }

    fn endpoint(&self) -> &'static str {
        chat::ENDPOINT
    }

    fn calls(&self, step: &Step, project: &Path) -> Vec<Value> {
        vec![match step {
            Step::Mcp { server, tool, input } => chat::call(&format!("{server}_{tool}"), input),
            Step::Edit { file, old, new } => {
                let path = project.join(file);
                chat::call("edit", &json!({"filePath": path, "oldString": old, "newString": new}))
            }
            Step::Shell(command) => chat::call("bash", &json!({"command": command})),
            Step::Own { tool, input } => chat::call(tool, input),
        }]
    }

    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value> {
        chat::reply(turn, call)
    }
}
