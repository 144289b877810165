//! `proagent plugin update` and `proagent plugin remove`.

use serde_json::json;

use super::output::Output;
use crate::error::Result;
use crate::frontend::setup::{self, Update};
use crate::frontend::text_output::{BOLD, DIM, PLAIN, Page};
use crate::query::{Framework, Host};

pub fn update(host: &Host, name: Option<&str>, output: &Output) -> Result<()> {
    let updates = setup::update(host, name)?;
    output.data(&updates, |page| {
        updates.iter().for_each(|update| show_update(page, update));
        if updates.is_empty() {
            page.line("No framework comes from a git URL, so there is nothing to update");
        }
    })
}

pub fn remove(host: &Host, name: &str, output: &Output) -> Result<()> {
    let name = setup::remove(host, name)?;
    output.data(&json!({"removed": name}), |page| page.line(&format!("Removed {name}")))
}

fn show_update(page: &mut Page, update: &Update) {
    page.styled(&[
        (BOLD, &update.name),
        (PLAIN, if update.changed { " updated" } else { " is up to date" }),
    ]);
    let facts = |framework: &Framework| {
        let facts = [
            framework.commit.clone().unwrap_or_default(),
            framework.version.clone(),
            framework.capabilities.join(", "),
        ];
        facts.map(|fact| if fact.is_empty() { "unknown".into() } else { fact })
    };
    let labels = ["commit", "version", "capabilities"];
    for ((label, old), new) in labels.into_iter().zip(facts(&update.old)).zip(facts(&update.new)) {
        let change = if old == new { new } else { format!("{old} -> {new}") };
        page.styled(&[(DIM, &format!("  {label}: ")), (PLAIN, &change)]);
    }
}
