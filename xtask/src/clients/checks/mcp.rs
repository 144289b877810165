//! The MCP server, in a project that has no EDC docs.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Verdicts;
use crate::clients::agents::{Agent, Step};
use crate::clients::scene::Scene;
use crate::clients::transcript::START;

const FILE: &str = "src/invoices.py";
const TASK: &str = "settle_invoice";

/// These are in no prompt or call, so only a result can bring them to the model.
const COMMITTED: &str = "Rounds to the nearest amber farthing.";
const UNCOMMITTED: &str = "Rounds to the nearest cobalt groat.";

/// Codex cuts longer instructions to 250 characters, of which the last three are dots.
const CODEX_INSTRUCTION_CHARS: usize = 247;

pub fn context(scene: &Scene) -> Result<Verdicts> {
    write_source(scene, COMMITTED)?;
    scene.commit()?;
    scene.install()?;
    let shown = scene.play(&[Step::Context(TASK)])?;
    let (claim, length) = match scene.agent {
        Agent::Codex => ("the start of the server's instructions arrives", CODEX_INSTRUCTION_CHARS),
        _ => ("the server's instructions arrive whole", usize::MAX),
    };
    let expected = instructions(scene).map(|text| String::from_iter(text.chars().take(length)));
    Ok(vec![
        (claim, expected.and_then(|text| shown.first_shows(START, &text))),
        ("a `context` result arrives", shown.first_shows(1, COMMITTED)),
    ])
}

/// A new worktree has the committed text, while the main checkout has an edit.
pub fn worktree(scene: &Scene) -> Result<Verdicts> {
    write_source(scene, COMMITTED)?;
    scene.install()?;
    scene.commit()?;
    write_source(scene, UNCOMMITTED)?;
    let enter = Step::Own { tool: "EnterWorktree", input: json!({"name": "side"}) };
    let shown = scene.play(&[Step::Context(TASK), enter, Step::Context(TASK)])?;
    let follows = shown.first_shows(1, UNCOMMITTED).and_then(|()| shown.first_shows(3, COMMITTED));
    Ok(vec![("`context` follows `EnterWorktree`", follows)])
}

fn write_source(scene: &Scene, comment: &str) -> Result<()> {
    scene.write(FILE, &format!("def {TASK}(total):\n    # {comment}\n    return round(total)\n"))
}

/// Asks the server itself, so that its wording is free to change.
fn instructions(scene: &Scene) -> Result<String> {
    let client = json!({"name": "xtask", "version": "0"});
    let request = json!({
        "jsonrpc": "2.0", "id": 1, "method": "initialize",
        "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
    });
    let printed = scene.output("proagent", &["mcp"], &format!("{request}\n"))?;
    let reply: Value = serde_json::from_str(&printed).context("the server's reply is not JSON")?;
    let text = reply["result"]["instructions"].as_str().filter(|text| !text.trim().is_empty());
    Ok(text.context("the server has no instructions")?.into())
}
