//! What a hook has to say, and the JSON in which Claude Code and Codex take it.

use indexmap::IndexSet;
use proagent_base::text::one_line;
use serde_json::{Value, json};

use super::fit::{self, Doc, Fitted};
use crate::frontend::agents::Agent;

/// These keep remarks to a third of the room that an agent gives.
const MAX_REMARKS: usize = 4;
const MAX_REMARK_BYTES: usize = 400;

#[derive(Default)]
pub struct Reply {
    pub docs: Vec<Doc>,
    staleness: Option<String>,
    /// For the user and the model.
    warnings: IndexSet<String>,
    /// For the model alone.
    mentions: IndexSet<String>,
    denials: IndexSet<String>,
}

impl Reply {
    pub fn warn(&mut self, warning: String) {
        self.warnings.insert(warning);
    }

    /// Whether another warning would be shown, and not only counted.
    pub fn has_room_to_warn(&self) -> bool {
        self.warnings.len() < MAX_REMARKS
    }

    pub fn warn_of_staleness(&mut self, warning: String) {
        self.staleness = Some(one_line(&warning, MAX_REMARK_BYTES));
    }

    pub fn mention(&mut self, remark: String) {
        self.mentions.insert(remark);
    }

    pub fn deny(&mut self, reason: String) {
        self.denials.insert(reason);
    }

    pub fn is_denial(&self) -> bool {
        !self.denials.is_empty()
    }

    /// What the model is shown.
    pub fn fitted(&self, agent: Agent) -> Fitted {
        let remarks = [
            self.staleness
                .as_ref()
                .map(|it| format!("## EDC Staleness Warning\n\nTake care: {it}")),
            lines("Warning: ", &self.warnings),
            lines("", &self.mentions),
        ];
        fit::join(agent, remarks.into_iter().flatten().collect(), &self.docs)
    }

    pub fn to_json(&self, agent: Agent, event: &str) -> Value {
        let stale = self.staleness.as_ref();
        let warnings = lines("Warning: ", &self.warnings);
        let context = self.fitted(agent).text;

        let mut reply = json!({});
        let mut specific = json!({"hookEventName": event});
        if let Some(reason) = lines("", &self.denials) {
            specific["permissionDecision"] = "deny".into();
            specific["permissionDecisionReason"] = reason.into();
        }
        if !context.is_empty() {
            specific["additionalContext"] = context.as_str().into();
        }
        if self.is_denial() || !context.is_empty() {
            reply["hookSpecificOutput"] = specific;
        }
        // The user sees only this, and the model never does.
        let for_user: Vec<_> =
            stale.map(|it| format!("[edc] Warning: {it}")).into_iter().chain(warnings).collect();
        if !for_user.is_empty() {
            reply["systemMessage"] = for_user.join("\n").into();
        }
        reply
    }
}

/// Copilot CLI, VS Code and Cursor also run the hooks in Claude Code's settings, and look for context
/// at the top of the reply. Their events have keys that Claude Code's lack.
pub fn repeat_for_other_agents(reply: &mut Value, agent: Agent, event: &Value) {
    let context = reply["hookSpecificOutput"]["additionalContext"].clone();
    if agent != Agent::Claude || context.is_null() {
        return;
    }
    if !event["cursor_version"].is_null() {
        reply["additional_context"] = context;
    } else if !event["timestamp"].is_null() {
        reply["additionalContext"] = context;
    }
}

fn lines(label: &str, remarks: &IndexSet<String>) -> Option<String> {
    let line = |remark: &String| format!("[edc] {label}{}", one_line(remark, MAX_REMARK_BYTES));
    let mut lines: Vec<String> = remarks.iter().take(MAX_REMARKS).map(line).collect();
    if remarks.len() > MAX_REMARKS {
        lines.push(format!("[edc] And {} more like these", remarks.len() - MAX_REMARKS));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}
