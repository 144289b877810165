//! A call's arguments. Models and clients are loose with types and names, so whatever has one clear
//! meaning is accepted.

use jsonc_parser::{JsonValue, ParseOptions, parse_to_value};
use proagent_base::error::{Error, Result};
use proagent_base::text::{first_few, one_line};
use rmcp::model::JsonObject;
use serde_json::Value;

/// Each argument is taken out as it is understood.
pub struct Arguments(pub JsonObject);

impl Arguments {
    /// The value of the first of `names` that has one. Some models fill in every argument, with nothing.
    fn take(&mut self, names: &[&str]) -> Option<Value> {
        let is_given = |value: &Value| !value.is_null() && value != "";
        names.iter().find_map(|name| self.0.remove(*name).filter(is_given))
    }

    /// The first of `names` is the one in the schema, and the others are what models guess.
    pub fn text(&mut self, names: &[&str]) -> Result<Option<String>> {
        match self.take(names) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(other) => Err(bad(names[0], &other, "a string")),
        }
    }

    pub fn required_text(&mut self, names: &[&str], hint: &str) -> Result<String> {
        let problem = if self.0.contains_key(names[0]) { "empty" } else { "missing" };
        let text = self.text(names)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| {
            Error::invalid_input(format!("`{}` is {problem}", names[0])).with_hint(hint)
        })
    }

    /// A string, or a list of them with one on each line.
    pub fn required_lines(&mut self, names: &[&str], hint: &str) -> Result<String> {
        for name in names {
            if self.0.get(*name).is_some_and(|it| it.is_array() || it.is_string()) {
                let lines = self.list(&[name])?.join("\n");
                self.0.insert((*name).into(), lines.into());
            }
        }
        self.required_text(names, hint)
    }

    pub fn number(&mut self, names: &[&str]) -> Result<Option<u32>> {
        let Some(value) = self.take(names) else { return Ok(None) };
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        let is_count = |it: &f64| it.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(it);
        let number = number.filter(is_count).map(|number| Some(number as u32));
        number.ok_or_else(|| bad(names[0], &value, "a whole number that is not negative"))
    }

    /// A list of strings, which may come in a string, as JSON or as Python prints it, or as its only item.
    pub fn list(&mut self, names: &[&str]) -> Result<Vec<String>> {
        match self.take(names) {
            None => Ok(Vec::new()),
            Some(Value::String(text)) => Ok(list_in(&text).unwrap_or_else(|| vec![text])),
            Some(value) => serde_json::from_value(value.clone())
                .map_err(|_| bad(names[0], &value, "a list of strings")),
        }
    }

    /// What to say of the arguments that nothing has taken. They are no error, but a model must not
    /// believe that they had an effect.
    pub fn unused(mut self) -> Option<String> {
        // Gemini CLI adds this one to every tool, and acts on it itself.
        self.0.remove("wait_for_previous");
        let names = first_few(self.0.keys().map(|name| format!("`{}`", one_line(name, 64))));
        (!names.is_empty())
            .then(|| format!("these are no arguments of this tool, and had no effect: {names}"))
    }
}

/// The parser's defaults take strings in either kind of quotes.
fn list_in(text: &str) -> Option<Vec<String>> {
    let JsonValue::Array(items) = parse_to_value(text, &ParseOptions::default()).ok()?? else {
        return None;
    };
    let to_text = |item| match item {
        JsonValue::String(text) => Some(text.into_owned()),
        _ => None,
    };
    items.into_iter().map(to_text).collect()
}

fn bad(name: &str, value: &Value, wanted: &str) -> Error {
    Error::invalid_input(format!(
        "bad `{name}`: {} is not {wanted}",
        one_line(&value.to_string(), 100)
    ))
}
