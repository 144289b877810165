//! `proagent init`: adds frameworks and approvals, or readies a colleague's clone.

use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::text::unused_name;
use proagent_code::Snapshot;

use super::{
    GrantRequest, ServerRequest, ToolReport, access, all_configured, grant, refusal, server, tools,
};
use crate::frontend::wording::Reader;
use crate::host::tools::Inspected;
use crate::host::{DEFAULT_FRAMEWORK, Described, Framework, Host, Origin, Permit, SelectedPlugin};
use crate::plugin::Info;
use crate::plugin::source::{self, Location, is_bare_name};
use crate::project::{Project, Section, SourceKind};

#[derive(Default)]
pub struct InitRequest {
    pub intent: String,
    pub frameworks: Vec<String>,
    pub languages: Vec<String>,
    pub context: Vec<String>,
    pub allow_read: Vec<String>,
    pub revoke: Vec<String>,
    /// For the one framework that is named.
    pub grant: Option<GrantRequest>,
    /// For that one too.
    pub server: ServerRequest,
}

pub struct InitReport {
    pub project: Project,
    /// All that the project now uses.
    pub frameworks: Vec<Framework>,
    /// Those that it has added to the bundled ones.
    pub languages: Vec<Framework>,
    /// Optional frameworks that apply here and are not in use.
    pub suggestions: Vec<Framework>,
    pub tools: Vec<ToolReport>,
    pub notes: Vec<String>,
}

/// A framework or a language that loads.
struct Checked<'a> {
    selected: &'a SelectedPlugin,
    described: Described,
    /// None if it has no tools.
    inspected: Option<Inspected>,
}

impl InitRequest {
    /// A command that is about one thing must not approve everything else on the side.
    fn is_bare(&self) -> bool {
        [&self.frameworks, &self.languages, &self.context, &self.allow_read, &self.revoke]
            .iter()
            .all(|it| it.is_empty())
    }

    fn change_access(&self, host: &Host, project: &mut Project) -> Result<Vec<String>> {
        let earlier_grants = project.approvals.granted.network.clone();
        self.revoke.iter().try_for_each(|typed| access::revoke(host, project, typed))?;
        let mut notes = grant::explain_ended(&earlier_grants, project);
        for typed in &self.context {
            notes.extend(access::add_context(host, project, typed)?);
        }
        self.allow_read.iter().try_for_each(|typed| access::allow_read(host, project, typed))?;
        Ok(notes)
    }
}

/// `announce` is told each URL of the project's that is about to be fetched.
pub fn init(host: &Host, request: &InitRequest, announce: impl Fn(&str)) -> Result<InitReport> {
    // A trial on a copy in memory. No lock is held while plugins are fetched and compiled.
    let mut trial = Project::load(host.root())?;
    trial.session.begin(&request.intent);
    request.change_access(host, &mut trial)?;

    let mut wanted = Vec::new();
    if !request.frameworks.is_empty() {
        wanted = host.select(&trial, &request.frameworks)?;
        // Each must load as it will for later queries, which nobody types it for.
        wanted.iter_mut().flat_map(|it| &mut it.location).for_each(|it| it.set_typed(false));
    }
    if let [only] = &mut wanted[..] {
        request.server.apply_to(host, &trial, only)?;
    }
    if let Some(typed) = &request.grant
        && let [only] = &mut wanted[..]
    {
        only.permit = Some(Permit::typed(typed.resolve_for_storing(host)?));
    }
    for spec in &request.languages {
        wanted.push(host.resolve_user_language(&trial, spec)?);
    }
    if request.is_bare() {
        for selected in all_configured(host, &trial).into_iter().filter(is_pinned) {
            if selected.blocked_by.is_some()
                && let Ok(location) = &selected.location
            {
                announce(&pinned_source(&selected, location));
            }
            wanted.push(SelectedPlugin { blocked_by: None, ..selected });
        }
    }
    let snapshot = host.snapshot(&trial)?;
    let mut loaded = Vec::new();
    let mut problems = Vec::new();
    for (selected, described) in wanted.iter().zip(host.describe(&wanted, &snapshot)) {
        let described = described.map_err(|failure| refusal(selected, &failure))?;
        let inspected = match tools::inspect(host, selected, &described, &snapshot) {
            // A colleague's server may start only once they have given it a grant of their own.
            Err(error) if request.is_bare() => {
                problems.push(as_note(&error));
                None
            }
            inspected => inspected?,
        };
        loaded.push(Checked { selected, described, inspected });
    }
    let mut local_tools = Vec::new();
    if request.is_bare() {
        local_tools = inspect_local(host, &trial, &snapshot, &mut problems);
    }

    let mut accepted = Vec::new();
    let (mut project, mut notes) = Project::update(host.root(), |project| {
        let had_only_the_default = project.frameworks().is_empty();
        project.session.begin(&request.intent);
        let mut notes = request.change_access(host, project)?;
        let is_new = !project.config.exists();
        if is_new {
            carry_over(host, project)?;
        }
        for Checked { selected, described, inspected } in &loaded {
            let stored = record(host, project, selected, described, &mut notes)?;
            notes.extend(described.caveats.iter().cloned());
            if request.grant.is_some() {
                notes.extend(grant::record(host, project, &stored, selected, described));
            }
            if let Some(inspected) = inspected {
                accepted.push(tools::accept(project, &host.name_of(&stored, None), inspected));
                notes.extend(
                    inspected.all.faults.iter().map(|it| format!("a tool is left out: {it}")),
                );
                notes.extend(inspected.notices.iter().map(|it| Reader::Person.message(it)));
            }
        }
        for (name, inspected) in &local_tools {
            accepted.push(tools::accept(project, name, inspected));
        }
        if had_only_the_default && (is_new || !project.frameworks().is_empty()) {
            keep_the_default(host, project)?;
        }
        Ok(notes)
    })?;

    notes.extend(problems);
    let is_wanted = |it: &Location| request.is_bare() || wanted.iter().any(|named| named.is_at(it));
    notes.extend(accept_for_prompts(host, &mut project, is_wanted));

    let mut suggestions = Reader::Person.reword_frameworks(host.frameworks_not_in_use(&project)?);
    suggestions.retain(|framework| framework.origin == Origin::Optional && framework.applies);
    let frameworks = Reader::Person.reword_frameworks(host.frameworks_in_use(&project)?);
    let intent = &request.intent;
    if !intent.contains(' ')
        && (host.registry().get(intent).is_some() || !intent.is_empty() && !is_bare_name(intent))
    {
        notes.push(format!(
            "`{}` was taken as the intent; `--context-framework` adds a framework",
            source::display(intent)
        ));
    }
    let languages = Reader::Person.reword_frameworks(host.languages_in_use(&project)?);
    Ok(InitReport { frameworks, languages, suggestions, tools: accepted, notes, project })
}

/// The tools of the frameworks that need no fetch, by name. One that does not load says so in the listing.
fn inspect_local(
    host: &Host,
    project: &Project,
    snapshot: &Arc<Snapshot>,
    problems: &mut Vec<String>,
) -> Vec<(String, Inspected)> {
    let mut local = host.configured(project);
    local.retain(|selected| matches!(selected.location(), Ok(Location::Local(_))));
    let mut all = Vec::new();
    for (selected, described) in local.iter().zip(host.describe(&local, snapshot)) {
        let Ok(described) = described else { continue };
        match tools::inspect(host, selected, &described, snapshot) {
            Ok(inspected) => all.extend(inspected.map(|it| (host.name_of(selected, None), it))),
            Err(error) => problems.push(as_note(&error)),
        }
    }
    all
}

fn as_note(error: &Error) -> String {
    let hint = Reader::Person.hint(error).map(|hint| format!("; {hint}"));
    format!("{error}{}", hint.unwrap_or_default())
}

/// Lets the code that the project's plugins have now answer the prompt hook. They work without that,
/// so a state folder that cannot be written only earns a note.
fn accept_for_prompts(
    host: &Host,
    project: &mut Project,
    is_wanted: impl Fn(&Location) -> bool,
) -> Option<String> {
    let code_of = |selected: SelectedPlugin| {
        let location = selected.location().ok().filter(|it| is_wanted(it))?;
        let sha256 = location.code_sha256(selected.entry.pin.as_ref(), host.root())?;
        Some((location.spec(host.root()), sha256))
    };
    let selection = host.configured(project).into_iter().filter(SelectedPlugin::may_answer_prompts);
    let mut codes = Vec::from_iter(selection.filter_map(code_of));
    codes
        .retain(|(spec, sha256)| project.approvals.granted.accepted_code.get(spec) != Some(sha256));
    if codes.is_empty() {
        return None;
    }
    let accept = |project: &mut Project| {
        codes.into_iter().for_each(|(spec, sha256)| project.approvals.granted.accept(spec, sha256));
        Ok(())
    };
    match Project::update(host.root(), accept) {
        Ok((updated, ())) => *project = updated,
        Err(error) => return Some(format!("the prompt hook will not ask these plugins: {error}")),
    }
    None
}

/// Whether its bytes are fixed, by the project or by the registry.
fn is_pinned(selected: &SelectedPlugin) -> bool {
    match &selected.location {
        Ok(Location::Listed(listed)) => listed.remote.is_some(),
        Ok(Location::Remote(_)) => selected.entry.pin.is_some(),
        _ => false,
    }
}

fn pinned_source(selected: &SelectedPlugin, location: &Location) -> String {
    if let Location::Listed(listed) = location
        && let Some((spec, pin)) = &listed.remote
    {
        return format!("{spec} at {pin}");
    }
    let pin = selected.entry.pin.as_ref().map(ToString::to_string).unwrap_or_default();
    format!("{} at {pin}", source::display(&selected.entry.spec))
}

/// A new `proagent.toml` overrides the session, so it starts with what queries used until now.
fn carry_over(host: &Host, project: &mut Project) -> Result<()> {
    for selected in &host.configured(project) {
        let spec = selected
            .location
            .as_ref()
            .map_or_else(|_| source::display(&selected.entry.spec), |it| it.spec(host.root()));
        let name = free_name(project, selected.section, &host.name_of(selected, None));
        project.config.add(selected.section, &name, &spec, None)?;
    }
    Ok(())
}

/// A project that names no framework has the built-in search, and naming its first must not end that.
fn keep_the_default(host: &Host, project: &mut Project) -> Result<()> {
    if host.configured(project).iter().any(|selected| host.spec_of(selected) == DEFAULT_FRAMEWORK) {
        return Ok(());
    }
    project.config.add(Section::Framework, DEFAULT_FRAMEWORK, DEFAULT_FRAMEWORK, None)
}

fn free_name(project: &Project, section: Section, wanted: &str) -> String {
    unused_name(wanted, |name| {
        project.config.entries(section).iter().any(|it| it.name.as_deref() == Some(name))
    })
}

/// Stores and approves a framework or a language that loads, and returns it as the project now has it.
/// There is a note if the user may be surprised.
fn record(
    host: &Host,
    project: &mut Project,
    selected: &SelectedPlugin,
    described: &Described,
    notes: &mut Vec<String>,
) -> Result<SelectedPlugin> {
    let Described { info, location, pin, .. } = described;
    let spec = location.spec(host.root());
    if let Some(approval) = location.approval(host.root()) {
        approval.add_to(&mut project.approvals);
    }
    project.lock.add(pin.as_ref());

    let section = selected.section;
    let known = host.configured_in(project, section);
    let is_its_entry = |known: &SelectedPlugin| match &selected.entry.name {
        None => known.is_at(location),
        name => {
            known.entry.name == *name
                && (known.is_at(location) || server::is_same_package(known, location))
        }
    };
    let index = known.iter().position(is_its_entry).unwrap_or(known.len());
    match known.get(index) {
        None => {
            let own_name = own_name(host, selected, info);
            let name = free_name(project, section, &host.name_of(selected, Some(&own_name)));
            project.config.add(section, &name, &spec, pin.as_ref())?;
            if name != own_name && !own_name.is_empty() {
                notes.push(format!(
                    "the name `{own_name}` is taken, so `{spec}` is called `{name}`"
                ));
            }
        }
        Some(known) if !known.is_at(location) => {
            notes.push(format!("`{spec}` takes the place of `{}`", host.spec_of(known)));
            project.session.remove_sources(SourceKind::Framework, |it| it == known.entry.spec);
            project.config.set_spec(section, index, &spec)?;
            pin.iter().try_for_each(|pin| project.config.set_pin(section, index, pin))?;
        }
        Some(known) => match (&known.entry.pin, pin) {
            (None, Some(pin)) => project.config.set_pin(section, index, pin)?,
            (Some(kept), Some(newer)) if kept != newer => {
                notes.push(format!("`{spec}` stays at {kept}; `proagent plugin update` moves it"));
            }
            _ => {}
        },
    }
    if section == Section::Framework {
        project.config.set_server(index, info.is_server(), &selected.entry.flags)?;
    }
    let stored = host.configured_in(project, section).swap_remove(index);
    // The session has ProAgents' format, which knows of no languages and no servers.
    if section == Section::Framework && !info.is_server() {
        project.session.add_source(SourceKind::Framework, &source::display(&stored.entry.spec));
    }
    Ok(stored)
}

/// What a new entry would be called if every name were free.
fn own_name(host: &Host, selected: &SelectedPlugin, info: &Info) -> String {
    match &selected.entry.name {
        Some(name) => name.clone(),
        None if !info.is_server() => info.name.clone(),
        None => match server::short_name(&info.name) {
            short if host.registry().get(&short).is_some() => format!("{short}-server"),
            short => short,
        },
    }
}
