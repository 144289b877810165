//! Calls the tools of a server, or of a component that exports some.

mod acceptance;
mod connection;
mod lacking;
mod paths;
mod result;
mod search;

use std::sync::Arc;

pub use acceptance::{Inspected, Offered};
pub use connection::{Connection, ToolReply};
pub use paths::Translation;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_view::mask_prose;
pub use result::Rejection;
use serde_json::{Map, Value};

use super::{Host, SelectedPlugin};
use crate::plugin::sandbox::{Deadline, Instance, Purpose, RunContext};
use crate::plugin::{Caller, Plugin};

/// How much of a server's stderr a failure quotes.
const STDERR_LINES: usize = 12;
const STDERR_BYTES: usize = 1500;

/// One call, with the arguments that the agent gave.
#[derive(Clone)]
pub struct ToolCall {
    pub tool: String,
    pub arguments: Map<String, Value>,
}

/// An instance that was started for its tools, whether or not that went well.
struct Started {
    instance: Instance,
    readiness: Result<(), Diagnostic>,
}

impl Host {
    fn start_for_tools(
        &self,
        selected: &SelectedPlugin,
        plugin: &Plugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
    ) -> Result<Started, Diagnostic> {
        let context = self.context_for_tools(selected, snapshot, deadline);
        let has_tools = |instance: &Instance, _: &_| match instance.has_tools() {
            true => Ok(()),
            false => Err(Diagnostic::new(Code::Unsupported, "it has no tools")),
        };
        let prepared = self.start_new(selected, plugin, &context, Purpose::Query, has_tools)?;
        let readiness = prepared.readiness.map_err(|it| with_stderr(it, &prepared.instance));
        Ok(Started { instance: prepared.instance, readiness })
    }

    fn context_for_tools(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
    ) -> RunContext {
        RunContext { may_be_kept: false, ..self.context(selected, snapshot, deadline) }
    }

    /// Gives the guest its own paths, and the agent real ones. After an error the instance is spent.
    fn call_tool(
        &self,
        selected: &SelectedPlugin,
        instance: &mut Instance,
        call: &ToolCall,
        caller: Caller,
    ) -> Result<Result<Value, Rejection>, Diagnostic> {
        let translation = Translation::new(&self.root);
        let mut arguments = Value::from(call.arguments.clone());
        let mut has_named_root = false;
        paths::for_each_string(&mut arguments, &mut |it| {
            has_named_root |= translation.to_guest(it)
        });
        if selected.permit.is_some() {
            // It can send them on, as a framework with a grant can send a task.
            mask(&mut arguments, "");
        }
        let returned = instance.call_tool(&call.tool, &arguments.to_string(), caller);
        let mut outcome = result::read(&returned.map_err(|it| with_stderr(it, instance))?)?;

        // In what a service sends, `/workspace` is not this project.
        if has_named_root || selected.sees_project() {
            let quoted = paths::QuotedLines::of(instance.files_opened_for_call());
            let mut translate = |text: &mut String| translation.to_host(text, &quoted);
            match &mut outcome {
                Ok(result) => paths::for_each_string(result, &mut translate),
                Err(rejection) => translate(&mut rejection.message),
            }
        }
        Ok(outcome.map(result::bounded))
    }
}

/// Masks the credentials in a `value`, which may be known by the `key` that holds it.
fn mask(value: &mut Value, key: &str) {
    /// What a service hands out to mark a place in a list is often called a token.
    const PLACE_WORDS: [&str; 4] = ["continuation", "cursor", "next", "page"];
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, key)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| mask(field, key)),
        Value::String(text) => {
            *text = mask_prose(text);
            let is_place = PLACE_WORDS.iter().any(|word| key.to_lowercase().contains(word));
            let pair = mask_prose(&serde_json::json!({key: text}).to_string());
            if !is_place && let Ok(mut masked) = serde_json::from_str::<Map<_, _>>(&pair) {
                *value = masked.remove(key).unwrap_or_else(|| value.take());
            }
        }
        _ => {}
    }
}

/// Servers log the cause of a failure and then exit, so the error alone says little.
pub(super) fn with_stderr(failure: Diagnostic, instance: &Instance) -> Diagnostic {
    let stderr = instance.stderr();
    let is_frame = |line: &str| line.starts_with("at ");
    let mut lines = Vec::from_iter(stderr.lines().map(str::trim).filter(|it| !it.is_empty()));
    lines.dedup_by(|line, earlier| is_frame(line) && is_frame(earlier));
    let end = lines[lines.len().saturating_sub(STDERR_LINES)..].join(" | ");
    let end = &end[end.ceil_char_boundary(end.len().saturating_sub(STDERR_BYTES))..];
    // A trap's message has the guest's last words already.
    if end.is_empty() || matches!(failure.code, Code::Trap | Code::Unsupported) {
        return failure;
    }
    failure.with_detail(&format!("and its stderr ends: {}", one_line(end, STDERR_BYTES)))
}
