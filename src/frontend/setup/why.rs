//! `proagent status --why`: the view's decision on one path.

use proagent_base::error::Result;
use proagent_view::{Absent, Hidden, View};
use serde::Serialize;

use crate::host::Host;
use crate::project::Project;

#[derive(Serialize)]
pub struct Why {
    pub path: String,
    pub visible: bool,
    /// A stable name for why it is not visible.
    pub rule: Option<&'static str>,
    pub reason: String,
}

pub fn why(host: &Host, typed: &str) -> Result<Why> {
    let view = &host.snapshot(&Project::load(host.root())?)?.view;
    let cited = host.display_path(view, typed);
    let absent = cited.as_deref().map_or(Err(Absent::Outside), |path| view.check_readable(path));

    let path = cited.map_or(typed.into(), |path| if path.is_empty() { ".".into() } else { path });
    let (rule, reason) = match absent {
        Ok(()) if has_credentials(view, &path) => {
            (None, "no rule hides it, but credentials in it are masked".into())
        }
        Ok(()) => (None, "no rule hides it".into()),
        Err(Absent::Hidden { path: hidden, by }) => {
            let subject = if hidden == path { "it".into() } else { format!("`{hidden}`") };
            let remedy = if matches!(by, Hidden::Ignored { .. }) {
                "; `proagent init --allow-read` lifts that"
            } else {
                ""
            };
            (Some(by.rule()), format!("{subject} {by}{remedy}"))
        }
        Err(Absent::Outside) => {
            (Some("outside"), "it is outside the project, or is a link that leads out".into())
        }
        Err(Absent::Missing | Absent::NotAFolder) => {
            (Some("missing"), "it does not exist, though no rule would hide it".into())
        }
        Err(Absent::Loop) => (Some("missing"), "it is a link that leads back to itself".into()),
        Err(Absent::Unreadable(kind)) => (Some("unreadable"), format!("it cannot be read: {kind}")),
    };
    Ok(Why { path, visible: rule.is_none(), rule, reason })
}

fn has_credentials(view: &View, path: &str) -> bool {
    let opened = view.find(path).ok().and_then(|found| view.open(&found.path).ok()?.ok());
    opened.is_some_and(|file| file.has_credentials().unwrap_or(false))
}
