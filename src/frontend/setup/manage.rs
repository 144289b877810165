//! `proagent plugin update` and `proagent plugin remove`.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_code::Snapshot;
use serde::Serialize;

use super::{ToolChanges, all_configured, refusal, tools};
use crate::frontend::wording::Reader;
use crate::host::{Described, Framework, Host, Job, SelectedPlugin, trial_request};
use crate::plugin::sandbox::Purpose;
use crate::plugin::source::{self, Approval, Location, RemoteSpec};
use crate::project::{Project, SourceKind};

/// One framework before and after its pin was moved to where its ref now stands.
#[derive(Serialize)]
pub struct Update {
    pub name: String,
    pub changed: bool,
    pub old: Framework,
    pub new: Framework,
    /// None if it has no tools, or has not changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<ToolChanges>,
}

/// Updates the framework called `name`, or all that come from a URL. All move or none does.
pub fn update(host: &Host, name: Option<&str>) -> Result<Vec<Update>> {
    let project = Project::load(host.root())?;
    let is_fetched =
        |selected: &SelectedPlugin| matches!(selected.location, Ok(Location::Remote(_)));
    let mut old = all_configured(host, &project);
    if let Some(name) = name {
        let mut named = old.swap_remove(host.find_configured(&old, name)?);
        if !is_fetched(&named) {
            return Err(Error::invalid_input(format!(
                "`{name}` does not come from a git URL, a registry or a download, so it has no pin to move"
            )));
        }
        // Typing the URL approves it, which is the way out of a pin that cannot be fetched.
        if let Some(typed) =
            RemoteSpec::parse(name).transpose()?.map(Location::Remote).filter(|it| named.is_at(it))
        {
            named.location = Ok(typed);
            named.blocked_by = None;
        }
        old = vec![named];
    }
    old.retain(is_fetched);

    let snapshot = host.snapshot(&project)?;
    let mut moved = Vec::new();
    let mut report = Vec::new();
    for (old, before) in old.iter().zip(host.describe(&old, &snapshot)) {
        let (new, described) = newest(host, old, &snapshot).map_err(|failure| {
            refusal(old, &failure).with_hint(match failure.code {
                Code::NotApproved => {
                    "no pin was moved; `proagent plugin update URL` approves a URL and moves its pin"
                }
                _ => "no pin was moved",
            })
        })?;
        let changed = old.entry.pin != new.entry.pin;
        let mut described = described;
        let mut tools = None;
        if changed && described.has_tools {
            let now = tools::inspect(host, &new, &described, &snapshot)?.map(|it| it.picked);
            let then = before
                .as_ref()
                .ok()
                .and_then(|it| tools::inspect(host, old, it, &snapshot).ok()?);
            let then = then.map(|it| it.picked).unwrap_or_default();
            tools = Some(ToolChanges::between(&then, &now.unwrap_or_default()));
            // Renewing a suspended grant accepts them too.
            if described.problems.is_empty() {
                let withheld =
                    Diagnostic::new(Code::NotApproved, "its tools are withheld from now on");
                described
                    .problems
                    .push(withheld.with_remedy(Remedy::AcceptTools(host.argument_for(old))));
            }
        }
        let before = Reader::Person.reword_framework(host.summarise(&project, old, before));
        let after = Reader::Person.reword_framework(host.summarise(&project, &new, Ok(described)));
        report.push(Update { name: after.name.clone(), changed, old: before, new: after, tools });
        moved.push(new);
    }
    if !moved.is_empty() {
        Project::update(host.root(), |project| {
            moved.iter().try_for_each(|selected| move_pin(host, project, selected))
        })?;
    }
    Ok(report)
}

/// The framework pinned to where its ref now stands, if it can answer a query from there.
fn newest(
    host: &Host,
    old: &SelectedPlugin,
    snapshot: &Arc<Snapshot>,
) -> Result<(SelectedPlugin, Described), Diagnostic> {
    let mut new = old.clone();
    new.entry.pin = None;
    // An entry without a pin may be given one, but an unapproved one is still not fetched.
    new.blocked_by.take_if(|blocked_by| blocked_by.code != Code::NotApproved);
    let described = host.describe(std::slice::from_ref(&new), snapshot).remove(0)?;
    new.entry.pin.clone_from(&described.pin);
    // New code has no grant, so one that needs the network cannot be tried.
    let can_try =
        new.may_answer_prompts() && described.needs.hosts.is_empty() && !described.info.is_server();
    if new.entry.pin != old.entry.pin && can_try {
        host.start(new.clone(), snapshot, Job::new(trial_request("overview"), Purpose::Query))
            .finish()
            .reply
            .outcome?;
    }
    Ok((new, described))
}

fn move_pin(host: &Host, project: &mut Project, selected: &SelectedPlugin) -> Result<()> {
    let approval =
        selected.location.as_ref().ok().and_then(|location| location.approval(host.root()));
    if let Some(approval) = approval {
        approval.add_to(&mut project.approvals);
    }
    project.lock.add(selected.entry.pin.as_ref());
    // The user has asked for this code, and so accepts it.
    if let Some(pin) = selected.entry.pin.as_ref().filter(|_| selected.may_answer_prompts()) {
        project.approvals.granted.accept(host.spec_of(selected), pin.sha256.clone());
    }
    let is_same = |it: &crate::project::Configured| {
        it.spec == selected.entry.spec && it.name == selected.entry.name
    };
    let position = project.config.entries(selected.section).iter().position(is_same);
    match position.zip(selected.entry.pin.as_ref()) {
        Some((index, pin)) => project.config.set_pin(selected.section, index, pin),
        None => Err(Error::invalid_input(format!(
            "`{}` is not in `proagent.toml`",
            source::display(&selected.entry.spec)
        ))
        .with_hint("add it with `proagent init --context-framework`")),
    }
}

/// Takes a framework out of `proagent.toml`, the session and the approvals. Returns its name.
pub fn remove(host: &Host, name: &str) -> Result<String> {
    let edit = |project: &mut Project| {
        let mut selection = all_configured(host, project);
        let index = host.find_configured(&selection, name)?;
        let removed = selection.remove(index);
        super::grant::withdraw(project, &removed);
        if project.config.exists() {
            let earlier = selection[..index].iter().filter(|it| it.section == removed.section);
            project.config.remove(removed.section, earlier.count())?;
        }
        let is_removed = |spec: &str| {
            let location = source::locate(spec, host.root(), host.root(), host.registry());
            spec == removed.entry.spec || location.is_ok_and(|location| removed.is_at(&location))
        };
        project.session.remove_sources(SourceKind::Framework, is_removed);

        // A repository may hold another plugin that is still in use.
        let still_needed: Vec<Approval> = selection
            .iter()
            .filter_map(|it| it.location.as_ref().ok()?.approval(host.root()))
            .collect();
        let missing_file =
            proagent_base::storage::canonical_or_planned(&host.root().join(&removed.entry.spec));
        let approval = removed
            .location
            .as_ref()
            .map_or(Some(Approval::Outside(&missing_file)), |it| it.approval(host.root()));
        approval
            .filter(|it| !still_needed.contains(it))
            .iter()
            .for_each(|it| it.remove_from(&mut project.approvals));
        project.approvals.granted.withdraw_acceptance(&host.spec_of(&removed));
        let name = host.name_of(&removed, None);
        project.approvals.granted.accepted_tools.remove(&name);
        Ok(name)
    };
    Ok(Project::update(host.root(), edit)?.1)
}
