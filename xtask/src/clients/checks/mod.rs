//! The sessions to play, and what must be true of each.

mod edc;
mod mcp;
mod shop;

use anyhow::Result;

use super::agents::Agent;
use super::scene::Scene;

/// Each claim about a session, and whether it held.
type Verdicts = Vec<(&'static str, Result<()>)>;

/// Sets up a project and plays one session. An error means that there is nothing to judge.
type Scenario = fn(&Scene) -> Result<Verdicts>;

pub fn scenarios(agent: Agent) -> Vec<(&'static str, Scenario)> {
    let all: [(_, Scenario, _); 6] = [
        ("mcp", mcp::context, true),
        ("worktree", mcp::worktree, agent == Agent::Claude),
        ("inject", edc::inject, agent.can_inject()),
        ("advisory, AGENTS.md", |scene| edc::advisory(scene, "AGENTS.md"), true),
        ("advisory, EDC_AGENTS.md", |scene| edc::advisory(scene, "EDC_AGENTS.md"), true),
        ("without proagent", edc::without_proagent, true),
    ];
    all.into_iter().filter_map(|(topic, play, applies)| applies.then_some((topic, play))).collect()
}
