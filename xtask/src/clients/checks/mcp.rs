//! What the MCP server says of itself, and its answers.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Verdicts;
use super::invoices::{self, DISPATCH, Function, SETTLE};
use crate::clients::agents::{Agent, Step};
use crate::clients::scene::Scene;
use crate::clients::transcript::START;
use crate::clients::wiretap::Wiretap;

/// Codex cuts longer instructions to 250 characters, of which the last three are dots.
const CODEX_INSTRUCTION_CHARS: usize = 247;

/// Half of the lowest cap, which is Copilot CLI's and pi's. A shorter answer would prove little.
const MIN_LONG_ANSWER_BYTES: usize = 10_240;

pub fn tools(scene: &Scene) -> Result<Verdicts> {
    invoices::create(scene)?;
    scene.install(&[])?;
    let server = Wiretap::attach(scene)?;
    let read = Step::proagent("read", json!({"target": DISPATCH.name}));
    let shown = scene.play(&[Step::context(SETTLE.name), read])?;

    let instructions_arrive = |length| {
        shown.first_shows(START, &String::from_iter(server.instructions()?.chars().take(length)))
    };
    let mut verdicts = match scene.agent {
        // These never show them.
        Agent::Copilot | Agent::Pi => vec![],
        Agent::Codex => {
            let arrive = instructions_arrive(CODEX_INSTRUCTION_CHARS);
            vec![("the start of the server's instructions arrives", arrive)]
        }
        _ => vec![("the server's instructions arrive whole", instructions_arrive(usize::MAX))],
    };
    // These two show a description only once the model has searched for the tool.
    if !matches!(scene.agent, Agent::Claude | Agent::Codex) {
        let arrive =
            || server.descriptions()?.iter().try_for_each(|it| shown.first_shows(START, it));
        verdicts.push(("every tool's description arrives whole", arrive()));
    }
    verdicts.push(("a `context` result arrives", shown.first_shows(1, SETTLE.remark)));
    verdicts.push(("a `read` result arrives", shown.first_shows(2, DISPATCH.remark)));
    Ok(verdicts)
}

/// Above its cap, a client cuts an answer or puts a file's path in its place.
pub fn long_answer(scene: &Scene) -> Result<Verdicts> {
    let report = invoices::add_ledgers(scene)?;
    scene.commit()?;
    scene.install(&[])?;
    let server = Wiretap::attach(scene)?;
    let shown = scene.play(&[Step::context(&report)])?;
    let answer = server.answer()?;
    ensure!(answer.len() >= MIN_LONG_ANSWER_BYTES, "the answer has only {} bytes", answer.len());
    Ok(vec![("the default answer to a bug report arrives whole", shown.first_shows(1, &answer))])
}

/// A new worktree has the committed text, while the main checkout has an edit.
pub fn worktree(scene: &Scene) -> Result<Verdicts> {
    scene.install(&[])?;
    invoices::create(scene)?;
    let edited = Function { remark: "Rounds to the nearest cobalt groat.", ..SETTLE };
    edited.write(scene)?;
    let enter = Step::Own { tool: "EnterWorktree", input: json!({"name": "side"}) };
    let shown = scene.play(&[Step::context(SETTLE.name), enter, Step::context(SETTLE.name)])?;
    let follows =
        shown.first_shows(1, edited.remark).and_then(|()| shown.first_shows(3, SETTLE.remark));
    Ok(vec![("`context` follows `EnterWorktree`", follows)])
}
