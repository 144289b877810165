//! What a schema says about one field: its name, the value it wants, and the codes of its faults.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::catalogue::CATALOGUE;
use super::problems::quoted;

/// The keywords that the schemas use. Any other is refused, since it would not be checked.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", bound = "'de: 'a")]
pub struct Node<'a> {
    #[serde(rename = "$schema")]
    _dialect: IgnoredAny,
    #[serde(rename = "$comment")]
    _comment: IgnoredAny,
    #[serde(rename = "title")]
    _title: IgnoredAny,
    /// A node that refers to another has nothing else but codes.
    #[serde(rename = "$ref")]
    reference: Option<&'a str>,
    #[serde(rename = "$defs")]
    definitions: BTreeMap<&'a str, Node<'a>>,
    /// A phrase for the allowed values, which completes "must be".
    description: Option<&'a str>,
    pub r#type: Option<Type>,
    pub r#const: Option<Value>,
    pub r#enum: Vec<&'a str>,
    pub format: Option<Format>,
    pub min_length: usize,
    pub required: Vec<&'a str>,
    pub properties: BTreeMap<&'a str, Node<'a>>,
    pub additional_properties: Option<bool>,
    items: Option<Box<Node<'a>>>,
    pub min_items: usize,
    pub unique_items: bool,
    /// The codes for any fault in this field or inside it.
    #[serde(rename = "x-codes")]
    codes: Vec<&'a str>,
    /// The codes for when the field is missing, or as good as missing.
    #[serde(rename = "x-codes-if-absent")]
    codes_if_absent: Vec<&'a str>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    Object,
    Array,
    String,
    Integer,
}

/// The kinds of string, which stand in for patterns.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Slug,
    Skill,
    SkillVersion,
    Version,
    RelativePath,
    ReadablePath,
}

/// A field of a document, reached from the top of its schema.
#[derive(Clone)]
pub struct Place<'a> {
    /// The field's name in a message, made only of the schema's keys and of numbers.
    pub field: String,
    top: &'a Node<'static>,
    node: &'a Node<'static>,
    codes: Vec<&'static str>,
}

impl<'a> Place<'a> {
    pub fn top(top: &'a Node<'static>) -> Self {
        Self { field: String::new(), top, node: top, codes: Vec::new() }
    }

    /// Goes to a key or an index. One that the schema does not know leads nowhere.
    pub fn child(&self, step: &str) -> Self {
        let shape = self.shape();
        let mut child = self.clone();
        if let (Some(item), Ok(index)) = (&shape.items, step.parse::<usize>()) {
            _ = write!(child.field, "[{index}]");
            child.node = item;
        } else if let Some((key, member)) = shape.properties.get_key_value(step) {
            child.field.extend([if self.field.is_empty() { "" } else { "." }, key]);
            child.node = member;
        }
        child.codes.extend(&child.node.codes);
        child
    }

    pub fn codes(&self, is_absent: bool) -> impl Iterator<Item = &'static str> {
        let if_absent = self.node.codes_if_absent.iter().filter(move |_| is_absent);
        self.codes.iter().chain(if_absent).copied()
    }

    /// The node that says what belongs here.
    pub fn shape(&self) -> &'a Node<'static> {
        self.resolve(self.node)
    }

    /// Whether a value that the schema refuses holds nothing of what belongs here.
    pub fn counts_as_absent(&self, value: &Value) -> bool {
        let shape = self.shape();
        if shape.items.is_some() {
            value.is_null() || value.as_array().is_some_and(Vec::is_empty)
        } else if shape.properties.is_empty() {
            value.as_str().is_none_or(str::is_empty)
        } else {
            !value.is_object()
        }
    }

    /// A phrase for the values that are allowed here.
    pub fn wanted(&self) -> impl Display {
        fmt::from_fn(|out| self.write_wanted(self.node, out))
    }

    fn write_wanted(&self, node: &'a Node<'static>, out: &mut fmt::Formatter) -> fmt::Result {
        match self.resolve(node) {
            Node { description: Some(description), .. } => out.write_str(description),
            Node { r#const: Some(value), .. } => write!(out, "`{value}`"),
            Node { format: Some(Format::Skill), .. } => {
                write!(out, "one of {}", quoted(CATALOGUE.skills.iter().map(|skill| skill.id)))
            }
            Node { items: Some(item), min_items, .. } => {
                match min_items {
                    0 => write!(out, "a list, each entry ")?,
                    least => write!(out, "a list of {least} or more entries, each ")?,
                }
                self.write_wanted(item, out)
            }
            Node { r#enum: names, .. } if !names.is_empty() => {
                write!(out, "one of {}", quoted(names))
            }
            Node { required, .. } => write!(out, "an object with {}", quoted(required)),
        }
    }

    fn resolve(&self, node: &'a Node<'static>) -> &'a Node<'static> {
        let name = node.reference.and_then(|reference| reference.strip_prefix("#/$defs/"));
        name.and_then(|name| self.top.definitions.get(name)).unwrap_or(node)
    }
}
