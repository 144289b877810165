//! pi, with the mock as a custom provider.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Client, Folders, Package, Step, chat};
use crate::output;

/// On an older Node it stops with a syntax error.
const OLDEST_NODE: [u32; 2] = [22, 19];

pub struct Pi;

impl Client for Pi {
    fn package(&self) -> Package {
        Package { name: "@earendil-works/pi-coding-agent", version: "1.10.0" }
    }

    fn prepare(&self, _: &Folders) -> Result<()> {
        let printed = output(Command::new("node").args(["--print", "process.versions.node"]))?;
        let (found, [major, minor]) = (printed.trim(), OLDEST_NODE);
        let numbers = found.split('.').map_while(|number| number.parse::<u32>().ok());
        ensure!(numbers.ge(OLDEST_NODE), "pi needs Node {major}.{minor} or later, not {found}");
        Ok(())
    }

    fn configure(
        &self,
        command: &mut Command,
        folders: &Folders,
        url: &str,
        prompt: &str,
    ) -> Result<()> {
        let provider = json!({
            "api": "openai-completions", "baseUrl": format!("{url}/v1"), "apiKey": "unused",
            "models": [{"id": "mock"}],
        });
        let models = json!({"providers": {"mock": provider}});
        folders.write_in_home(".pi/agent/models.json", &models.to_string())?;
        // `--approve` stands for the user's trust in the project, which needs a terminal.
        command.args(["--offline", "--approve", "--model", "mock/mock", "-p", prompt]);
        Ok(())
    }

    fn resume(&self) -> &'static [&'static str] {
        &["--continue"]
    }

    fn endpoint(&self) -> &'static str {
        chat::ENDPOINT
    }

    fn calls(&self, step: &Step, _: &Path) -> Vec<Value> {
        vec![match step {
            Step::Mcp { server, tool, input } => {
                chat::call(&format!("mcp__{server}__{tool}"), input)
            }
            Step::Edit { file, old, new } => {
                let edit = json!({"oldText": old, "newText": new});
                chat::call("edit", &json!({"path": file, "edits": [edit]}))
            }
            Step::Shell(command) => chat::call("bash", &json!({"command": command})),
            Step::Own { tool, input } => chat::call(tool, input),
        }]
    }

    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value> {
        chat::reply(turn, call)
    }
}
