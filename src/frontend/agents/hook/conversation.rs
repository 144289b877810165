//! Decides whether the model still has what the hooks have told it. Without evidence, it has not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proagent_base::storage;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::transcript::{Bookmark, News};
use crate::frontend::agents::{Agent, layout};

/// The agents' names for a conversation's id.
const SESSION_KEYS: [&str; 3] = ["session_id", "sessionId", "conversation_id"];

/// What the hooks of one prompt have in common, the surest first.
const TURN_KEYS: [&str; 4] = ["prompt_id", "turn_id", "generation_id", "timestamp"];

/// How many of Claude Code's prompts are remembered, and how many words of each.
const MAX_PROMPTS: usize = 50;
const MAX_WORDS: usize = 100;

/// A conversation as it stood when a hook last looked.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    turn: Option<String>,
    bookmark: Bookmark,
    /// The hash of the last text that was added to a prompt.
    last_context: String,
    /// The hashed words of the latest prompts.
    prompts: Vec<BTreeSet<u64>>,
}

/// A name for the conversation that `event` is part of.
pub fn name_of(event: &Value) -> Option<String> {
    // A subagent shares the session's id, but not its context.
    let subagent = event["agent_id"].as_str().unwrap_or_default();
    Some(storage::key(&[session(event)?.as_bytes(), subagent.as_bytes()]))
}

impl Conversation {
    /// Catches up with `event`, and returns whether the model has kept all that it had.
    pub fn follow(&mut self, agent: Agent, event: &Value) -> bool {
        // Our plugins for OpenCode and pi can see the context, and send our last text that is in it.
        if let Some(text) = event["last_context"].as_str() {
            return self.last_context == storage::key(&[text.as_bytes()]);
        }
        let turn = TURN_KEYS.iter().find_map(|key| event.get(key)).map(Value::to_string);
        // These two agents also report a loss with an event of its own.
        let is_same_turn = turn == self.turn && (turn.is_some() || agent.can_inject());
        self.turn = turn;
        let may_be_rewound =
            !is_same_turn && event["prompt_id"].is_string() && self.is_retry(event);
        match transcript(agent, event).and_then(|path| self.bookmark.advance(&path)) {
            Some(News::Growth) => !may_be_rewound,
            Some(News::Loss) => false,
            // A log that a whole turn has left as it was is not being kept.
            Some(News::Nothing) | None => is_same_turn,
        }
    }

    /// Whether a prompt has most words of an earlier one. After a rewind, Claude Code offers the old
    /// prompt for editing, and its log shows the rewind only once this hook has answered.
    fn is_retry(&mut self, event: &Value) -> bool {
        let Some(prompt) = event["prompt"].as_str() else { return false };
        let words = prompt.split_whitespace().take(MAX_WORDS);
        let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let words: BTreeSet<u64> = words.map(|word| xxh3_64(word.as_bytes())).collect();
        let is_kept = |old: &BTreeSet<u64>| 3 * old.intersection(&words).count() >= 2 * old.len();
        let is_retry = self.prompts.iter().any(is_kept);
        self.prompts.push(words);
        self.prompts.drain(..self.prompts.len().saturating_sub(MAX_PROMPTS));
        is_retry
    }

    pub fn note_context(&mut self, text: &str) {
        self.last_context = storage::key(&[text.as_bytes()]);
    }
}

fn session(event: &Value) -> Option<&str> {
    SESSION_KEYS.iter().find_map(|key| event[key].as_str())
}

/// The agent's log, if it is one that shows losses. Cursor's and VS Code's are not known to.
fn transcript(agent: Agent, event: &Value) -> Option<PathBuf> {
    let named = event["transcript_path"].as_str().map(Path::new);
    // Cursor, VS Code and Copilot CLI also run Claude Code's hooks, with keys that its events lack.
    let is_claude =
        agent == Agent::Claude && event["cursor_version"].is_null() && event["timestamp"].is_null();
    if is_claude && let Some(subagent) = event["agent_id"].as_str() {
        let name = format!("agent-{}.jsonl", as_file_name(subagent)?);
        Some(named?.with_extension("").join("subagents").join(name))
    } else if is_claude || agent == Agent::Codex || super::gemini::is_calling(agent, event) {
        named.map(PathBuf::from)
    } else {
        // Copilot CLI does not name its log. For any other agent there is no such file.
        let sessions = layout::user_folder(Agent::Copilot).ok()?.join("session-state");
        Some(sessions.join(as_file_name(session(event)?)?).join("events.jsonl"))
    }
}

fn as_file_name(id: &str) -> Option<&str> {
    id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_').then_some(id)
}
