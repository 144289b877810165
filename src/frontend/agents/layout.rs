//! Where each agent keeps its settings, and what our entries in them look like.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use proagent_base::error::{Error, Result};
use serde_json::{Value, json};

use super::settings::SettingsPath;
use super::settings::json::{FORGET_FLAG, HOOK_SECONDS, HookEntry};
use super::{Agent, NAME};

/// Whose settings are edited.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// Those of the project with this root, which its team shares.
    Project(&'a Path),
    /// The user's own, which hold in every project.
    User,
}

/// How a file lists MCP servers.
#[derive(Clone, Copy)]
pub enum ServerList {
    /// Holds the key of the object that has their entries.
    Json(&'static str),
    Toml,
}

/// What makes an agent call us with each prompt.
pub enum PromptHook {
    Json(Vec<HookEntry>),
    /// A whole file of JavaScript, for an agent that has plugins in place of hooks.
    Script(&'static str),
}

/// A hook's command line. Its ending keeps an agent going for a colleague who lacks the program, and
/// means the same in a Unix shell and in PowerShell, which `|| exit 0` does not.
pub fn hook_command(agent: Agent, flags: &str) -> String {
    format!("{NAME} hook {agent}{flags}; exit 0")
}

/// The JSON entry that starts us with `args`.
pub fn server_entry(agent: Agent, args: &[&str]) -> Value {
    match agent {
        // Without the extra key, Claude Code shows the model only the tools' names, and pi nothing.
        // Claude Code's way suits a sandboxed server, which may have hundreds.
        Agent::Claude if args == ["mcp"] => {
            json!({"command": NAME, "args": args, "alwaysLoad": true})
        }
        Agent::Pi => json!({"command": NAME, "args": args, "exposure": "direct"}),
        Agent::Cursor | Agent::Vscode => json!({"type": "stdio", "command": NAME, "args": args}),
        Agent::Opencode => json!({"type": "local", "command": ([&[NAME], args].concat())}),
        _ => json!({"command": NAME, "args": args}),
    }
}

pub fn server_list(agent: Agent, reach: Reach) -> Result<(SettingsPath, ServerList)> {
    let usual = ServerList::Json("mcpServers");
    let (in_project, for_user, list) = match agent {
        Agent::Claude => (".mcp.json", ".claude.json", usual),
        Agent::Pi => (".pi/mcp.json", "mcp.json", usual),
        Agent::Codex => (".codex/config.toml", "config.toml", ServerList::Toml),
        Agent::Gemini => (".gemini/settings.json", "settings.json", usual),
        Agent::Cursor => (".cursor/mcp.json", "mcp.json", usual),
        Agent::Copilot => (".github/mcp.json", "mcp-config.json", usual),
        Agent::Vscode => (".vscode/mcp.json", "mcp.json", ServerList::Json("servers")),
        Agent::Zed => (".zed/settings.json", "settings.json", ServerList::Json("context_servers")),
        Agent::Opencode => ("opencode.json", "opencode.json", ServerList::Json("mcp")),
    };
    let mut location = match reach {
        Reach::Project(root) => SettingsPath::in_project(root, in_project),
        // Claude Code keeps this one file beside its folder, unless the folder was moved.
        Reach::User if agent == Agent::Claude && variable("CLAUDE_CONFIG_DIR").is_none() => {
            SettingsPath::of_user(home()?, for_user)
        }
        Reach::User => SettingsPath::of_user(user_folder(agent)?, for_user),
    };
    if agent == Agent::Opencode {
        let with_comments = SettingsPath { name: "opencode.jsonc", ..location.clone() };
        if with_comments.path().exists() && !location.mentions_us() {
            location = with_comments;
        }
    }
    Ok((location, list))
}

/// What passes a variable on in the `env` of the server's entry. None for an agent that passes on its
/// whole environment, or has another way.
pub fn reference(agent: Agent, variable: &str) -> Option<String> {
    match agent {
        Agent::Gemini | Agent::Copilot | Agent::Pi => Some(format!("${{{variable}}}")),
        Agent::Cursor => Some(format!("${{env:{variable}}}")),
        Agent::Claude | Agent::Codex | Agent::Opencode | Agent::Vscode | Agent::Zed => None,
    }
}

/// None for an agent that has no such hook.
pub fn prompt_hook(agent: Agent, reach: Reach) -> Result<Option<(SettingsPath, PromptHook)>> {
    let command = hook_command(agent, "");
    let grouped = |event| HookEntry::grouped(event, None, &command);
    let flat = |event, timeout_key: &str| {
        let entry = json!({"type": "command", "command": command, timeout_key: HOOK_SECONDS});
        let command = command.clone();
        PromptHook::Json(vec![HookEntry { event, command, entry, needs_version: true }])
    };
    // The transcript tells of these too, but its format is not documented.
    let with_forgetting = || {
        let command = hook_command(agent, FORGET_FLAG);
        let forget = HookEntry::grouped("SessionStart", Some("compact|clear"), &command);
        PromptHook::Json(vec![grouped("UserPromptSubmit"), forget])
    };
    let (in_project, for_user, hook) = match agent {
        Agent::Claude => (".claude/settings.json", "settings.json", with_forgetting()),
        Agent::Codex => (".codex/hooks.json", "hooks.json", with_forgetting()),
        Agent::Gemini => {
            let mut hook = grouped("BeforeAgent");
            // Gemini CLI counts in milliseconds.
            hook.entry["hooks"][0]["timeout"] = (HOOK_SECONDS * 1000).into();
            (".gemini/settings.json", "settings.json", PromptHook::Json(vec![hook]))
        }
        Agent::Cursor => {
            (".cursor/hooks.json", "hooks.json", flat("beforeSubmitPrompt", "timeout"))
        }
        Agent::Copilot => (
            ".github/hooks/proagent-copilot.json",
            "hooks/proagent-copilot.json",
            flat("userPromptSubmitted", "timeoutSec"),
        ),
        Agent::Vscode => (
            ".github/hooks/proagent-vscode.json",
            ".copilot/hooks/proagent-vscode.json",
            flat("UserPromptSubmit", "timeout"),
        ),
        Agent::Opencode => (
            ".opencode/plugins/proagent.js",
            "plugins/proagent.js",
            PromptHook::Script(include_str!("../../../assets/agents/opencode.js")),
        ),
        Agent::Pi => (
            ".pi/extensions/proagent.js",
            "extensions/proagent.js",
            PromptHook::Script(include_str!("../../../assets/agents/pi.js")),
        ),
        Agent::Zed => return Ok(None),
    };
    let location = match reach {
        Reach::Project(root) => SettingsPath::in_project(root, in_project),
        Reach::User if agent == Agent::Vscode => SettingsPath::of_user(home()?, for_user),
        Reach::User => SettingsPath::of_user(user_folder(agent)?, for_user),
    };
    Ok(Some((location, hook)))
}

/// The folder of an agent's settings for all projects.
pub fn user_folder(agent: Agent) -> Result<PathBuf> {
    let home = home()?;
    let moved_or = |name, usual| variable(name).unwrap_or_else(|| home.join(usual));
    let native = || etcetera::base_strategy::choose_native_strategy().map_err(|_| no_home());
    Ok(match agent {
        Agent::Claude => moved_or("CLAUDE_CONFIG_DIR", ".claude"),
        Agent::Codex => moved_or("CODEX_HOME", ".codex"),
        Agent::Gemini => moved_or("GEMINI_CLI_HOME", "").join(".gemini"),
        Agent::Cursor => home.join(".cursor"),
        Agent::Copilot => moved_or("COPILOT_HOME", ".copilot"),
        Agent::Opencode => moved_or("XDG_CONFIG_HOME", ".config").join("opencode"),
        Agent::Pi => moved_or("PI_CODING_AGENT_DIR", ".pi/agent"),
        Agent::Vscode if cfg!(target_os = "macos") => native()?.data_dir().join("Code/User"),
        Agent::Vscode => native()?.config_dir().join("Code/User"),
        Agent::Zed if cfg!(target_os = "macos") => home.join(".config/zed"),
        Agent::Zed if cfg!(windows) => native()?.config_dir().join("Zed"),
        Agent::Zed => native()?.config_dir().join("zed"),
    })
}

fn variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}

fn home() -> Result<PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute()).ok_or_else(no_home)
}

fn no_home() -> Error {
    Error::system("find your own settings", &std::io::Error::other("there is no home folder"))
}
