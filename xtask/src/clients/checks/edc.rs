//! EDC's two modes, and their settings on a machine that lacks proagent.

use anyhow::{Context, Result, ensure};

use super::Verdicts;
use super::shop::{self, AMBIGUOUS_FILE, BILLING, CATALOGUE, Module, RIVALS, SHIPPING};
use crate::clients::agents::{Agent, Step};
use crate::clients::scene::Scene;
use crate::clients::transcript::{Moment, START, Transcript};

/// Half of the clients' cap. A cut that keeps less throws away room.
const MIN_KEPT_BYTES: usize = 5_000;

pub fn inject(scene: &Scene) -> Result<Verdicts> {
    shop::create(scene, "inject", "AGENTS.md")?;
    scene.install()?;
    let shown = scene.play(&[
        shop::edit(BILLING.file),
        Step::Shell(&shop::edit_command(SHIPPING.file)),
        shop::edit(CATALOGUE.file),
        shop::edit(AMBIGUOUS_FILE),
        Step::Shell(&format!("cat {}", BILLING.file)),
    ])?;
    let arrives = |moment, module: Module| {
        shown.first_shows(moment, module.remark)?;
        shop::was_edited(scene, module.file)
    };
    let is_denied = || {
        shop::is_unchanged(scene, AMBIGUOUS_FILE)?;
        RIVALS.iter().try_for_each(|rival| shown.first_shows(4, rival.name))?;
        RIVALS.iter().try_for_each(|rival| shown.never_shows(rival.remark))
    };
    Ok(vec![
        ("the index arrives at the start", shown.first_shows(START, shop::INDEX)),
        ("a module's doc arrives on an edit", arrives(1, BILLING)),
        ("another arrives on a shell call", arrives(2, SHIPPING)),
        ("a 20 kB doc arrives cut, with its pointer", arrives_cut(&shown, 3, CATALOGUE)),
        ("an ambiguous path is denied, naming the modules", is_denied()),
        ("a doc arrives once a session", arrives_once(&shown, BILLING)),
    ])
}

/// The model must get exactly the lines before the one that the pointer names. A client's own
/// preview either drops the pointer, or leaves a gap before it.
fn arrives_cut(shown: &Transcript, moment: Moment, module: Module) -> Result<()> {
    let pointer = format!("`{}`, from line ", module.doc_file());
    shown.first_shows(moment, &pointer)?;
    let after = shown.at(moment).split(&pointer).nth(1).unwrap_or_default();
    let digits: String = after.chars().take_while(char::is_ascii_digit).collect();
    let line: usize = digits.parse().context("the pointer names no line")?;

    let doc = module.doc();
    let end = doc.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let (kept, rest) = doc.split_at(end);
    ensure!(rest.starts_with("## "), "line {line} is not a heading");
    ensure!(kept.len() >= MIN_KEPT_BYTES, "only {} bytes were kept", kept.len());
    ensure!(shown.at(moment).contains(kept.trim_end()), "text before line {line} is missing");
    rest.lines().filter(|line| !line.is_empty()).try_for_each(|line| shown.never_shows(line))
}

fn arrives_once(shown: &Transcript, module: Module) -> Result<()> {
    let times = shown.at_end().matches(module.remark).count();
    ensure!(times == 1, "it came {times} times");
    Ok(())
}

pub fn advisory(scene: &Scene, entry_file: &str) -> Result<Verdicts> {
    shop::create(scene, "advisory", entry_file)?;
    scene.install()?;
    let shown = play_two_edits(scene)?;
    let at_start = |text| shown.first_shows(START, text);
    // Codex loads `AGENTS.md` alone, and cannot import other files into it.
    let is_codex = scene.agent == Agent::Codex;
    let entry = if is_codex && entry_file != "AGENTS.md" {
        ("a pointer to the entry file arrives", at_start(entry_file))
    } else {
        ("the entry file arrives", at_start(shop::ENTRY))
    };
    let index = if is_codex {
        ("a pointer to the index arrives", at_start(shop::INDEX_FILE))
    } else {
        ("the index arrives", at_start(shop::INDEX))
    };
    let no_doc = made_two_edits(scene)
        .and_then(|()| shop::MODULES.iter().try_for_each(|it| shown.never_shows(it.remark)));
    Ok(vec![entry, index, ("no module's doc arrives", no_doc)])
}

/// A colleague has pulled the settings, with hooks if the client can have them.
pub fn without_proagent(scene: &Scene) -> Result<Verdicts> {
    shop::create(scene, if scene.agent.can_inject() { "inject" } else { "advisory" }, "AGENTS.md")?;
    scene.commit()?;
    scene.install()?;
    scene.commit().context("`install` wrote nothing to commit")?;
    scene.take_proagent_off_path()?;
    let goes_on = play_two_edits(scene).and_then(|_| made_two_edits(scene));
    Ok(vec![("the committed settings block nothing", goes_on)])
}

fn play_two_edits(scene: &Scene) -> Result<Transcript> {
    scene.play(&[shop::edit(BILLING.file), Step::Shell(&shop::edit_command(SHIPPING.file))])
}

fn made_two_edits(scene: &Scene) -> Result<()> {
    [BILLING, SHIPPING].iter().try_for_each(|module| shop::was_edited(scene, module.file))
}
