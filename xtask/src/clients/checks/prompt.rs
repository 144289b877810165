//! The context that `install --on-prompt` adds to a prompt.

use anyhow::Result;

use super::Verdicts;
use super::invoices::{self, DISPATCH, FUNCTIONS, LAST_LINE, SETTLE};
use crate::clients::agents::{Agent, Step};
use crate::clients::scene::Scene;
use crate::clients::transcript::{START, Transcript};

const QUESTION: &str = "Why does `settle_invoice` round down?";
const FOLLOW_UP: &str = "Does `dispatch_parcel` round like `settle_invoice`?";
const CHORE: &str = "run the tests again";

const BRINGS_TEXT: &str = "a function that the prompt names arrives with it, once";
const BRINGS_NOTHING: &str = "a chore brings nothing";

pub fn in_project(scene: &Scene) -> Result<Verdicts> {
    invoices::create(scene)?;
    scene.install(&["--on-prompt"])?;
    warm(scene)?;
    let first = scene.ask(QUESTION, &[])?;
    let second = scene.follow_up(FOLLOW_UP)?;
    let adds_the_rest = [QUESTION, SETTLE.remark, DISPATCH.remark];
    let adds_the_rest = adds_the_rest.iter().try_for_each(|text| second.shows_once(text));
    Ok(vec![
        (BRINGS_TEXT, brings_text(&first)),
        ("angle brackets arrive as they are, or explained", keeps_brackets(scene, &first)),
        ("the next prompt brings only what is new", adds_the_rest),
        (BRINGS_NOTHING, chore_brings_nothing(scene)),
    ])
}

pub fn user_wide(scene: &Scene) -> Result<Verdicts> {
    invoices::create(scene)?;
    scene.install(&["--user", "--on-prompt"])?;
    let is_clean = scene.is_clean();
    warm(scene)?;
    let shown = scene.ask(QUESTION, &[Step::context(DISPATCH.name)])?;
    Ok(vec![
        ("`install` writes nothing in the project", is_clean),
        (BRINGS_TEXT, brings_text(&shown)),
        ("a `context` result arrives", shown.first_shows(1, DISPATCH.remark)),
        (BRINGS_NOTHING, chore_brings_nothing(scene)),
    ])
}

/// The project's hook and the user's are both there, and a client may run them at the same time.
pub fn installed_twice(scene: &Scene) -> Result<Verdicts> {
    invoices::create(scene)?;
    scene.install(&["--on-prompt"])?;
    scene.install(&["--user", "--on-prompt"])?;
    warm(scene)?;
    Ok(vec![(BRINGS_TEXT, brings_text(&scene.ask(QUESTION, &[])?))])
}

/// Copilot CLI also runs the hooks of VS Code and Claude Code, and keeps the last that speaks.
pub fn beside_other_agents(scene: &Scene) -> Result<Verdicts> {
    invoices::create(scene)?;
    for agent in [scene.agent.name(), "claude", "vscode"] {
        scene.proagent(&["install", agent, "--on-prompt"])?;
    }
    warm(scene)?;
    Ok(vec![(BRINGS_TEXT, brings_text(&scene.ask(QUESTION, &[])?))])
}

/// On a cold cache the hook is silent.
fn warm(scene: &Scene) -> Result<()> {
    scene.proagent(&["cache", "warm"])
}

fn brings_text(shown: &Transcript) -> Result<()> {
    shown.first_shows(START, SETTLE.remark)?;
    shown.shows_once(SETTLE.remark)
}

fn keeps_brackets(scene: &Scene, shown: &Transcript) -> Result<()> {
    if scene.agent != Agent::Gemini {
        return shown.first_shows(START, LAST_LINE);
    }
    shown.first_shows(START, "`&lt;` and `&gt;` stand for")?;
    shown.first_shows(START, &LAST_LINE.replace('<', "&lt;").replace('>', "&gt;"))
}

fn chore_brings_nothing(scene: &Scene) -> Result<()> {
    let shown = scene.ask(CHORE, &[])?;
    FUNCTIONS.iter().try_for_each(|function| shown.never_shows(function.remark))
}
