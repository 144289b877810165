//! Giving a framework the network, and saying in plain words what that lets leave the machine.

use proagent_base::error::{Error, Result};
use proagent_base::grant::{self, Grant, GrantedHost};
use proagent_base::text::one_line;

use crate::host::{Described, Host, SelectedPlugin};
use crate::project::{Binding, Grants, Project, StoredGrant};

/// A grant as the user typed it.
#[derive(Clone)]
pub struct GrantRequest {
    pub hosts: Vec<GrantedHost>,
    pub allows_post: bool,
    pub shared: Vec<String>,
}

impl GrantRequest {
    /// Finds the shared paths. Each must be visible without any approval.
    pub fn resolve(&self, host: &Host) -> Result<Grant> {
        let whole = host.snapshot(&Project::load(host.root())?)?.view.clone();
        let view = host.shared_snapshot(&whole, &[".".into()]).view.clone();
        let mut shared = Vec::new();
        for typed in &self.shared {
            let refuse = |problem: &str| {
                Error::invalid_input(format!(
                    "`{}` cannot be shared: {problem}",
                    one_line(typed, 300)
                ))
            };
            // An unset variable in a script must not share everything.
            let path = host.display_path(&view, typed).filter(|_| !typed.trim().is_empty());
            let path = path.ok_or_else(|| refuse("it is not in the project"))?;
            let found =
                view.check_readable(&path).and_then(|()| view.find(&path)).map_err(|it| {
                    if it.forbids_naming() {
                        refuse("it is hidden")
                            .with_hint("`proagent status --why PATH` names the rule")
                    } else {
                        refuse("there is no such file or folder")
                    }
                })?;
            shared.push(if found.path.is_empty() { ".".into() } else { found.path });
        }
        shared.sort();
        shared.dedup();
        Ok(Grant { hosts: self.hosts.clone(), allows_post: self.allows_post, shared })
    }

    /// The same, for a grant that will be stored and shown.
    pub(super) fn resolve_for_storing(&self, host: &Host) -> Result<Grant> {
        let mut headers = self.hosts.iter().flat_map(|it| &it.headers);
        if let Some(header) = headers.find(|header| header.may_hold_credential()) {
            let message = format!(
                "the header `{}` names no variable for what may be a credential, which would be stored",
                header.name
            );
            return Err(Error::invalid_input(message).with_hint(format!(
                "name one in single quotes, so that the shell leaves it alone: '{}: ${{TOKEN}}'",
                header.name
            )));
        }
        self.resolve(host)
    }
}

/// Gives the project's entry `stored` the grant that was typed for `granted`, in place of any that it had.
/// Returns what to tell the user.
pub(super) fn record(
    host: &Host,
    project: &mut Project,
    stored: &SelectedPlugin,
    granted: &SelectedPlugin,
    described: &Described,
) -> Vec<String> {
    let Some(permit) = &granted.permit else { return Vec::new() };
    let framework = host.name_of(stored, None);
    // A new entry may have found the grant of another that has the same spec and flags.
    let is_others = |name: &str| {
        name != framework
            && host.configured(project).iter().any(|it| host.name_of(it, None) == name)
    };
    let earlier = stored.permit.as_ref().and_then(|permit| permit.stored.as_ref());
    if !earlier.is_some_and(|earlier| is_others(&earlier.framework)) {
        withdraw(project, stored);
    }
    let grant = Grant::clone(&permit.grant);
    // It is bound to what was checked, so a change to the file meanwhile suspends it.
    let binding = Binding::new(host.spec_of(stored), &described.code_sha256, &granted.entry);
    let notes = explain(&framework, &grant, stored, described);
    project.approvals.granted.network.add(StoredGrant { framework, grant, binding });
    notes
}

/// What to tell the user of each grant that `project` has lost since it had these `earlier` ones.
pub(super) fn explain_ended(earlier: &Grants, project: &Project) -> Vec<String> {
    let remaining = &project.approvals.granted.network;
    let has_ended = |old: &&StoredGrant| remaining.iter().all(|it| it.framework != old.framework);
    let explain = |old: &StoredGrant| {
        format!("`{}` no longer has the network, and so sees the project again", old.framework)
    };
    earlier.iter().filter(has_ended).map(explain).collect()
}

/// Removes the framework's stored grant, if it has one.
pub(super) fn withdraw(project: &mut Project, selected: &SelectedPlugin) {
    if let Some(stored) = selected.permit.as_ref().and_then(|permit| permit.stored.as_ref()) {
        project.approvals.granted.network.remove(&stored.framework);
    }
}

fn explain(
    name: &str,
    grant: &Grant,
    stored: &SelectedPlugin,
    described: &Described,
) -> Vec<String> {
    let asked = match described.has_tools {
        true => "the arguments of each call, its flags",
        false => "each task that it is asked, its settings",
    };
    let shared = match shared_in_words(grant) {
        Some(shared) => format!("and {shared}"),
        None => "but no file of the project".into(),
    };
    let mut notes = vec![
        format!("`{name}` may now reach {}", grant.destinations()),
        format!("what can leave this machine: {asked}, {shared}"),
    ];
    notes.extend(
        described.copied.as_ref().map(|copied| format!("it can also send its own code: {copied}")),
    );
    for variable in grant.variables().into_iter().filter(|it| grant::variable(it).is_none()) {
        notes.push(format!("{variable} is not set here, and its requests fail without it"));
    }
    if !grant.variables().is_empty() {
        notes.push("for an agent to use it, run `proagent install AGENT` again, which passes the variables on, and restart the agent".into());
    } else if stored.answers_tasks() {
        notes.push("an agent gets the tool `remote_context` for it when it is next started".into());
    }
    if stored.answers_tasks() {
        notes.push("an agent that may call all of proagent's tools unasked will call `remote_context` unasked too; to be asked first, allow the other tools by name".into());
    }
    if described.needs.hosts.is_empty() && !stored.entry.is_server {
        notes.push(format!(
            "`{name}` asks for no host, and can no longer search the project; `--revoke` with its name undoes this"
        ));
    }
    notes
}

/// None if nothing is shared.
pub fn shared_in_words(grant: &Grant) -> Option<String> {
    if grant.shared.iter().any(|path| path == ".") {
        return Some("every visible file of the project".into());
    }
    let paths = Vec::from_iter(grant.shared.iter().map(|path| format!("`{path}`")));
    (!paths.is_empty()).then(|| format!("all that is or will be in {}", paths.join(", ")))
}
