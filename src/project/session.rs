//! `.proagent/session.json`, which ProAgents also reads and writes. Whatever is not ours is kept
//! as raw text, so that not even a number's spelling changes.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use proagent_base::error::Result;
use proagent_base::text::unix_line_ends;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::stored::{self, Form, Replacement};

pub const FILE_NAME: &str = ".proagent/session.json";

const SOURCES: &str = "contextSources";

/// The most entries in `contextSources`. Each costs every query a look at the disk.
const MAX_SOURCES: usize = 2000;

/// The most bytes in all those entries, since a look takes time for each name in a path.
const MAX_SOURCE_BYTES: usize = 512 * 1024;

/// What stands between the intents of successive `init` commands, as in ProAgents.
const INTENT_SEPARATOR: &str = " / ";

/// One person's session, with the edits that are not saved yet.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Session {
    /// The file's keys, in order. Empty until there is a session.
    fields: IndexMap<String, Field>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    form: Form,
    #[serde(skip)]
    is_edited: bool,
}

/// A value in the file.
#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    /// As the file spelled it.
    Kept(Box<RawValue>),
    /// As we changed it.
    Set(Value),
    /// A list whose items are kept or set one by one.
    List(Vec<Field>),
}

/// The kinds of entry in `contextSources` that we use.
#[derive(Clone, Copy, PartialEq)]
pub enum SourceKind {
    Path,
    Framework,
}

/// The keys that we edit, and so cannot take in any other shape.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ours {
    version: u64,
    #[serde(rename = "intent")]
    _intent: Option<String>,
    context_sources: Option<Vec<Box<RawValue>>>,
}

impl Field {
    fn value(&self) -> Value {
        match self {
            Self::Kept(raw) => serde_json::from_str(raw.get()).unwrap_or_default(),
            Self::Set(value) => value.clone(),
            Self::List(items) => items.iter().map(Self::value).collect(),
        }
    }

    /// The path or the spec in this entry of `contextSources`, if it is of that kind.
    fn source(&self, kind: SourceKind) -> Option<String> {
        let source = self.value();
        let text = match (kind, source["kind"].as_str()?) {
            (SourceKind::Path, "path") => source["value"].as_str(),
            (SourceKind::Framework, "framework") => {
                source["framework"].as_str().or(source["value"].as_str())
            }
            _ => None,
        };
        text.map(String::from)
    }
}

impl Session {
    pub fn load(root: &Path) -> Result<Self> {
        let path = root.join(FILE_NAME);
        let mut fields = IndexMap::new();
        let saved = stored::read_lossy(&path)?;
        let form = saved.as_ref().map(|saved| saved.form).unwrap_or_default();
        if let Some(saved) = saved {
            let text = unix_line_ends(&saved.text);
            let damaged = |error| stored::damaged_json(&path, &error);
            let raw: IndexMap<String, Box<RawValue>> =
                serde_json::from_str(&text).map_err(damaged)?;
            let ours: Ours = serde_json::from_str(&text).map_err(damaged)?;
            if ours.version != 1 {
                return Err(stored::unknown_version(&path, ours.version));
            }
            fields.extend(raw.into_iter().map(|(key, raw)| (key, Field::Kept(raw))));
            let sources = ours.context_sources.unwrap_or_default();
            let bytes: usize = sources.iter().map(|source| source.get().len()).sum();
            if sources.len() > MAX_SOURCES || bytes > MAX_SOURCE_BYTES {
                let problem = format!(
                    "`{SOURCES}` may have at most {MAX_SOURCES} entries in {MAX_SOURCE_BYTES} bytes"
                );
                return Err(stored::damaged(&path, (1, 1), &problem));
            }
            let sources = sources.into_iter().map(Field::Kept);
            fields.insert(SOURCES.into(), Field::List(sources.collect()));
        }
        Ok(Self { fields, path, form, is_edited: false })
    }

    pub fn exists(&self) -> bool {
        !self.fields.is_empty()
    }

    /// The value at `key`, or null if there is none.
    pub fn get(&self, key: &str) -> Value {
        self.fields.get(key).map(Field::value).unwrap_or_default()
    }

    pub fn to_json(&self) -> serde_json::Map<String, Value> {
        self.fields.iter().map(|(key, field)| (key.clone(), field.value())).collect()
    }

    /// Starts a session, or resumes one and adds to its intent.
    pub fn begin(&mut self, intent: &str) {
        if !self.exists() {
            self.create(intent);
            return;
        }
        if intent.is_empty() {
            return;
        }
        let earlier = self.get("intent").as_str().unwrap_or_default().to_owned();
        if earlier.is_empty() {
            self.set("intent", intent.into());
            if self.get("facts") == json!([]) {
                self.set("facts", facts(intent, &now()));
            }
        } else if earlier != intent && !earlier.split(INTENT_SEPARATOR).any(|it| it == intent) {
            self.set("intent", [&earlier, INTENT_SEPARATOR, intent].concat().into());
        }
    }

    fn create(&mut self, intent: &str) {
        let now = now();
        // The interview that raises `confidence` and `readiness` is ProAgents' own.
        let Value::Object(fields) = json!({
            "version": 1, "sessionId": uuid::Uuid::new_v4().to_string(),
            "createdAt": now, "updatedAt": now, "intent": intent, "facts": facts(intent, &now),
            "contradictions": [], "questions": [], SOURCES: [],
            "confidence": 0, "readiness": "INSUFFICIENT_CONTEXT",
        }) else {
            unreachable!("the literal is an object")
        };
        self.fields.extend(fields.into_iter().map(|(key, value)| (key, Field::Set(value))));
        self.fields.insert(SOURCES.into(), Field::List(Vec::new()));
        self.is_edited = true;
    }

    /// The paths or the specs in `contextSources`.
    pub fn sources(&self, kind: SourceKind) -> impl Iterator<Item = String> {
        let sources = match self.fields.get(SOURCES) {
            Some(Field::List(sources)) => &sources[..],
            _ => &[],
        };
        sources.iter().filter_map(move |source| source.source(kind))
    }

    pub fn add_source(&mut self, kind: SourceKind, text: &str) {
        if self.sources(kind).any(|known| known == text) {
            return;
        }
        let source = match kind {
            SourceKind::Path => json!({"kind": "path", "value": text}),
            SourceKind::Framework => json!({"kind": "framework", "value": text, "framework": text}),
        };
        self.edit_sources(|sources| sources.push(Field::Set(source)));
    }

    /// Removes the unwanted sources of one kind, and returns whether there were any.
    pub fn remove_sources(&mut self, kind: SourceKind, is_unwanted: impl Fn(&str) -> bool) -> bool {
        let has_any = self.sources(kind).any(|text| is_unwanted(&text));
        if has_any {
            self.edit_sources(|sources| {
                sources.retain(|it| !it.source(kind).is_some_and(|text| is_unwanted(&text)))
            });
        }
        has_any
    }

    fn edit_sources(&mut self, edit: impl FnOnce(&mut Vec<Field>)) {
        if let Some(Field::List(sources)) = self.fields.get_mut(SOURCES) {
            edit(sources);
            self.touch();
        }
    }

    fn set(&mut self, key: &str, value: Value) {
        self.fields.insert(key.into(), Field::Set(value));
        self.touch();
    }

    fn touch(&mut self) {
        self.fields.insert("updatedAt".into(), Field::Set(now().into()));
        self.is_edited = true;
    }

    /// What to write, if anything was edited.
    pub(super) fn pending(&self) -> Result<Option<Replacement>> {
        if !self.is_edited {
            return Ok(None);
        }
        self.form.check_decoded(&self.path)?;
        let text = serde_json::to_string_pretty(self).expect("JSON values always serialise") + "\n";
        // ProAgents cannot read a byte order mark.
        Ok(Some(Replacement { path: self.path.clone(), text: self.form.with_line_ends(&text) }))
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

/// An intent's sentences as facts, which ProAgents expects a session to begin with.
fn facts(intent: &str, now: &str) -> Value {
    let statements = intent.split(['.', ';', '\n']).map(str::trim).filter(|it| !it.is_empty());
    let fact = |(number, statement): (u32, &str)| {
        json!({
            "id": format!("f_{number:03}"), "statement": statement.to_lowercase(), "category": "objective",
            "source": "intent", "confidence": 0.9, "createdAt": now,
        })
    };
    (1..).zip(statements).map(fact).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn sources_are_limited_in_number_and_size() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join(".proagent")).unwrap();
        let load = |count: usize, path: &str| {
            let sources = vec![json!({"kind": "path", "value": path}); count];
            let text = json!({"version": 1, SOURCES: sources}).to_string();
            fs::write(root.path().join(FILE_NAME), text).unwrap();
            Session::load(root.path()).ok().map(|it| it.sources(SourceKind::Path).count())
        };
        assert_eq!(load(MAX_SOURCES, "a"), Some(MAX_SOURCES));
        assert_eq!(load(MAX_SOURCES + 1, "a"), None);
        assert_eq!(load(1, &"a/../".repeat(200_000)), None);
    }
}
