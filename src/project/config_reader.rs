//! Checks the text of `proagent.toml`, and points at the first thing wrong in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use proagent_base::error::{Error, Result};
use proagent_base::storage::is_hex;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
use toml_edit::{Document, Item, TableLike, Value};

use super::entry::{Configured, Pin, Section};
use super::{Recipe, ServerFlags, stored};

/// The most frameworks in a file. All run at once, each on a thread and with memory of its own.
pub(super) const MAX_FRAMEWORKS: usize = 32;

/// The largest file. Every query reads it, and parsing takes a hundred times its size in memory.
const MAX_BYTES: usize = 1 << 20;

/// The most levels of tables and lists in a framework's settings. The parser allows thousands.
const MAX_SETTINGS_DEPTH: usize = 100;

/// What the file lists, each in order.
pub struct Entries {
    pub frameworks: Vec<Configured>,
    pub languages: Vec<Configured>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    #[serde(default)]
    framework: Vec<Entry>,
    #[serde(default)]
    language: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(default, deserialize_with = "name")]
    name: Option<String>,
    #[serde(deserialize_with = "spec")]
    spec: String,
    #[serde(default, deserialize_with = "commit")]
    commit: Option<String>,
    #[serde(default, deserialize_with = "sha256")]
    sha256: Option<String>,
    #[serde(rename = "settings")]
    _settings: Option<IgnoredAny>,
    #[serde(default)]
    server: bool,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    tools: Vec<String>,
    #[serde(default)]
    search: Recipe,
}

/// What is taken from an entry's table before serde reads it. serde would follow settings to any
/// depth, and has no plain form for a date.
struct Table {
    span: Span,
    /// A JSON object.
    settings: String,
}

/// The bytes of the text that an item stands on, if the parser knows them.
type Span = Option<Range<usize>>;

struct Fault {
    span: Span,
    problem: String,
}

pub fn read(path: &Path, text: &str) -> Result<Entries> {
    let damaged = |Fault { span, problem }| -> Error {
        stored::damaged(path, stored::place(text, span.map_or(0, |span| span.start)), &problem)
    };
    let document = parse(text).map_err(damaged)?;
    // A later version may have any keys, so this comes first.
    if let Some(item) = document.get("version") {
        match item.as_integer() {
            Some(1) => {}
            Some(version) => return Err(stored::unknown_version(path, version)),
            None => return Err(damaged(fault(item.span(), "`version` must be the number 1"))),
        }
    }
    entries(document).map_err(damaged)
}

fn parse(text: &str) -> Result<Document<&str>, Fault> {
    if text.len() > MAX_BYTES {
        return Err(fault(None, format!("the file may have at most {MAX_BYTES} bytes")));
    }
    Document::parse(text).map_err(|error| fault(error.span(), error.message()))
}

fn entries(document: Document<&str>) -> Result<Entries, Fault> {
    let frameworks = tables(&document, Section::Framework)?;
    let languages = tables(&document, Section::Language)?;
    let file = File::deserialize(toml_edit::de::Deserializer::from(document))
        .map_err(|error| fault(error.span(), error.message()))?;
    Ok(Entries {
        frameworks: configured(file.framework, frameworks)?,
        languages: configured(file.language, languages)?,
    })
}

/// A section's tables, written with headers or as an inline list.
fn tables(document: &Document<&str>, section: Section) -> Result<Vec<Table>, Fault> {
    let key = section.key();
    let Some(list) = document.get(key) else { return Ok(Vec::new()) };
    let no_table =
        |item: &Item| fault(item.span(), format!("each {key} must be a `[[{key}]]` table"));
    if !list.is_array() && !list.is_array_of_tables() {
        return Err(no_table(list));
    }
    if let Some(extra) = list.get(MAX_FRAMEWORKS) {
        return Err(fault(extra.span(), format!("there may be at most {MAX_FRAMEWORKS} {key}s")));
    }
    let table = |item: &Item| {
        let table = item.as_table_like().ok_or_else(|| no_table(item))?;
        if table.get("search").is_some_and(|search| item_to_json(search, 0).is_none()) {
            return Err(fault(item.span(), "`search` is nested too deeply"));
        }
        let settings = match table.get("settings") {
            Some(settings) => settings_json(settings, section)?,
            None => "{}".into(),
        };
        Ok(Table { span: item.span(), settings })
    };
    (0..MAX_FRAMEWORKS).map_while(|index| list.get(index)).map(table).collect()
}

fn settings_json(settings: &Item, section: Section) -> Result<String, Fault> {
    let problem = if section == Section::Language {
        "a language has no `settings`".into()
    } else if !settings.is_table_like() {
        "`settings` must be a table".into()
    } else if let Some(json) = item_to_json(settings, 0) {
        return Ok(json.to_string());
    } else {
        format!("`settings` may have at most {MAX_SETTINGS_DEPTH} levels")
    };
    Err(fault(settings.span(), problem))
}

fn configured(entries: Vec<Entry>, tables: Vec<Table>) -> Result<Vec<Configured>, Fault> {
    let mut all: Vec<Configured> = Vec::new();
    for (entry, Table { span, settings }) in entries.into_iter().zip(tables) {
        let Entry { name, spec, commit, sha256, server, args, env, tools, search, .. } = entry;
        if let Some(name) = &name
            && all.iter().any(|earlier| earlier.name.as_ref() == Some(name))
        {
            return Err(fault(span, format!("a second entry is named `{name}`")));
        }
        let pin = match sha256 {
            Some(sha256) if commit.is_some() || may_be_outside_git(&spec) => {
                Some(Pin::new(commit, sha256))
            }
            None if commit.is_none() => None,
            _ => return Err(fault(span, "a pin needs both `commit` and `sha256`")),
        };
        let flags = ServerFlags { args, env, tools, search };
        all.push(Configured { name, spec, pin, settings, is_server: server, flags });
    }
    Ok(all)
}

/// Whether a spec may name a plugin outside git, which has no commit. This is a loose first
/// check that can point at the line. The pin is checked exactly once the spec has been parsed.
fn may_be_outside_git(spec: &str) -> bool {
    let spec = spec.to_lowercase();
    spec.starts_with("oci://")
        || spec.starts_with("npm:")
        || spec.starts_with("http") && spec.contains(".wasm")
}

fn name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_name = |text: &str| is_line(text) && text.len() <= 100;
    trimmed(value, "`name` must be 1 to 100 characters", is_name).map(Some)
}

fn spec<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    trimmed(value, "`spec` must be one line of text", is_line)
}

fn commit<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let is_commit = |text: &str| is_hex(text, 40) || is_hex(text, 64);
    let digits = trimmed(value, "`commit` must be 40 hexadecimal digits", is_commit)?;
    Ok(Some(digits.to_ascii_lowercase()))
}

fn sha256<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let digits = trimmed(value, "`sha256` must be 64 hexadecimal digits", |it| is_hex(it, 64))?;
    Ok(Some(digits.to_ascii_lowercase()))
}

/// A string that `is_valid`. Any other value fails with `rule`.
fn trimmed<'de, D: Deserializer<'de>>(
    value: D,
    rule: &str,
    is_valid: impl Fn(&str) -> bool,
) -> Result<String, D::Error> {
    match String::deserialize(value) {
        Ok(text) if is_valid(text.trim()) => Ok(text.trim().into()),
        _ => Err(D::Error::custom(format_args!("{rule}, in quotes"))),
    }
}

fn is_line(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_control)
}

fn fault(span: Span, problem: impl Into<String>) -> Fault {
    Fault { span, problem: problem.into() }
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
        match read(Path::new("proagent.toml"), &text) {
            Ok(entries) => Ok(entries.frameworks[0].settings.clone()),
            Err(error) => Err(error.to_string()),
        }
    }

    #[test]
    fn every_kind_of_table_becomes_json() {
        let toml = "[framework.settings]\na.b = [1, {c = true}]\n[[framework.settings.d]]\ne = 'f'";
        assert_eq!(settings(toml).unwrap(), r#"{"a":{"b":[1,{"c":true}]},"d":[{"e":"f"}]}"#);
    }

    #[test]
    fn a_date_becomes_text() {
        assert_eq!(settings("settings.since = 1979-05-27").unwrap(), r#"{"since":"1979-05-27"}"#);
    }

    #[test]
    fn each_fault_has_its_line_and_column() {
        let too_many = "[[framework]]\nspec = 'b'\n".repeat(MAX_FRAMEWORKS);
        let half_a_pin = format!("sha256 = '{}'", "a".repeat(64));
        for (toml, says) in [
            ("name = ' '", "line 3, column 8: `name` must be 1 to 100 characters, in quotes"),
            ("sha256 = 7", "line 3, column 10: `sha256` must be 64 hexadecimal digits"),
            ("settings = 1", "line 3, column 12: `settings` must be a table"),
            ("[frameworks]", "line 3, column 2: unknown field `frameworks`"),
            (half_a_pin.as_str(), "line 1, column 1: a pin needs both"),
            ("name = 'a'\n[[framework]]\nname = 'a'\nspec = 'b'", "line 4, column 1: a second"),
            ("[[language]]\nspec = 'b'\nsettings = {}", "line 5, column 12: a language has no"),
            (too_many.as_str(), "line 65, column 1: there may be at most 32 frameworks"),
        ] {
            let message = settings(toml).unwrap_err();
            assert!(message.contains(says), "{message}");
        }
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
