//! `proagent plugin update` and `proagent plugin remove`.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_base::text::closest;
use proagent_code::Snapshot;
use serde::Serialize;

use super::{all_configured, refusal};
use crate::frontend::wording::Reader;
use crate::host::{Described, Framework, Host, Job, SelectedPlugin, trial_request};
use crate::plugin::sandbox::Purpose;
use crate::plugin::source::{self, Approval, Location, RemoteSpec};
use crate::project::{Project, Section, SourceKind};

/// One framework before and after its pin was moved to where its ref now stands.
#[derive(Serialize)]
pub struct Update {
    pub name: String,
    pub changed: bool,
    pub old: Framework,
    pub new: Framework,
}

/// Updates the framework called `name`, or all that come from a URL. All move or none does.
pub fn update(host: &Host, name: Option<&str>) -> Result<Vec<Update>> {
    let project = Project::load(host.root())?;
    let is_fetched =
        |selected: &SelectedPlugin| matches!(selected.location, Ok(Location::Remote(_)));
    let mut old = all_configured(host, &project);
    if let Some(name) = name {
        let mut named = old.swap_remove(position(host, &old, name)?);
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
        let before = Reader::Person.reword_framework(host.summarise(&project, old, before));
        let after = Reader::Person.reword_framework(host.summarise(&project, &new, Ok(described)));
        report.push(Update { name: after.name.clone(), changed, old: before, new: after });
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
    let is_local = new.permit.is_none() && described.needs.hosts.is_empty();
    if new.entry.pin != old.entry.pin && new.section == Section::Framework && is_local {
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
    // The user has asked for this code, and so accepts it.
    if let Some(pin) = selected.entry.pin.as_ref().filter(|_| super::may_answer_prompts(selected)) {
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
        let index = position(host, &selection, name)?;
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
        Ok(host.name_of(&removed, None))
    };
    Ok(Project::update(host.root(), edit)?.1)
}

/// Finds a framework by its name, or else by its spec.
fn position(host: &Host, selection: &[SelectedPlugin], typed: &str) -> Result<usize> {
    let names: Vec<String> =
        selection.iter().map(|selected| host.name_of(selected, None)).collect();
    let location = source::locate(typed, host.current_folder(), host.root(), host.registry());
    let has_spec = |selected: &SelectedPlugin| {
        selected.entry.spec == typed || location.as_ref().is_ok_and(|it| selected.is_at(it))
    };
    names
        .iter()
        .position(|name| name == typed)
        .or_else(|| selection.iter().position(has_spec))
        .ok_or_else(|| {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let hint = match closest(typed, &names) {
                Some(name) => format!("did you mean `{name}`?"),
                None if names.is_empty() => "it has none of its own".into(),
                None => format!("it has: {}", names.join(", ")),
            };
            Error::invalid_input(format!(
                "the project has no framework `{}`",
                source::display(typed)
            ))
            .with_hint(hint)
        })
}
