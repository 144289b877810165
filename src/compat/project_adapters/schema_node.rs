//! What a schema says about one field: its name, the value it wants, and the codes of its faults.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use serde::Deserialize;
use serde_json::Value;

use super::catalogue::CATALOGUE;
use super::problems::quoted;

/// The keywords that a message needs.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
pub struct Node<'a> {
    #[serde(rename = "$ref")]
    reference: Option<&'a str>,
    #[serde(rename = "$defs")]
    definitions: BTreeMap<&'a str, Node<'a>>,
    /// A phrase for the allowed values, which completes "must be".
    description: Option<&'a str>,
    r#const: Option<Value>,
    r#enum: Vec<&'a str>,
    format: Option<&'a str>,
    required: Vec<&'a str>,
    properties: BTreeMap<&'a str, Node<'a>>,
    items: Option<Box<Node<'a>>>,
    min_items: usize,
    /// The codes for any fault in this field or inside it.
    #[serde(rename = "x-codes")]
    codes: Vec<&'a str>,
    /// The codes for when the field is missing, or as good as missing.
    #[serde(rename = "x-codes-if-absent")]
    codes_if_absent: Vec<&'a str>,
}

/// A field of a document, reached from the top of its schema.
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
    pub fn child(mut self, step: &str) -> Self {
        let shape = self.resolve(self.node);
        if let (Some(item), Ok(index)) = (&shape.items, step.parse::<usize>()) {
            _ = write!(self.field, "[{index}]");
            self.node = item;
        } else if let Some((key, member)) = shape.properties.get_key_value(step) {
            self.field.extend([if self.field.is_empty() { "" } else { "." }, key]);
            self.node = member;
        }
        self.codes.extend(&self.node.codes);
        self
    }

    pub fn codes(&self, is_absent: bool) -> impl Iterator<Item = &'static str> {
        let if_absent = self.node.codes_if_absent.iter().filter(move |_| is_absent);
        self.codes.iter().chain(if_absent).copied()
    }

    pub fn keys(&self) -> &'a [&'static str] {
        &self.resolve(self.node).required
    }

    /// Whether a value that the schema refuses holds nothing of what belongs here.
    pub fn counts_as_absent(&self, value: &Value) -> bool {
        let shape = self.resolve(self.node);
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
            Node { format: Some("skill"), .. } => {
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
