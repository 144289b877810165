//! Widening and narrowing what frameworks may read: `--context`, `--allow-read` and `--revoke`.

use proagent_base::error::{Error, Result};
use proagent_base::grant::Endpoint;
use proagent_base::storage::canonical_or_planned;
use proagent_view::{Absent, Hidden, is_in_secret_folder};

use crate::host::Host;
use crate::plugin::source;
use crate::project::{Project, SourceKind};

/// Returns a note for each path that is recorded but changes nothing.
pub fn add_context(host: &Host, project: &mut Project, typed: &str) -> Result<Vec<String>> {
    // ProAgents takes several paths in one flag.
    let paths = if host.current_folder().join(typed).exists() {
        vec![typed]
    } else {
        typed.split(',').collect()
    };
    let mut notes = Vec::new();
    for typed in paths.into_iter().map(str::trim) {
        let path = dunce::canonicalize(host.current_folder().join(typed))
            .map_err(|error| Error::io("use the context", typed.as_ref(), &error))
            .map_err(|error| {
                error.with_hint("give a folder; `--context-framework` adds a framework")
            })?;
        if let Ok(inside) = path.strip_prefix(host.root()) {
            let inside = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            project
                .session
                .add_source(SourceKind::Path, if inside.is_empty() { "." } else { &inside });
            notes.push(format!(
                "`{typed}` is inside the project, so it changes nothing that frameworks see"
            ));
        } else if !path.is_dir() {
            return Err(Error::invalid_input(format!("`{typed}` is not a folder"))
                .with_hint("give the folder that holds it"));
        } else if is_in_secret_folder(&path) {
            return Err(Error::invalid_input(format!(
                "`{typed}` is a folder of secrets, which no framework may read"
            )));
        } else {
            project.session.add_source(SourceKind::Path, &path.to_string_lossy());
            project.approvals.granted.context.insert(path);
        }
    }
    Ok(notes)
}

/// Lifts the ignore rules at and below a path. A single file may also be one that is taken for a
/// secret, and its credentials are no longer masked. Allowing a folder reveals neither.
pub fn allow_read(host: &Host, project: &mut Project, typed: &str) -> Result<()> {
    // Notices spell paths from the root, and people from where they are.
    let base = if host.current_folder().join(typed).exists() {
        host.current_folder()
    } else {
        host.root()
    };
    let path = canonical_or_planned(&base.join(typed));
    let refuse =
        |problem: &str| Error::invalid_input(format!("`{typed}` cannot be allowed: {problem}"));
    if !path.exists() {
        return Err(refuse("there is no such file or folder"));
    }
    project.approvals.granted.allow_read.insert(path.clone());
    let obstacle = |project: &Project| {
        let view = &host.snapshot(project)?.view;
        let shown = view.display_path(&path).ok_or_else(|| {
            refuse("it is outside the project")
                .with_hint("add an outside folder with `--context PATH`")
        })?;
        Ok::<_, Error>(view.check_readable(&shown).err())
    };
    let mut found = obstacle(project)?;
    if path.is_file() && may_be_guessed_secret(found.as_ref()) {
        project.approvals.granted.not_secret.insert(path.clone());
        found = obstacle(project)?;
    }
    match found {
        Some(Absent::Hidden { path, by }) if !matches!(by, Hidden::Ignored { .. }) => {
            Err(refuse(&format!("`{path}` {by}")).with_hint(
                "`--allow-read` lifts only ignore rules, and the guess that one file is a secret",
            ))
        }
        _ => Ok(()),
    }
}

/// A file in a folder such as `.kube` is hidden with that folder, until one of its files is allowed.
fn may_be_guessed_secret(obstacle: Option<&Absent>) -> bool {
    matches!(obstacle, Some(Absent::Hidden { by: Hidden::SecretName(_) | Hidden::Credentials, .. }))
}

/// Withdraws whatever `typed` was approved as: a URL, a framework's name, a path or a host.
pub fn revoke(host: &Host, project: &mut Project, typed: &str) -> Result<()> {
    let before = project.approvals.granted.clone();
    let named = host.resolve_user_spec(&super::all_configured(host, project), typed).ok();
    if let Some(selected) = &named {
        super::grant::withdraw(project, selected);
        project.approvals.granted.accepted_tools.remove(&host.name_of(selected, None));
    }
    project.approvals.granted.network.remove(typed);
    if let Ok(endpoint) = Endpoint::parse(typed) {
        project.approvals.granted.network.remove_host(&endpoint);
    }
    let named = named.and_then(|selected| selected.location.ok());
    let paths =
        [host.current_folder(), host.root()].map(|base| canonical_or_planned(&base.join(typed)));
    let approval = named.as_ref().and_then(|location| location.approval(host.root()));
    if let Some(approval) = approval {
        approval.remove_from(&mut project.approvals);
    }
    let granted = &mut project.approvals.granted;
    if let Some(location) = &named {
        granted.withdraw_acceptance(&location.spec(host.root()));
    }
    for approved in [
        &mut granted.plugins,
        &mut granted.context,
        &mut granted.allow_read,
        &mut granted.not_secret,
    ] {
        approved.retain(|path| !paths.contains(path));
    }
    let is_revoked = |path: &str| {
        let path = canonical_or_planned(&host.root().join(path));
        paths.contains(&path) && !path.starts_with(host.root())
    };
    let was_in_session = project.session.remove_sources(SourceKind::Path, is_revoked);
    if project.approvals.granted == before && !was_in_session {
        let message = format!("`{}` is not approved in this project", source::display(typed));
        return Err(
            Error::invalid_input(message).with_hint("`proagent status` lists the approvals")
        );
    }
    Ok(())
}
