//! Coding agents: registering proagent in their settings, and answering their hooks.

pub mod hook;
mod install;
mod layout;
mod next_steps;
mod servers;
pub mod settings;
pub mod unsandboxed;

use std::fmt;

pub use install::{Outcome, install, uninstall, uninstall_prompt_hook};
pub use layout::Reach;
pub use servers::Served;

/// The name of our entry in every agent's settings, and of the program that it starts.
const NAME: &str = "proagent";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    /// Claude Code
    Claude,
    /// Codex CLI
    Codex,
    /// Gemini CLI
    Gemini,
    /// Cursor
    Cursor,
    /// GitHub Copilot CLI
    Copilot,
    /// Visual Studio Code
    Vscode,
    /// OpenCode
    Opencode,
    /// Zed
    Zed,
    /// The pi coding agent
    Pi,
}

impl Agent {
    /// The others cannot be given context before a tool runs.
    pub fn can_inject(self) -> bool {
        matches!(self, Self::Claude | Self::Codex)
    }

    /// The EDC contract fixes these words.
    pub fn not_implemented(self) -> String {
        format!("edc: {self}/inject not yet implemented")
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self).expect("no agent is hidden");
        f.write_str(value.get_name())
    }
}
