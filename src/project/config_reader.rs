//! Checks the text of `proagent.toml`, and points at the first thing wrong in it.

use std::ops::Range;
use std::path::Path;

use serde_json::Value as Json;
use toml_edit::{Document, Item, TableLike, Value};

use super::config::{Configured, Pin};
use super::stored;
use crate::error::{Error, Result};

/// Each runs at once with the others, on a thread and with memory of its own.
const MAX_FRAMEWORKS: usize = 32;

type Span = Option<Range<usize>>;

pub struct Reader<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Reader<'_> {
    pub fn frameworks(&self) -> Result<Vec<Configured>> {
        let document = Document::parse(self.text)
            .map_err(|error| self.fault(error.span(), error.message()))?;
        match document.get("version").map(|item| (item, item.as_integer())) {
            None | Some((_, Some(1))) => {}
            Some((_, Some(version))) => return Err(stored::unknown_version(self.path, version)),
            Some((item, None)) => {
                return Err(self.fault(item.span(), "`version` must be the number 1"));
            }
        }
        self.check_keys(document.as_table(), &["version", "framework"])?;

        let not_tables = |span| self.fault(span, "each framework must be a `[[framework]]` table");
        let tables: Vec<(&dyn TableLike, Span)> = match document.get("framework") {
            None => Vec::new(),
            Some(Item::ArrayOfTables(tables)) => {
                tables.iter().map(|it| (it as _, it.span())).collect()
            }
            Some(Item::Value(Value::Array(values))) => values
                .iter()
                .map(|it| {
                    Ok((it.as_inline_table().ok_or_else(|| not_tables(it.span()))? as _, it.span()))
                })
                .collect::<Result<_>>()?,
            Some(item) => return Err(not_tables(item.span())),
        };
        let mut frameworks: Vec<Configured> = Vec::new();
        for (table, span) in tables {
            let framework = self.framework(table, span.clone())?;
            if let Some(name) = &framework.name
                && frameworks.iter().any(|earlier| earlier.name == framework.name)
            {
                return Err(self.fault(span, &format!("a second framework is named `{name}`")));
            } else if frameworks.len() == MAX_FRAMEWORKS {
                return Err(
                    self.fault(span, &format!("there may be at most {MAX_FRAMEWORKS} frameworks"))
                );
            }
            frameworks.push(framework);
        }
        Ok(frameworks)
    }

    fn framework(&self, table: &dyn TableLike, span: Span) -> Result<Configured> {
        self.check_keys(table, &["name", "spec", "commit", "sha256", "settings"])?;
        let hash = |key: &str, lengths: &[usize]| {
            let is_hash = |text: &str| {
                lengths.contains(&text.len()) && text.bytes().all(|it| it.is_ascii_hexdigit())
            };
            let wanted = format!("{} hexadecimal digits", lengths[0]);
            Ok::<_, Error>(
                self.string(table, key, &wanted, is_hash)?.map(|text| text.to_ascii_lowercase()),
            )
        };
        let pin = match (hash("commit", &[40, 64])?, hash("sha256", &[64])?) {
            (Some(commit), Some(sha256)) => Some(Pin { commit, sha256 }),
            (None, None) => None,
            _ => return Err(self.fault(span, "a pin needs both `commit` and `sha256`")),
        };
        let settings = match table.get("settings") {
            None => "{}".into(),
            Some(item) => match item.clone().into_value() {
                Ok(table @ Value::InlineTable(_)) => to_json(&table).to_string(),
                _ => return Err(self.fault(item.span(), "`settings` must be a table")),
            },
        };
        let is_line = |text: &str| !text.is_empty() && !text.contains(char::is_control);
        let spec = self.string(table, "spec", "one line of text", is_line)?;
        Ok(Configured {
            name: self.string(table, "name", "1 to 100 characters", |it| {
                is_line(it) && it.len() <= 100
            })?,
            spec: spec.ok_or_else(|| self.fault(span, "this framework has no `spec`"))?,
            pin,
            settings,
        })
    }

    fn string(
        &self,
        table: &dyn TableLike,
        key: &str,
        wanted: &str,
        is_valid: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let read = |item: &Item| {
            let text = item.as_str().map(str::trim).filter(|text| is_valid(text));
            text.map(String::from).ok_or_else(|| {
                self.fault(item.span(), &format!("`{key}` must be {wanted}, in quotes"))
            })
        };
        table.get(key).map(read).transpose()
    }

    fn check_keys(&self, table: &dyn TableLike, known: &[&str]) -> Result<()> {
        let Some((unknown, _)) = table.iter().find(|(key, _)| !known.contains(key)) else {
            return Ok(());
        };
        let problem = format!("unknown key `{unknown}`, expected one of `{}`", known.join("`, `"));
        Err(self.fault(table.key(unknown).and_then(|key| key.span()), &problem))
    }

    fn fault(&self, span: Span, problem: &str) -> Error {
        let place = stored::place(self.text, span.map_or(0, |span| span.start));
        stored::damaged(self.path, place, problem)
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::InlineTable(table) => table.iter().map(|(key, item)| (key, to_json(item))).collect(),
    }
}
