//! `proagent plugin`.

use std::process::ExitCode;

use serde_json::json;

use super::args::PluginCommand;
use super::output::{BOLD, DIM, Output, PLAIN, Page};
use crate::error::Result;
use crate::host::{Framework, Host};
use crate::setup::{self, Update};

pub fn run(host: &Host, command: &PluginCommand, output: &Output) -> Result<ExitCode> {
    match command {
        PluginCommand::Update { name } => {
            let updates = setup::update(host, name.as_deref())?;
            output.data(&updates, |page| {
                updates.iter().for_each(|update| show_update(page, update));
                if updates.is_empty() {
                    page.line("No framework comes from a git URL, so there is nothing to update");
                }
            })?;
        }
        PluginCommand::Remove { name } => {
            let name = setup::remove(host, name)?;
            output.data(&json!({"removed": name}), |page| page.line(&format!("Removed {name}")))?;
        }
    }
    Ok(ExitCode::SUCCESS)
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
