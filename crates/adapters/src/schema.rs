//! Checks a document against its schema, and words each fault from the schema alone.
//!
//! The two schemas are our own, and use the dozen keywords of JSON Schema that [`Node`] has. A general
//! validator would add a tenth to the time of a clean build.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::OnceLock;

use serde_json::{Map, Value};

use super::catalogue::CATALOGUE;
use super::problems::{Problems, quoted};
use super::schema_node::{Format, Node, Place, Type};
use super::{paths, version};

pub static MANIFEST: Schema = Schema {
    code: "schema-validation",
    source: include_str!("../assets/adapter.schema.json"),
    parsed: OnceLock::new(),
};

pub static DECLARATION: Schema = Schema {
    code: "declaration-schema",
    source: include_str!("../assets/declaration.schema.json"),
    parsed: OnceLock::new(),
};

pub struct Schema {
    /// The code of every fault, beside those that the schema adds for its field.
    code: &'static str,
    source: &'static str,
    parsed: OnceLock<Node<'static>>,
}

impl Schema {
    pub fn check(&self, document: &Value, problems: &mut Problems) {
        let is_blank = matches!(document, Value::Null | Value::Bool(false))
            || document.as_f64() == Some(0.0)
            || document == "";
        if document.is_array() || is_blank {
            problems.add("", self.code, format_args!("must be {}", self.top().wanted()));
        }
        // The format gives a list the codes of an empty object, and a blank document no more.
        if document.is_array() {
            self.check(&Map::new().into(), problems);
        } else if !is_blank {
            self.check_field(&self.top(), document, problems);
        }
    }

    fn top(&self) -> Place<'_> {
        let parse = || serde_json::from_str(self.source).expect("the embedded schema is valid");
        Place::top(self.parsed.get_or_init(parse))
    }

    fn check_field(&self, place: &Place, value: &Value, problems: &mut Problems) {
        let shape = place.shape();
        if !is_allowed(shape, value) {
            let complaint = format_args!("must be {}", place.wanted());
            self.add(place, place.counts_as_absent(value), complaint, problems);
        }
        match value {
            Value::Array(entries) if shape.r#type == Some(Type::Array) => {
                self.check_list(place, entries, problems);
            }
            Value::Object(members) if shape.r#type == Some(Type::Object) => {
                self.check_object(place, members, problems);
            }
            _ => {}
        }
    }

    fn check_list(&self, place: &Place, entries: &[Value], problems: &mut Problems) {
        let mut seen = HashSet::new();
        if place.shape().unique_items && !entries.iter().all(|entry| seen.insert(entry)) {
            self.add(place, false, "has the same entry twice: remove one", problems);
        }
        for (index, entry) in entries.iter().enumerate() {
            self.check_field(&place.child(&index.to_string()), entry, problems);
        }
    }

    fn check_object(&self, place: &Place, members: &Map<String, Value>, problems: &mut Problems) {
        let shape = place.shape();
        for key in shape.required.iter().filter(|key| !members.contains_key(**key)) {
            let missing = place.child(key);
            let complaint = format_args!("is missing: add it as {}", missing.wanted());
            self.add(&missing, true, complaint, problems);
        }
        let is_known = |key: &String| shape.properties.contains_key(key.as_str());
        for (key, member) in members.iter().filter(|(key, _)| is_known(key)) {
            self.check_field(&place.child(key), member, problems);
        }
        // The key itself is the document's text, which no message quotes.
        if shape.additional_properties == Some(false)
            && let Some(first) = members.keys().position(|key| !is_known(key))
        {
            let position = first + 1;
            let known = quoted(&shape.required);
            let complaint =
                format_args!("has an unknown key in position {position}: keep only {known}");
            self.add(place, false, complaint, problems);
        }
    }

    fn add(
        &self,
        place: &Place,
        is_absent: bool,
        complaint: impl Display,
        problems: &mut Problems,
    ) {
        for code in place.codes(is_absent).chain([self.code]) {
            problems.add(&place.field, code, &complaint);
        }
    }
}

/// Whether the value itself fits, whatever may be wrong inside it.
fn is_allowed(shape: &Node, value: &Value) -> bool {
    let has_type = match shape.r#type {
        None => true,
        Some(Type::Object) => value.is_object(),
        Some(Type::Array) => {
            value.as_array().is_some_and(|entries| entries.len() >= shape.min_items)
        }
        Some(Type::Integer) => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some(Type::String) => value.as_str().is_some_and(|text| {
            text.chars().count() >= shape.min_length
                && shape.format.is_none_or(|format| has_format(text, format))
        }),
    };
    has_type
        && shape.r#const.as_ref().is_none_or(|only| only == value)
        && (shape.r#enum.is_empty() || shape.r#enum.iter().any(|name| value == name))
}

fn has_format(text: &str, format: Format) -> bool {
    match format {
        Format::Slug => is_slug(text),
        Format::Skill => CATALOGUE.skill(text).is_some(),
        Format::SkillVersion => is_skill_version(text),
        Format::Version => version::parse(text).is_some(),
        Format::RelativePath => paths::is_relative(text),
        Format::ReadablePath => paths::is_readable(text),
    }
}

fn is_slug(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    text.split('-').all(|word| !word.is_empty() && word.bytes().all(is_plain))
}

fn is_skill_version(text: &str) -> bool {
    let patch = text.strip_prefix("0.1.").or_else(|| text.strip_prefix("0.2."));
    patch.is_some_and(|patch| patch == "x" || version::is_number(patch))
}
