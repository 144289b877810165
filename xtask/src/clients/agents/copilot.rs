//! GitHub Copilot CLI, which needs no account when it is given a model's address.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Client, Folders, Package, Step, chat};

pub struct Copilot;

impl Client for Copilot {
    fn package(&self) -> Package {
        Package { name: "@github/copilot", version: "1.0.102" }
    }

    fn prepare(&self, folders: &Folders) -> Result<()> {
        // In any other folder it skips the project's servers and hooks without a word.
        let state = json!({"trustedFolders": [folders.project()]});
        folders.write_in_home(".copilot/config.json", &state.to_string())
    }

    fn configure(&self, command: &mut Command, _: &Folders, url: &str, prompt: &str) -> Result<()> {
        command
            .env("COPILOT_OFFLINE", "true")
            .env("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"));
        // The model's name decides which tools it offers for editing.
        command.env("COPILOT_MODEL", "gpt-4.1");
        command.args(["-p", prompt, "--allow-all-tools"]);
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
            Step::Mcp { server, tool, input } => chat::call(&format!("{server}-{tool}"), input),
            Step::Edit { file, old, new } => {
                let path = project.join(file);
                chat::call("edit", &json!({"path": path, "old_str": old, "new_str": new}))
            }
            Step::Shell(command) => {
                chat::call("bash", &json!({"command": command, "description": "Run it"}))
            }
            Step::Own { tool, input } => chat::call(tool, input),
        }]
    }

    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value> {
        chat::reply(turn, call)
    }
}
