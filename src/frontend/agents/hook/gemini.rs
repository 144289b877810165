//! Gemini CLI turns each `<` and `>` of a hook's text into `&lt;` and `&gt;`, and does not say so.
//! A model that copied such a line into an edit would not match the file.

use serde_json::Value;

use crate::frontend::agents::Agent;

const NOTE: &str = "Below, `&lt;` and `&gt;` stand for the less-than and greater-than signs, and \
`&amp;` for an ampersand. The files have the signs themselves.";

/// Gemini CLI can import Claude Code's hooks, whose commands then still name that agent.
pub fn is_calling(agent: Agent, event: &Value) -> bool {
    agent == Agent::Gemini
        || event["hook_event_name"] == "BeforeAgent"
        || std::env::var("GEMINI_SESSION_ID").is_ok_and(|id| event["session_id"] == id)
}

/// `text` in a form that arrives as it is, with a first line that says how to read it.
pub fn escape(text: &str) -> String {
    if !text.contains(['<', '>']) {
        return text.into();
    }
    let mut escaped = text.to_owned();
    // Any other ampersand is plain as it stands.
    for name in ["amp;", "lt;", "gt;"] {
        escaped = escaped.replace(&format!("&{name}"), &format!("&amp;{name}"));
    }
    let escaped = escaped.replace('<', "&lt;").replace('>', "&gt;");
    let (first, rest) = escaped.split_once('\n').unwrap_or((&escaped, ""));
    format!("{first} {NOTE}\n{rest}")
}
