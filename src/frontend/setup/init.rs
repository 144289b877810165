//! `proagent init`: adds frameworks and approvals, or readies a colleague's clone.

use proagent_base::error::Result;
use proagent_base::text::unused_name;

use super::{GrantRequest, access, all_configured, grant, may_answer_prompts, refusal};
use crate::frontend::wording::Reader;
use crate::host::{DEFAULT_FRAMEWORK, Described, Framework, Host, Origin, Permit, SelectedPlugin};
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
}

pub struct InitReport {
    pub project: Project,
    /// All that the project now uses.
    pub frameworks: Vec<Framework>,
    /// Those that it has added to the bundled ones.
    pub languages: Vec<Framework>,
    /// Optional frameworks that apply here and are not in use.
    pub suggestions: Vec<Framework>,
    pub notes: Vec<String>,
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
    let described = host.describe(&wanted, &host.snapshot(&trial)?);
    let loaded = wanted
        .iter()
        .zip(described)
        .map(|(selected, it)| Ok((selected, it.map_err(|it| refusal(selected, &it))?)));
    let loaded: Vec<(&SelectedPlugin, Described)> = loaded.collect::<Result<_>>()?;

    let (mut project, mut notes) = Project::update(host.root(), |project| {
        let had_only_the_default = project.frameworks().is_empty();
        project.session.begin(&request.intent);
        let mut notes = request.change_access(host, project)?;
        let is_new = !project.config.exists();
        if is_new {
            carry_over(host, project)?;
        }
        for (selected, described) in &loaded {
            notes.extend(record(host, project, selected, described)?);
            if request.grant.is_some() {
                notes.extend(grant::record(host, project, selected, described)?);
            }
        }
        if had_only_the_default && (is_new || !project.frameworks().is_empty()) {
            keep_the_default(host, project)?;
        }
        Ok(notes)
    })?;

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
    Ok(InitReport { frameworks, languages, suggestions, notes, project })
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
    let selection = host.configured(project).into_iter().filter(may_answer_prompts);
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

/// Stores and approves a framework or a language that loads. Returns a note if the user may be surprised.
fn record(
    host: &Host,
    project: &mut Project,
    selected: &SelectedPlugin,
    described: &Described,
) -> Result<Option<String>> {
    let Described { info, location, pin, .. } = described;
    let spec = location.spec(host.root());
    if let Some(approval) = location.approval(host.root()) {
        approval.add_to(&mut project.approvals);
    }

    let section = selected.section;
    let known = host.configured_in(project, selected.section);
    // The session has ProAgents' format, which knows of no languages.
    let add_to_session = |project: &mut Project, spec: &str| {
        if section == Section::Framework {
            project.session.add_source(SourceKind::Framework, spec);
        }
    };
    let Some(index) = known.iter().position(|known| known.is_at(location)) else {
        let name = free_name(project, section, &host.name_of(selected, Some(&info.name)));
        project.config.add(section, &name, &spec, pin.as_ref())?;
        add_to_session(project, &spec);
        let is_renamed = name != info.name && !info.name.is_empty();
        return Ok(is_renamed.then(|| {
            format!("the name `{}` is taken, so `{spec}` is called `{name}`", info.name)
        }));
    };
    let entry = &known[index].entry;
    add_to_session(project, &source::display(&entry.spec));
    match (&entry.pin, pin) {
        (None, Some(pin)) => project.config.set_pin(section, index, pin).map(|()| None),
        (Some(kept), Some(newer)) if kept != newer => {
            Ok(Some(format!("`{spec}` stays at {kept}; `proagent plugin update` moves it")))
        }
        _ => Ok(None),
    }
}
