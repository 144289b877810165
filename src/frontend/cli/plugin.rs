//! `proagent plugin update` and `proagent plugin remove`.

use proagent_base::error::Result;
use serde_json::json;

use super::output::Output;
use crate::frontend::setup::{self, Update};
use crate::frontend::text_output::{BOLD, DIM, PLAIN, TextBuffer, show_problems};
use crate::host::{Framework, Host};

pub fn update(host: &Host, name: Option<&str>, output: &Output) -> Result<()> {
    let updates = setup::update(host, name)?;
    output.data(&updates, |out| {
        for update in &updates {
            show_update(out, update);
        }
        if updates.is_empty() {
            out.line("No framework comes from a URL, so there is nothing to update");
        }
    })
}

pub fn remove(host: &Host, name: &str, output: &Output) -> Result<()> {
    let name = setup::remove(host, name)?;
    output.data(&json!({"removed": name}), |out| out.line(&format!("Removed {name}")))
}

fn show_update(out: &mut TextBuffer, update: &Update) {
    out.styled(&[
        (BOLD, &update.name),
        (PLAIN, if update.changed { " updated" } else { " is up to date" }),
    ]);
    let facts = |framework: &Framework| {
        let facts = [
            framework.commit.clone().or(framework.sha256.clone()).unwrap_or_default(),
            framework.version.clone(),
            framework.capabilities.join(", "),
        ];
        facts.map(|fact| if fact.is_empty() { "unknown".into() } else { fact })
    };
    let labels =
        [if update.new.sha256.is_some() { "sha256" } else { "commit" }, "version", "capabilities"];
    for ((label, old), new) in labels.into_iter().zip(facts(&update.old)).zip(facts(&update.new)) {
        let change = if old == new { new } else { format!("{old} -> {new}") };
        out.styled(&[(DIM, &format!("  {label}: ")), (PLAIN, &change)]);
    }
    show_problems(out, &update.new);
}
