//! The sessions to play, and what must be true of each.

mod colleague;
mod edc;
mod invoices;
mod mcp;
mod prompt;
mod server;
mod shop;

use anyhow::Result;

use super::agents::Agent;
use super::scene::Scene;

/// Each claim about a session, and whether it held.
type Verdicts = Vec<(&'static str, Result<()>)>;

/// Sets up a project and plays its sessions. An error means that there is nothing to judge.
type Scenario = fn(&Scene) -> Result<Verdicts>;

pub fn scenarios(agent: Agent) -> Vec<(&'static str, Scenario)> {
    let is_copilot = agent == Agent::Copilot;
    let has_plugin = matches!(agent, Agent::Opencode | Agent::Pi);
    let all: [(_, Scenario, _); _] = [
        ("mcp", mcp::tools, true),
        ("long answer", mcp::long_answer, true),
        ("worktree", mcp::worktree, agent == Agent::Claude),
        ("sandboxed server", server::sandboxed, true),
        ("on prompt", prompt::in_project, true),
        ("user-wide", prompt::user_wide, true),
        ("installed twice", prompt::installed_twice, true),
        ("others' hooks", prompt::beside_other_agents, is_copilot),
        ("inject", edc::inject, agent.can_inject()),
        ("Claude's inject", edc::inject_by_claudes_hooks, is_copilot),
        ("advisory, AGENTS.md", |scene| edc::advisory(scene, "AGENTS.md"), true),
        ("advisory, EDC_AGENTS.md", |scene| edc::advisory(scene, "EDC_AGENTS.md"), true),
        ("without proagent", colleague::without_proagent, true),
        ("Claude's hooks without proagent", colleague::with_claudes_settings, is_copilot),
        ("broken proagent", colleague::with_broken_proagent, has_plugin),
    ];
    all.into_iter().filter_map(|(topic, play, applies)| applies.then_some((topic, play))).collect()
}
