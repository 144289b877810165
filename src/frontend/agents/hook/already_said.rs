//! What the model has been told in one conversation, and still has. It is kept in the cache;
//! without one, or without a session id, everything is said each time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proagent_base::storage::{self, Cache, Lock};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::{self, Conversation};
use super::passages::Given;
use crate::frontend::agents::Agent;

/// Parallel hooks take turns of a few milliseconds. Saying a thing twice beats holding up the agent.
const PATIENCE: Duration = Duration::from_secs(3);

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Starts a record's file. One in another format is passed over.
const FORMAT: &[u8] = b"said-2\n";

pub struct AlreadySaid {
    file: Option<(PathBuf, Lock)>,
    record: Record,
    /// What the file holds.
    stored: Record,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    conversation: Conversation,
    /// What EDC's hooks last said on each topic.
    topics: BTreeMap<String, String>,
    passages: Given,
}

impl AlreadySaid {
    /// Holds the project's other hooks back until this is saved or dropped.
    pub fn open(root: &Path, agent: Agent, event: &Value) -> Self {
        Self::open_within(root, agent, event, PATIENCE)
    }

    pub fn open_within(root: &Path, agent: Agent, event: &Value, patience: Duration) -> Self {
        let locate = || {
            let name = conversation::name_of(event)?;
            let entry = Cache::new(root).project_entry(root, "hooks")?;
            Some((entry.path.join(name), entry.lock_within(patience)?))
        };
        let file = locate();
        let bytes = file.as_ref().and_then(|(path, _)| storage::read_checksummed(path));
        if bytes.is_none()
            && let Some((path, _)) = &file
        {
            remove_old_records_beside(path);
        }
        let stored = bytes.and_then(|it| postcard::from_bytes(it.strip_prefix(FORMAT)?).ok());
        let stored: Record = stored.unwrap_or_default();
        let mut said = Self { file, record: stored.clone(), stored };
        let is_cleared = event["hook_event_name"] == "SessionStart"
            && matches!(event["source"].as_str(), Some("compact" | "clear"));
        if !said.record.conversation.follow(agent, event) || is_cleared {
            said.forget();
        }
        said
    }

    pub fn forget(&mut self) {
        self.record.topics.clear();
        self.record.passages = Given::default();
    }

    /// Whether `version` is the last thing that was said on `topic`.
    pub fn has(&self, topic: &str, version: &str) -> bool {
        self.record.topics.get(topic).is_some_and(|last| last == version)
    }

    pub fn add(&mut self, topic: &str, version: &str) {
        self.record.topics.insert(topic.into(), version.into());
    }

    /// What the prompt hook has given.
    pub fn passages(&mut self) -> &mut Given {
        &mut self.record.passages
    }

    /// Records the whole of the text that is added to a prompt.
    pub fn note_context(&mut self, text: &str) {
        self.record.conversation.note_context(text);
    }

    pub fn save(self) {
        if let Some((path, _lock)) = self.file
            && self.record != self.stored
            && let Ok(bytes) = postcard::to_extend(&self.record, FORMAT.to_vec())
        {
            storage::write_checksummed(&path, &bytes).ok();
        }
    }
}

/// Clears out the records of conversations that ended long ago.
fn remove_old_records_beside(record: &Path) {
    for file in record.parent().into_iter().flat_map(storage::children) {
        let age = file.metadata().and_then(|it| it.modified()).map(|time| time.elapsed());
        if age.is_ok_and(|age| age.is_ok_and(|age| age > KEPT_FOR)) {
            storage::remove(&file).ok();
        }
    }
}
