//! The committed settings, on the machine of a colleague whose proagent is missing or broken.

use std::fs;

use anyhow::{Context, Result};

use super::{Verdicts, shop};
use crate::clients::agents::Agent;
use crate::clients::scene::Scene;

/// A broken hook makes this file in the home folder, to show that it ran.
const TRACE: &str = "hook-ran";

/// What a broken hook says.
const RUBBISH: &str = "Quince and marlinspike.";

pub fn without_proagent(scene: &Scene) -> Result<Verdicts> {
    work_with_settings_of(scene.agent, scene)
}

/// Copilot CLI runs Claude Code's hooks too, and denies a tool call if one of them fails.
pub fn with_claudes_settings(scene: &Scene) -> Result<Verdicts> {
    work_with_settings_of(Agent::Claude, scene)
}

/// The settings have every hook that `agent` can have.
fn work_with_settings_of(agent: Agent, scene: &Scene) -> Result<Verdicts> {
    shop::create(scene, if agent.can_inject() { "inject" } else { "advisory" }, "AGENTS.md")?;
    scene.commit()?;
    scene.proagent(&["install", agent.name(), "--on-prompt"])?;
    scene.commit().context("`install` wrote nothing to commit")?;
    scene.take_proagent_off_path()?;
    let goes_on = shop::play_two_edits(scene).and_then(|_| shop::made_two_edits(scene));
    Ok(vec![("the committed settings stop no prompt or edit", goes_on)])
}

/// OpenCode and pi have no hooks. proagent's own plugin starts it there, and must bear its faults.
pub fn with_broken_proagent(scene: &Scene) -> Result<Verdicts> {
    scene.install(&["--on-prompt"])?;
    let reply = format!(r#"echo '{{"additionalContext": "{RUBBISH}"}}'"#);
    Ok(vec![
        ("a hook that fails is ignored", is_ignored(scene, &format!("{reply}; exit 1"))),
        ("so is one that prints no JSON", is_ignored(scene, &format!("echo '{RUBBISH}'"))),
        // That is longer than a session may take.
        ("so is one that hangs", is_ignored(scene, "trap '' TERM; exec sleep 300")),
    ])
}

fn is_ignored(scene: &Scene, hook: &str) -> Result<()> {
    scene.replace_proagent(&format!(
        r#"[ "$1" = hook ] || exit 1; touch "$HOME/{TRACE}"; {hook}"#
    ))?;
    let shown = scene.play(&[])?;
    fs::remove_file(scene.folders.home().join(TRACE)).context("the hook never ran")?;
    shown.never_shows(RUBBISH)
}
