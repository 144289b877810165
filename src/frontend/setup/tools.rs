//! Shows the user a plugin's tools, and records that they have accepted them.

use std::sync::Arc;

use proagent_base::answer::Diagnostic;
use proagent_base::error::{Error, Result};
use proagent_base::text::{closest, one_line};
use proagent_code::Snapshot;
use serde::Serialize;

use crate::frontend::wording::Reader;
use crate::host::tools::Inspected;
use crate::host::{Described, Host, SelectedPlugin};
use crate::plugin::{Offer, Tool};
use crate::project::Project;

/// The tools that `init` has accepted from one framework.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolReport {
    pub framework: String,
    pub tools: Vec<Tool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The names of the others that it has.
    pub not_offered: Vec<String>,
    /// False if the user had accepted exactly these before.
    pub is_new: bool,
}

/// How one version's tools differ from another's.
#[derive(Default, Serialize)]
pub struct ToolChanges {
    pub added: Vec<Tool>,
    pub removed: Vec<Tool>,
    pub changed: Vec<Change<Tool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<Change<Option<String>>>,
}

#[derive(Serialize)]
pub struct Change<T> {
    pub old: T,
    pub new: T,
}

/// Lists the tools of a framework that loads. None if it has no such export.
pub(super) fn inspect(
    host: &Host,
    selected: &SelectedPlugin,
    described: &Described,
    snapshot: &Arc<Snapshot>,
) -> Result<Option<Inspected>> {
    let spec = host.spec_of(selected);
    if !described.has_tools && !selected.entry.flags.is_empty() {
        return Err(Error::invalid_input(format!("`{spec}` is no server, and has no tools"))
            .with_hint("leave out `--arg`, `--env`, `--tool` and `--search`"));
    } else if !described.has_tools {
        return Ok(None);
    }
    let inspected = host.inspect_tools(&described.pinning(selected), snapshot);
    let inspected = inspected.map_err(|failures| cannot_start(&spec, &failures))?;
    check_names(selected, &inspected.all).map(|()| Some(inspected))
}

fn cannot_start(spec: &str, failures: &[Diagnostic]) -> Error {
    let mut messages = failures.iter().map(|failure| Reader::Person.message(failure));
    let error =
        Error::plugin(format!("`{spec}` does not start: {}", messages.next().unwrap_or_default()));
    error.with_hint(messages.next().unwrap_or_else(|| {
        "`--arg TEXT` and `--env NAME=TEXT` give it what it wants; for a token, give the word `placeholder`"
            .into()
    }))
}

/// Fails if `--tool` or `--search` names what the plugin does not have.
fn check_names(selected: &SelectedPlugin, all: &Offer) -> Result<()> {
    let unknown = |what: String, typed: &str, known: &[&str]| {
        let hint = match closest(typed, known) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("it has: {}", one_line(&known.join(", "), 2000)),
        };
        Err(Error::invalid_input(format!("{what} `{}`", one_line(typed, 128))).with_hint(hint))
    };
    let flags = &selected.entry.flags;
    if let Some(name) = flags.named_tools().find(|name| all.get(name).is_none()) {
        return unknown("it has no tool".into(), name, &all.names());
    }
    for step in &flags.search.0 {
        // Some schemas list nothing, although their tools take arguments.
        let listed = all.get(&step.tool).map(Tool::arguments).unwrap_or_default();
        let is_unknown = |name: &&String| !listed.is_empty() && !listed.contains(&name.as_str());
        if let Some(name) = step.arguments.keys().find(is_unknown) {
            return unknown(format!("`{}` has no argument", step.tool), name, &listed);
        }
    }
    Ok(())
}

/// Stores the acceptance under the framework's `name`.
pub(super) fn accept(project: &mut Project, name: &str, inspected: &Inspected) -> ToolReport {
    let acceptance = inspected.to_acceptance();
    let earlier = project.approvals.granted.accepted_tools.insert(name.into(), acceptance.clone());
    let Inspected { all, picked, .. } = inspected;
    let others = all.names().into_iter().filter(|name| picked.get(name).is_none());
    ToolReport {
        framework: name.into(),
        tools: picked.tools.clone(),
        instructions: picked.instructions.clone(),
        not_offered: others.map(String::from).collect(),
        is_new: earlier != Some(acceptance),
    }
}

impl ToolChanges {
    pub(super) fn between(old: &Offer, new: &Offer) -> Self {
        let only_in = |one: &Offer, other: &Offer| {
            one.tools.iter().filter(|tool| other.get(tool.name()).is_none()).cloned().collect()
        };
        let change = |new: &Tool| {
            let old = old.get(new.name()).filter(|old| *old != new)?;
            Some(Change { old: old.clone(), new: new.clone() })
        };
        let instructions = Change { old: old.instructions.clone(), new: new.instructions.clone() };
        Self {
            added: only_in(new, old),
            removed: only_in(old, new),
            changed: new.tools.iter().filter_map(change).collect(),
            instructions: Some(instructions).filter(|it| it.old != it.new),
        }
    }
}
