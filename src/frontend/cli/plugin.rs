//! `proagent plugin update` and `proagent plugin remove`.

use std::collections::BTreeSet;

use proagent_base::error::Result;
use serde_json::{Map, Value, json};

use super::call::{show_indented, signature};
use super::output::Output;
use crate::frontend::setup::{self, ToolChanges, Update};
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
    if let Some(changes) = &update.tools {
        show_tool_changes(out, changes);
    }
    show_problems(out, &update.new);
}

fn show_tool_changes(out: &mut TextBuffer, changes: &ToolChanges) {
    let ToolChanges { added, removed, changed, instructions } = changes;
    let show_both = |out: &mut TextBuffer, what: &str, old: &str, new: &str| {
        for (label, text) in [("was", old), ("is now", new)].into_iter().filter(|_| old != new) {
            out.styled(&[(DIM, &format!("    {what} {label}:"))]);
            show_indented(out, text);
        }
    };
    for tool in added {
        out.field("  new tool", &format!("{}({})", tool.name(), signature(tool)));
        show_indented(out, tool.description());
    }
    for tool in removed {
        out.field("  removed tool", tool.name());
    }
    for change in changed {
        out.field("  changed tool", change.new.name());
        let (old, new) = (change.old.definition(), change.new.definition());
        let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        for key in BTreeSet::from_iter(keys) {
            show_both(out, &format!("its {key}"), &text(&old[key]), &text(&new[key]));
        }
    }
    if let Some(change) = instructions {
        out.line("  changed instructions");
        let [old, new] = [&change.old, &change.new].map(|it| it.as_deref().unwrap_or_default());
        show_both(out, "their text", old, new);
    }
    if added.is_empty() && removed.is_empty() && changed.is_empty() {
        out.field("  tools", "the same");
    }
}
