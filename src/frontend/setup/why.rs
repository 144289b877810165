//! `proagent status --why`: the view's decision on one path.

use serde::Serialize;

use crate::engine::view::{Absent, Hidden};
use crate::error::Result;
use crate::project::Project;
use crate::query::Host;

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
        Ok(()) => (None, "no rule hides it".into()),
        Err(Absent::Hidden { path: hidden, by }) => {
            let subject = if hidden == path { "it".into() } else { format!("`{hidden}`") };
            let remedy = if matches!(by, Hidden::Ignored { .. }) {
                "; `proagent init --allow-read` lifts that"
            } else if by.is_guessed_secret() {
                "; if it is no secret, `proagent init --allow-read` on this file lifts that"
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
        Err(Absent::Unreadable(kind)) => (Some("unreadable"), format!("it cannot be read: {kind}")),
    };
    Ok(Why { path, visible: rule.is_none(), rule, reason })
}
