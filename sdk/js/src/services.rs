//! The host's services, as requests that can be stored and asked again.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::proagent::context::{files, history, search, settings};

/// One call of a service.
#[derive(Clone, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    Page { scopes: Vec<String>, after: Option<String>, limit: u32 },
    Text(String),
    Find { text: String, scopes: Vec<String>, limit: u32 },
    Head,
    Log { scopes: Vec<String>, skip: u32, limit: u32 },
    Commits { text: String, scopes: Vec<String>, limit: u32 },
    Settings,
}

impl Request {
    /// Calls the service. The answer is JSON, except that a file's text comes as it is.
    pub fn send(&self) -> Result<String, String> {
        Ok(match self {
            Self::Page { scopes, after, limit } => {
                array(files::page(scopes, after.as_deref(), *limit)?, |file| {
                    // A JavaScript number would round the stamp.
                    json!({ "path": file.path, "size": file.size, "stamp": file.stamp.to_string() })
                })
            }
            Self::Text(path) => files::text(path)?,
            Self::Find { text, scopes, limit } => {
                array(search::find(text, scopes, *limit)?, |hit| {
                    json!({
                        "path": hit.path, "first": hit.first, "last": hit.last, "focus": hit.focus,
                        "score": hit.score, "coverage": hit.coverage, "terms": hit.terms,
                        "defines": hit.defines,
                    })
                })
            }
            Self::Head => json!(history::head()?).to_string(),
            Self::Log { scopes, skip, limit } => {
                array(history::log(scopes, *skip, *limit)?, commit)
            }
            Self::Commits { text, scopes, limit } => {
                array(history::find(text, scopes, *limit)?, |found| {
                    json!({
                        "commit": commit(found.commit), "score": found.score,
                        "coverage": found.coverage, "terms": found.terms,
                    })
                })
            }
            Self::Settings => settings::json(),
        })
    }
}

fn commit(history::Commit { id, time, message, paths }: history::Commit) -> Value {
    json!({ "id": id, "time": time, "message": message, "paths": paths })
}

fn array<T>(items: Vec<T>, convert: fn(T) -> Value) -> String {
    Value::Array(items.into_iter().map(convert).collect()).to_string()
}
