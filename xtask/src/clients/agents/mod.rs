//! What differs between the clients: how each is started, and how its model talks to it.

mod claude;
mod codex;
mod gemini;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::packages::Package;
use super::scene::Scene;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
}

/// Something for the model to do. Paths are from the project's root.
pub enum Step<'a> {
    /// Calls proagent's `context` with this task.
    Context(&'a str),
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

pub trait Client: Sync {
    fn package(&self) -> Package;

    /// Adds the arguments, variables and user settings for one prompt against the mock at `url`.
    fn configure(
        &self,
        command: &mut Command,
        scene: &Scene,
        url: &str,
        prompt: &str,
    ) -> Result<()>;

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
        }
    }

    pub fn client(self) -> &'static dyn Client {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
        }
    }

    pub fn can_inject(self) -> bool {
        self != Self::Gemini
    }
}
