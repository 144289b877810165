//! Checks the text of `proagent.toml`, and points at the first thing wrong in it.

use std::ops::Range;
use std::path::Path;

use serde_json::Value as Json;
use toml_edit::{Document, Item, TableLike, Value};

use super::config::{Configured, Pin, Section};
use super::stored;
use crate::error::{Error, Result};

/// The most frameworks in a file. All run at once, each on a thread and with memory of its own.
pub(super) const MAX_FRAMEWORKS: usize = 32;

/// The largest file. Every query reads it, and parsing takes a hundred times its size in memory.
const MAX_BYTES: usize = 1 << 20;

/// The most levels of tables and lists in a framework's settings. The parser allows thousands.
const MAX_SETTINGS_DEPTH: usize = 100;

/// The bytes of the text that an item stands on, if the parser knows them.
type Span = Option<Range<usize>>;

pub struct Reader<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Reader<'_> {
    /// The frameworks and the languages that the text lists, each in order.
    pub fn sections(&self) -> Result<[Vec<Configured>; 2]> {
        if self.text.len() > MAX_BYTES {
            return Err(self.fault(None, &format!("the file may have at most {MAX_BYTES} bytes")));
        }
        let document = Document::parse(self.text)
            .map_err(|error| self.fault(error.span(), error.message()))?;
        if let Some(item) = document.get("version") {
            match item.as_integer() {
                Some(1) => {}
                Some(version) => return Err(stored::unknown_version(self.path, version)),
                None => return Err(self.fault(item.span(), "`version` must be the number 1")),
            }
        }
        self.check_keys(document.as_table(), &["version", "framework", "language"])?;
        let entries = |section: Section| self.entries(section, document.get(section.key()));
        Ok([entries(Section::Framework)?, entries(Section::Language)?])
    }

    fn entries(&self, section: Section, item: Option<&Item>) -> Result<Vec<Configured>> {
        let (mut entries, word) = (Vec::<Configured>::new(), section.key());
        for (table, span) in self.tables(word, item)? {
            let entry = self.entry(section, table, span.clone())?;
            if let Some(name) = &entry.name
                && entries.iter().any(|earlier| earlier.name == entry.name)
            {
                return Err(self.fault(span, &format!("a second {word} is named `{name}`")));
            }
            if entries.len() == MAX_FRAMEWORKS {
                let problem = format!("there may be at most {MAX_FRAMEWORKS} {word}s");
                return Err(self.fault(span, &problem));
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    /// The tables under `key`, written with headers or as an inline list.
    fn tables<'d>(
        &self,
        key: &str,
        item: Option<&'d Item>,
    ) -> Result<Vec<(&'d dyn TableLike, Span)>> {
        let not_tables =
            |span| self.fault(span, &format!("each {key} must be a `[[{key}]]` table"));
        let mut found: Vec<(&dyn TableLike, Span)> = Vec::new();
        match item {
            None => {}
            Some(Item::ArrayOfTables(tables)) => {
                for table in tables {
                    found.push((table, table.span()));
                }
            }
            Some(Item::Value(Value::Array(values))) => {
                for value in values {
                    let table = value.as_inline_table().ok_or_else(|| not_tables(value.span()))?;
                    found.push((table, value.span()));
                }
            }
            Some(item) => return Err(not_tables(item.span())),
        }
        Ok(found)
    }

    fn entry(&self, section: Section, table: &dyn TableLike, span: Span) -> Result<Configured> {
        let keys = ["name", "spec", "commit", "sha256", "settings"];
        self.check_keys(table, if section == Section::Framework { &keys } else { &keys[..4] })?;
        let pin = match (self.hash(table, "commit", &[40, 64])?, self.hash(table, "sha256", &[64])?)
        {
            (commit, Some(sha256)) if commit.is_some() || may_be_one_file(table) => {
                Some(Pin { commit, sha256 })
            }
            (None, None) => None,
            _ => return Err(self.fault(span, "a pin needs both `commit` and `sha256`")),
        };
        let settings = match table.get("settings") {
            None => "{}".into(),
            Some(item) if item.is_table_like() => {
                let too_deep = || {
                    let problem =
                        format!("`settings` may have at most {MAX_SETTINGS_DEPTH} levels");
                    self.fault(item.span(), &problem)
                };
                item_to_json(item, 0).ok_or_else(too_deep)?.to_string()
            }
            Some(item) => return Err(self.fault(item.span(), "`settings` must be a table")),
        };
        let is_line = |text: &str| !text.is_empty() && !text.contains(char::is_control);
        let spec = self.string(table, "spec", "one line of text", is_line)?;
        let is_name = |text: &str| is_line(text) && text.len() <= 100;
        Ok(Configured {
            name: self.string(table, "name", "1 to 100 characters", is_name)?,
            spec: spec.ok_or_else(|| {
                self.fault(span, &format!("this {} has no `spec`", section.key()))
            })?,
            pin,
            settings,
        })
    }

    /// The hexadecimal digits at `key`, in lower case. A fault names the first of `lengths`.
    fn hash(&self, table: &dyn TableLike, key: &str, lengths: &[usize]) -> Result<Option<String>> {
        let is_hash =
            |text: &str| lengths.iter().any(|&digits| crate::storage::is_hex(text, digits));
        let wanted = format!("{} hexadecimal digits", lengths[0]);
        Ok(self.string(table, key, &wanted, is_hash)?.map(|text| text.to_ascii_lowercase()))
    }

    /// The trimmed string at `key`. `wanted` describes a valid one, and completes "must be".
    fn string(
        &self,
        table: &dyn TableLike,
        key: &str,
        wanted: &str,
        is_valid: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let Some(item) = table.get(key) else { return Ok(None) };
        match item.as_str().map(str::trim) {
            Some(text) if is_valid(text) => Ok(Some(text.into())),
            _ => Err(self.fault(item.span(), &format!("`{key}` must be {wanted}, in quotes"))),
        }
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

/// Whether an entry's spec may name a component outside git, which has no commit. This is a loose
/// first check that can point at the line. The pin is checked exactly once the spec has been parsed.
fn may_be_one_file(entry: &dyn TableLike) -> bool {
    let spec = entry.get("spec").and_then(Item::as_str).unwrap_or_default().trim().to_lowercase();
    spec.starts_with("oci://") || spec.starts_with("http") && spec.contains(".wasm")
}

/// An item that is inside `depth` tables and lists, as JSON. None if it is nested too deeply.
fn item_to_json(item: &Item, depth: usize) -> Option<Json> {
    match item {
        Item::None => Some(Json::Null),
        Item::Value(value) => value_to_json(value, depth),
        Item::Table(table) => table_to_json(table, depth),
        Item::ArrayOfTables(tables) => {
            let inner = deeper(depth)?;
            tables.iter().map(|table| table_to_json(table, inner)).collect()
        }
    }
}

fn table_to_json(table: &dyn TableLike, depth: usize) -> Option<Json> {
    let inner = deeper(depth)?;
    table.iter().map(|(key, item)| Some((key, item_to_json(item, inner)?))).collect()
}

fn value_to_json(value: &Value, depth: usize) -> Option<Json> {
    match value {
        Value::String(text) => Some(text.value().as_str().into()),
        Value::Integer(number) => Some((*number.value()).into()),
        Value::Float(number) => Some((*number.value()).into()),
        Value::Boolean(flag) => Some((*flag.value()).into()),
        Value::Datetime(time) => Some(time.value().to_string().into()),
        Value::Array(items) => {
            let inner = deeper(depth)?;
            items.iter().map(|item| value_to_json(item, inner)).collect()
        }
        Value::InlineTable(table) => table_to_json(table, depth),
    }
}

/// The level below `depth`, if the limit allows one.
fn deeper(depth: usize) -> Option<usize> {
    (depth < MAX_SETTINGS_DEPTH).then_some(depth + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(toml: &str) -> Result<String, String> {
        let text = format!("[[framework]]\nspec = 'a'\n{toml}");
        match (Reader { path: Path::new("proagent.toml"), text: &text }).sections() {
            Ok([frameworks, _]) => Ok(frameworks[0].settings.clone()),
            Err(error) => Err(error.to_string()),
        }
    }

    #[test]
    fn every_kind_of_table_becomes_json() {
        let toml = "[framework.settings]\na.b = [1, {c = true}]\n[[framework.settings.d]]\ne = 'f'";
        assert_eq!(settings(toml).unwrap(), r#"{"a":{"b":[1,{"c":true}]},"d":[{"e":"f"}]}"#);
    }

    #[test]
    fn settings_have_a_limited_depth() {
        // The parser limits dotted keys and inline tables, but not the two together.
        let nested = |tables: usize| {
            let opening = format!("{{{} = ", ["a"; 50].join("."));
            settings(&format!("settings = {}1{}", opening.repeat(tables), "}".repeat(tables)))
        };
        assert!(nested(2).is_ok());
        assert!(nested(40).unwrap_err().ends_with("at most 100 levels"));
    }

    #[test]
    fn a_vast_file_is_refused() {
        assert!(settings(&"#\n".repeat(MAX_BYTES)).unwrap_err().ends_with("1048576 bytes"));
    }
}
