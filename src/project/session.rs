//! `.proagent/session.json`, which ProAgents also reads and writes. Whatever is not ours is kept
//! as raw text, so that not even a number's spelling changes.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::stored::{self, Replacement};
use crate::error::Result;
use crate::text::unix_line_ends;

pub const FILE_NAME: &str = ".proagent/session.json";

const SOURCES: &str = "contextSources";

/// ProAgents joins the intents of successive `init` commands with this.
const INTENT_SEPARATOR: &str = " / ";

#[derive(Serialize)]
#[serde(transparent)]
pub struct Session {
    /// Empty until there is a session.
    fields: IndexMap<String, Field>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    is_edited: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Kept(Box<RawValue>),
    Set(Value),
    List(Vec<Field>),
}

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
        if let Some(text) = stored::read(&path)? {
            let text = unix_line_ends(&text);
            let damaged = |error| stored::damaged_json(&path, &error);
            let raw: IndexMap<String, Box<RawValue>> =
                serde_json::from_str(&text).map_err(damaged)?;
            let ours: Ours = serde_json::from_str(&text).map_err(damaged)?;
            if ours.version != 1 {
                return Err(stored::unknown_version(&path, ours.version));
            }
            fields.extend(raw.into_iter().map(|(key, raw)| (key, Field::Kept(raw))));
            let sources = ours.context_sources.into_iter().flatten().map(Field::Kept);
            fields.insert(SOURCES.into(), Field::List(sources.collect()));
        }
        Ok(Self { fields, path, is_edited: false })
    }

    pub fn exists(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Null if there is no such key.
    pub fn get(&self, key: &str) -> Value {
        self.fields.get(key).map(Field::value).unwrap_or_default()
    }

    pub fn to_json(&self) -> serde_json::Map<String, Value> {
        self.fields.iter().map(|(key, field)| (key.clone(), field.value())).collect()
    }

    /// Starts a session, or resumes one and adds to its intent.
    pub fn begin(&mut self, intent: &str) {
        let earlier = self.get("intent").as_str().unwrap_or_default().to_owned();
        if !self.exists() {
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
        } else if earlier.is_empty() && !intent.is_empty() {
            self.set("intent", intent.into());
            if self.get("facts") == json!([]) {
                self.set("facts", facts(intent, &now()));
            }
        } else if !intent.is_empty()
            && earlier != intent
            && !earlier.split(INTENT_SEPARATOR).any(|it| it == intent)
        {
            self.set("intent", [&earlier, INTENT_SEPARATOR, intent].concat().into());
        }
    }

    pub fn sources(&self, kind: SourceKind) -> impl Iterator<Item = String> {
        let sources = match self.fields.get(SOURCES) {
            Some(Field::List(sources)) => &sources[..],
            _ => &[],
        };
        sources.iter().filter_map(move |source| source.source(kind))
    }

    pub fn add_source(&mut self, kind: SourceKind, text: &str) {
        if !self.sources(kind).any(|known| known == text) {
            self.edit_sources(|sources| {
                sources.push(Field::Set(match kind {
                    SourceKind::Path => json!({"kind": "path", "value": text}),
                    SourceKind::Framework => {
                        json!({"kind": "framework", "value": text, "framework": text})
                    }
                }));
            });
        }
    }

    /// Returns whether there was any to remove.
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

    pub(super) fn pending(&self) -> Option<Replacement> {
        let text =
            || serde_json::to_string_pretty(self).expect("JSON values always serialise") + "\n";
        self.is_edited.then(|| Replacement { path: self.path.clone(), text: text() })
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

/// ProAgents expects an intent's sentences as the first facts.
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
