//! A project that has `tests/servers/workshop.mjs` as a server.

use serde_json::Value;

use super::{Outcome, Scene};

pub const SOURCE: &str = include_str!("../../servers/workshop.mjs");

const MANIFEST: &str = r#"{"name": "@team/workshop-mcp", "version": "1.2.3", "bin": "server.mjs"}"#;

impl Scene {
    /// It is in the folder `tool`, and not yet added.
    pub fn with_workshop_files() -> Self {
        Self::with_files(&[("tool/package.json", MANIFEST), ("tool/server.mjs", SOURCE)])
    }

    pub fn with_workshop(flags: &[&str]) -> Self {
        let scene = Self::with_workshop_files();
        scene.init_workshop(flags).succeeds();
        scene
    }

    pub fn init_workshop(&self, flags: &[&str]) -> Outcome {
        self.run(&[&["init", "--context-framework", "./tool"], flags].concat())
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Outcome {
        self.run(&["call", "workshop", tool, &arguments.to_string()])
    }

    pub fn offered(&self, server: &str) -> Vec<String> {
        names_of(&self.run(&["call", server, "--json"]).json())
    }
}

/// The tools in a result of `tools/list`.
pub fn names_of(listed: &Value) -> Vec<String> {
    let tools = listed["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
}

/// The first `proagent init` command that stands between backticks in `text`.
#[track_caller]
pub fn command_in(text: &str) -> &str {
    let command =
        text.split('`').find(|part| part.starts_with("proagent init --context-framework"));
    command.unwrap_or_else(|| panic!("no command in: {text}"))
}
