//! What each tool does with its arguments.

use proagent_base::error::{Error, Result};
use proagent_base::facts::ReferenceKind;
use proagent_base::text::one_line;
use rmcp::model::JsonObject;

use super::answers::{self, Asking};
use super::arguments::Arguments;
use super::projects::Workspace;
use super::tools::REMOTE_CONTEXT;
use crate::frontend::text_output::{TextBuffer, show_framework};
use crate::frontend::wording::Reader;
use crate::host::{Navigation, Query, Remote};
use crate::plugin::Cancellation;

const TARGET_HINT: &str = "give a name, a path, or PATH:FIRST-LAST";

/// One call to a tool that the server lists.
pub struct Call {
    pub tool: String,
    pub arguments: JsonObject,
    /// The longest result that the client passes on whole, if it has a limit.
    pub max_result_bytes: Option<usize>,
    pub cancellation: Cancellation,
}

pub fn run(workspace: &Workspace, call: Call) -> Result<String> {
    if call.tool == "frameworks" {
        return frameworks(workspace);
    }
    let mut given = Arguments(call.arguments);
    let query = own_arguments(&call.tool, &mut given)?;
    let max_bytes = given.number(&["maxBytes", "max_bytes"])?;
    // A path that a model has found in the project is not for a framework with the network.
    let scope_names: &[&str] =
        if query.remote == Remote::Only { &[] } else { &["scopes", "scope", "paths", "path"] };
    let query = Query {
        scopes: given.list(scope_names)?,
        max_bytes: max_bytes.unwrap_or(query.max_bytes),
        depth: given.number(&["depth"])?,
        cancellation: call.cancellation,
        ..query
    };
    // A model that names a budget gets it.
    let max_result_bytes = call.max_result_bytes.filter(|_| max_bytes.is_none());
    answers::ask(workspace, &Asking { query, max_result_bytes, note: given.unused() })
}

fn own_arguments(tool: &str, given: &mut Arguments) -> Result<Query> {
    let mut target = |navigation| {
        Ok(Query::navigate(
            navigation,
            given.required_text(&["target", "name", "path"], TARGET_HINT)?,
        ))
    };
    match tool {
        "callees" => target(Navigation::Callees),
        "history" => target(Navigation::History),
        "references" => {
            let name = given.required_text(&["name", "symbol", "target"], "give a name")?;
            Ok(Query { only: roles(given)?, ..Query::navigate(Navigation::References, name) })
        }
        "read" => {
            let targets =
                given.required_lines(&["target", "targets", "name", "path"], TARGET_HINT)?;
            Ok(Query::navigate(Navigation::Read, targets))
        }
        "impact" => {
            let change = given.list(&["change", "range", "target"])?;
            Ok(Query::navigate(Navigation::Impact, change.join("\n")))
        }
        "outline" => {
            let path = given.text(&["path", "target"])?;
            Ok(Query::navigate(Navigation::Outline, path.unwrap_or_default()))
        }
        "context" => {
            let hint = "give a name, a question or a report";
            let query = Query::new(given.required_text(&["task", "query"], hint)?);
            let capability = given.text(&["capability"])?;
            Ok(Query { capability, frameworks: given.list(&["frameworks", "framework"])?, ..query })
        }
        REMOTE_CONTEXT => {
            let query = Query::new(given.required_text(&["task", "query"], "give a few words")?);
            let frameworks = given.list(&["frameworks", "framework"])?;
            Ok(Query { frameworks, remote: Remote::Only, ..query })
        }
        _ => Err(Error::invalid_input(format!("there is no tool `{}`", one_line(tool, 64)))),
    }
}

fn roles(given: &mut Arguments) -> Result<Vec<ReferenceKind>> {
    let role = |name: &str| {
        ReferenceKind::named(name.trim()).ok_or_else(|| {
            let all = ReferenceKind::ALL.map(ReferenceKind::name).join(", ");
            Error::invalid_input(format!("bad `only`: `{}` is no role", one_line(name, 64)))
                .with_hint(format!("give any of {all}"))
        })
    };
    given.list(&["only", "role", "roles"])?.iter().flat_map(|it| it.split(',')).map(role).collect()
}

fn frameworks(workspace: &Workspace) -> Result<String> {
    let mut out = TextBuffer::default();
    for framework in Reader::Model.reword_frameworks(workspace.hosts[0].frameworks()?) {
        show_framework(&mut out, &framework);
    }
    if workspace.hosts.len() > 1 {
        let root = workspace.hosts[0].root().display();
        out.field("note", &format!("these are for `{root}`; each other folder has its own"));
    }
    Ok(out.to_plain())
}
