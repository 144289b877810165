//! Widening and narrowing what frameworks may read: `--context`, `--allow-read` and `--revoke`.

use crate::engine::view::{Absent, Hidden, is_in_secret_folder};
use crate::error::{Error, Result};
use crate::plugin::source;
use crate::project::{Project, SourceKind};
use crate::query::Host;
use crate::storage::canonical_or_planned;

/// Returns a note for each path that is recorded but changes nothing.
pub fn add_context(host: &Host, project: &mut Project, typed: &str) -> Result<Vec<String>> {
    // ProAgents takes several paths in one flag.
    let paths =
        if host.current.join(typed).exists() { vec![typed] } else { typed.split(',').collect() };
    let mut notes = Vec::new();
    for typed in paths.into_iter().map(str::trim) {
        let path = dunce::canonicalize(host.current.join(typed))
            .map_err(|error| Error::io("use the context", typed.as_ref(), &error))
            .map_err(|error| {
                error.with_hint("give a folder; `--context-framework` adds a framework")
            })?;
        if let Ok(inside) = path.strip_prefix(&host.root) {
            let inside = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            project
                .session
                .add_source(SourceKind::Path, if inside.is_empty() { "." } else { &inside });
            notes.push(format!(
                "`{typed}` is inside the project, so it changes nothing that frameworks see"
            ));
        } else if !path.is_dir() {
            return Err(Error::new(format!("`{typed}` is not a folder"))
                .with_hint("give the folder that holds it"));
        } else if is_in_secret_folder(&path) {
            return Err(Error::new(format!(
                "`{typed}` is a folder of secrets, which no framework may read"
            )));
        } else {
            project.session.add_source(SourceKind::Path, &path.to_string_lossy());
            project.approvals.granted.context.insert(path);
        }
    }
    Ok(notes)
}

pub fn allow_read(host: &Host, project: &mut Project, typed: &str) -> Result<()> {
    let path = canonical_or_planned(&host.current.join(typed));
    let refuse = |problem: &str| Error::new(format!("`{typed}` cannot be allowed: {problem}"));
    if !path.exists() {
        return Err(refuse("there is no such file or folder"));
    }
    project.approvals.granted.allow_read.insert(path.clone());
    let view = &host.workspace(project)?.view;
    let outside = || {
        refuse("it is outside the project").with_hint("add an outside folder with `--context PATH`")
    };
    match view.hides(&view.cite(&path).ok_or_else(outside)?) {
        Some(Absent::Hidden { path, by }) if !matches!(by, Hidden::Ignored { .. }) => {
            Err(refuse(&format!("`{path}` {by}"))
                .with_hint("`--allow-read` lifts only ignore rules"))
        }
        _ => Ok(()),
    }
}

/// Withdraws whatever `typed` was approved as: a git URL, a framework's name, or a path.
pub fn revoke(host: &Host, project: &mut Project, typed: &str) -> Result<()> {
    let before = project.approvals.granted.clone();
    let named =
        host.typed(&host.configured(project), typed).ok().and_then(|choice| choice.location.ok());
    let paths = [&host.current, &host.root].map(|base| canonical_or_planned(&base.join(typed)));
    let approval = named.as_ref().and_then(|location| location.approval(&host.root));
    approval.iter().for_each(|approval| approval.remove_from(&mut project.approvals));
    let granted = &mut project.approvals.granted;
    for approved in [&mut granted.plugins, &mut granted.context, &mut granted.allow_read] {
        approved.retain(|path| !paths.contains(path));
    }
    let is_revoked = |path: &str| {
        let path = canonical_or_planned(&host.root.join(path));
        paths.contains(&path) && !path.starts_with(&host.root)
    };
    let was_in_session = project.session.remove_sources(SourceKind::Path, is_revoked);
    if project.approvals.granted == before && !was_in_session {
        let message = format!("`{}` is not approved in this project", source::display(typed));
        return Err(Error::new(message).with_hint("`proagent status` lists the approvals"));
    }
    Ok(())
}
