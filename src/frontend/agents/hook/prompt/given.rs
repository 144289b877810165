//! Keeps what the model was given earlier in a conversation from being added again.

use proagent_base::answer::Answer;
use serde_json::Value;

use super::{RECORD_TIME, context};
use crate::frontend::agents::hook::already_said::AlreadySaid;
use crate::frontend::agents::hook::{Hook, gemini};
use crate::host::Host;

/// The text of what the conversation does not have yet.
pub fn new_context(hook: &Hook, event: &Value, host: &Host, answers: &[Answer]) -> Option<String> {
    if answers.iter().all(|answer| answer.snippets.is_empty()) {
        return None;
    }
    let mut said = AlreadySaid::open_within(host.root(), hook.agent, event, RECORD_TIME);
    let is_for_gemini = gemini::is_calling(hook.agent, event);
    let text = context::write_new(answers, said.passages(), host.root(), is_for_gemini);
    if let Some(text) = &text {
        said.note_context(text);
    }
    said.save();
    text
}
