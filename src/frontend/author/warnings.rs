//! What `plugin check` warns of. These break none of the six rules, but users would notice them.

use std::sync::Arc;

use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_view::{Node, Scopes};
use serde::Serialize;

use crate::host::{Host, Job, SelectedPlugin, trial_request};
use crate::plugin::sandbox::Purpose;
use crate::plugin::{Request, Retrieval};

#[derive(Serialize)]
pub struct Warning {
    /// `empty-answer` or `outside-scopes`.
    pub code: &'static str,
    pub message: String,
}

/// Judges the plain `answer` to a task. `is_given` is whether the author chose that task.
pub fn about(
    host: &Host,
    snapshot: &Arc<Snapshot>,
    selected: &SelectedPlugin,
    task: &str,
    answer: &Retrieval,
    is_given: bool,
) -> Option<Warning> {
    let shown = one_line(task, 100);
    if answer.snippets.is_empty() {
        let message = format!("nothing came back for `{shown}`");
        return is_given.then_some(Warning { code: "empty-answer", message });
    }
    // A framework with a grant may be told of no path that is not shared.
    if selected.permit.is_some() {
        return None;
    }
    // Any other file is a scope that must keep the answer's first file out.
    let cited = files_of(snapshot, answer);
    let all = snapshot.view.listing().files.iter().map(|file| &*file.path);
    let first = cited.first()?;
    let scope = cited.iter().map(String::as_str).chain(all).find(|path| path != first)?;
    let request = Request { scopes: vec![scope.into()], ..trial_request(task) };
    let scopes = Scopes::new(&request.scopes).ok()?;
    let run = host.start(selected.clone(), snapshot, Job::new(request, Purpose::Query));
    let scoped = run.finish().reply.outcome.ok()?;
    let outside = files_of(snapshot, &scoped).into_iter().find(|path| !scopes.contains(path))?;
    let message =
        format!("for `{shown}` with the scope `{scope}`, a snippet is outside it, in `{outside}`");
    Some(Warning { code: "outside-scopes", message })
}

/// The files that an answer cites. A label, such as a commit's, is in no scope and outside none.
fn files_of(snapshot: &Snapshot, answer: &Retrieval) -> Vec<String> {
    let found = answer.snippets.iter().filter_map(|it| snapshot.view.find(&it.path).ok());
    found.filter(|it| matches!(it.node, Node::File(_))).map(|it| it.path).collect()
}
