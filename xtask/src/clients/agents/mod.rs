//! What differs between the clients: how each is started, and how its model talks to it.

mod chat;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;
mod pi;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::folders::Folders;

/// The name of the sandboxed server, in a project that has one.
pub const SERVER: &str = "workshop";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Pi,
}

/// An npm package. The version is exact, because the clients' protocols change often.
pub struct Package {
    pub name: &'static str,
    pub version: &'static str,
}

/// Something for the model to do. Paths are from the project's root.
pub enum Step<'a> {
    /// Calls a tool of the MCP server that has this name in the client's settings.
    Mcp {
        server: &'a str,
        tool: &'a str,
        input: Value,
    },
    /// Replaces one whole line.
    Edit {
        file: &'a str,
        old: &'a str,
        new: &'a str,
    },
    Shell(&'a str),
    /// A tool that only this client has.
    Own {
        tool: &'a str,
        input: Value,
    },
}

impl<'a> Step<'a> {
    pub fn proagent(tool: &'a str, input: Value) -> Self {
        Self::Mcp { server: "proagent", tool, input }
    }

    pub fn context(task: &str) -> Self {
        Self::proagent("context", json!({"task": task}))
    }
}

pub trait Client: Sync {
    fn package(&self) -> Package;

    /// Writes the user's own settings. They come first, so `install --user` has to keep them.
    fn prepare(&self, _: &Folders) -> Result<()> {
        Ok(())
    }

    /// Adds the arguments and variables for one prompt against the mock at `url`.
    fn configure(
        &self,
        command: &mut Command,
        folders: &Folders,
        url: &str,
        prompt: &str,
    ) -> Result<()>;

    /// The further arguments that make it go on with its last conversation.
    fn resume(&self) -> &'static [&'static str];

    /// How the path of a request to the model ends.
    fn endpoint(&self) -> &'static str;

    /// The tool calls that make up a step, one for each turn.
    fn calls(&self, step: &Step, project: &Path) -> Vec<Value>;

    /// The events that carry a call, or without one, the model's last words.
    fn reply(&self, turn: usize, call: Option<&Value>) -> Vec<Value>;
}

impl Agent {
    /// The name of its program, and its name to `proagent install`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
            Self::Pi => "pi",
        }
    }

    pub fn client(self) -> &'static dyn Client {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
            Self::Opencode => &opencode::Opencode,
            Self::Pi => &pi::Pi,
        }
    }

    /// Whether `install` has EDC's inject mode for it.
    pub fn can_inject(self) -> bool {
        matches!(self, Self::Claude | Self::Codex)
    }
}
