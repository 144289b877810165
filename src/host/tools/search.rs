//! Answers a task with a server, by making the calls of its recipe.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::remedy::Remedy;
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use serde_json::Value;

use super::{ToolCall, paths, result};
use crate::host::{Host, SelectedPlugin};
use crate::plugin::sandbox::{Deadline, Instance, Requests};
use crate::plugin::{Caller, RawSnippet, Request, Retrieval};
use crate::project::Step;

/// A server says nothing of how well its result fits.
const CONFIDENCE: f64 = 0.5;

impl Host {
    pub(in crate::host) fn search_with_tools(
        &self,
        selected: &SelectedPlugin,
        instance: &mut Instance,
        request: &Request,
    ) -> Result<Retrieval, Diagnostic> {
        instance.forget_requests();
        let mut found = String::new();
        for step in &selected.entry.flags.search.0 {
            let call = fill_in(step, &request.task, &found);
            let failed = |cause: &str| {
                let message = format!("`{}` failed: {}", step.tool, one_line(cause, 1000));
                Diagnostic::new(Code::PluginError, message)
            };
            let result = self.call_tool(selected, instance, &call, Caller::default())?;
            let result = result.map_err(|rejection| failed(&rejection.message))?;
            let texts = texts_of(&result);
            if result::is_error(&result) {
                return Err(failed(&texts.join(" ")));
            }
            let Some(pattern) = &step.find else {
                let label = format!("{}:{}", self.name_of(selected, None), step.tool);
                return Ok(to_retrieval(&label, step, texts, request.max_bytes as usize));
            };
            let pattern = regex::Regex::new(pattern).map_err(|it| failed(&it.to_string()))?;
            let Some(group) = texts.iter().find_map(|text| pattern.captures(text)?.get(1)) else {
                let warning =
                    format!("`{}` found nothing: {}", step.tool, one_line(&texts.join(" "), 300));
                return Ok(Retrieval { warnings: vec![warning], ..Retrieval::default() });
            };
            found = group.as_str().into();
        }
        let message = "it is a server, and has no `--search` by which to answer a task";
        let remedy = Remedy::CallTools(self.name_of(selected, None));
        Err(Diagnostic::new(Code::Unsupported, message).with_remedy(remedy))
    }

    /// What to say of the requests that a search has made.
    pub(in crate::host) fn explain_search(
        &self,
        selected: &SelectedPlugin,
        requests: Requests,
        request: &Request,
        (snapshot, deadline): (Arc<Snapshot>, Arc<Deadline>),
    ) -> Vec<Diagnostic> {
        self.explain_requests(selected, requests, None, || {
            self.requests_apart(selected, snapshot, deadline, |apart, instance| {
                self.search_with_tools(apart, instance, request).ok();
            })
        })
    }
}

fn fill_in(step: &Step, task: &str, found: &str) -> ToolCall {
    let words = task.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words).join(" ");
    let values = [("task}", task), ("words}", &words), ("found}", found)];
    // In one pass, so that a task which holds such a name stays as it is.
    let mut fill = |text: &mut String| {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            filled += &match values.iter().find(|(name, _)| piece.starts_with(name)) {
                Some((name, value)) => format!("{value}{}", &piece[name.len()..]),
                None => format!("{{{piece}"),
            };
        }
        *text = filled;
    };
    let mut arguments = step.arguments.clone();
    arguments.values_mut().for_each(|value| paths::for_each_string(value, &mut fill));
    ToolCall { tool: step.tool.clone(), arguments }
}

/// Most servers repeat their structured content as text. Some give only a count there.
fn texts_of(result: &Value) -> Vec<String> {
    let blocks = result["content"].as_array().into_iter().flatten();
    let mut texts = Vec::from_iter(blocks.filter_map(result::text_of).map(String::from));
    let text_bytes: usize = texts.iter().map(String::len).sum();
    let structured = result.get("structuredContent").map(Value::to_string);
    texts.extend(structured.filter(|structured| structured.len() > 2 * text_bytes + 100));
    texts.retain(|text| !text.trim().is_empty());
    texts
}

fn to_retrieval(label: &str, step: &Step, texts: Vec<String>, mut room: usize) -> Retrieval {
    let mut retrieval = Retrieval::default();
    let is_one = texts.len() == 1;
    for (number, mut text) in (1..).zip(texts) {
        retrieval.truncated = text.len() > room;
        text.truncate(text.floor_char_boundary(room));
        room -= text.len();
        let path = if is_one { label.into() } else { format!("{label}:{number}") };
        retrieval.snippets.extend((!text.is_empty()).then(|| RawSnippet {
            provenance: vec![path.clone()],
            path,
            text,
            reason: format!("what the tool `{}` gives for the task", step.tool),
            confidence: CONFIDENCE,
            stale: false,
            lines: None,
            fact: None,
        }));
        if retrieval.truncated {
            break;
        }
    }
    retrieval
}
