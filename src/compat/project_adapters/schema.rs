//! Checks a document against its schema, and words each fault from the schema alone.

use std::fmt::Display;
use std::sync::OnceLock;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::{Map, Value};

use super::catalogue::CATALOGUE;
use super::problems::{Problems, quoted};
use super::schema_node::{Node, Place};
use super::version::{self, Version};

pub static MANIFEST: Schema = Schema {
    code: "schema-validation",
    errors: |document| ManifestValidator::iter_errors(document).collect(),
    source: include_str!("../../../assets/project-adapters/adapter.schema.json"),
    parsed: OnceLock::new(),
};

pub static DECLARATION: Schema = Schema {
    code: "declaration-schema",
    errors: |document| DeclarationValidator::iter_errors(document).collect(),
    source: include_str!("../../../assets/project-adapters/declaration.schema.json"),
    parsed: OnceLock::new(),
};

// Formats stand in for patterns, which would be compiled again by every process.
#[jsonschema::validator(
    path = "assets/project-adapters/adapter.schema.json",
    methods = { is_valid = false, validate = false, evaluate = false },
    validate_formats = true,
    ignore_unknown_formats = false,
    formats = {
        "slug" => crate::compat::project_adapters::schema::is_slug,
        "skill" => crate::compat::project_adapters::schema::is_skill,
        "skill-version" => crate::compat::project_adapters::schema::is_skill_version,
        "relative-path" => crate::compat::project_adapters::paths::is_relative,
        "readable-path" => crate::compat::project_adapters::paths::is_readable,
    }
)]
struct ManifestValidator;

#[jsonschema::validator(
    path = "assets/project-adapters/declaration.schema.json",
    methods = { is_valid = false, validate = false, evaluate = false },
    validate_formats = true,
    ignore_unknown_formats = false,
    formats = {
        "slug" => crate::compat::project_adapters::schema::is_slug,
        "skill" => crate::compat::project_adapters::schema::is_skill,
        "version" => crate::compat::project_adapters::schema::is_version,
        "readable-path" => crate::compat::project_adapters::paths::is_readable,
    }
)]
struct DeclarationValidator;

pub struct Schema {
    /// The code of every fault, beside those that the schema adds for its field.
    code: &'static str,
    errors: fn(&Value) -> Vec<ValidationError<'_>>,
    source: &'static str,
    /// `source` as a tree, which is needed only to describe a fault.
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
            for error in (self.errors)(document) {
                self.describe(&error, problems);
            }
        }
    }

    fn top(&self) -> Place<'_> {
        let parse = || serde_json::from_str(self.source).expect("the embedded schema is valid");
        Place::top(self.parsed.get_or_init(parse))
    }

    /// Adds the problems for one error. The validator's own message quotes the document, so it is
    /// never used.
    fn describe(&self, error: &ValidationError, problems: &mut Problems) {
        let place =
            error.instance_path().as_str().split('/').skip(1).fold(self.top(), Place::child);
        let mut add = |place: &Place, is_absent: bool, complaint: &dyn Display| {
            for code in place.codes(is_absent).chain([self.code]) {
                problems.add(&place.field, code, complaint);
            }
        };
        match error.kind() {
            ValidationErrorKind::Required { property } => {
                let place = place.child(property.as_str().unwrap_or_default());
                add(&place, true, &format_args!("is missing: add it as {}", place.wanted()));
            }
            ValidationErrorKind::AdditionalProperties { .. } => {
                let mut keys = error.instance().as_object().into_iter().flat_map(Map::keys);
                let first = keys.position(|key| !place.keys().contains(&key.as_str()));
                let complaint = format_args!(
                    "has an unknown key in position {}: keep only {}",
                    first.unwrap_or_default() + 1,
                    quoted(place.keys()),
                );
                add(&place, false, &complaint);
            }
            ValidationErrorKind::UniqueItems => {
                add(&place, false, &"has the same entry twice: remove one");
            }
            _ => {
                let is_absent = place.counts_as_absent(error.instance());
                add(&place, is_absent, &format_args!("must be {}", place.wanted()));
            }
        }
    }
}

fn is_slug(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    text.split('-').all(|word| !word.is_empty() && word.bytes().all(is_plain))
}

fn is_skill(text: &str) -> bool {
    CATALOGUE.skill(text).is_some()
}

fn is_skill_version(text: &str) -> bool {
    let patch = text.strip_prefix("0.1.").or_else(|| text.strip_prefix("0.2."));
    patch.is_some_and(|patch| patch == "x" || version::is_number(patch))
}

fn is_version(text: &str) -> bool {
    Version::parse(text).is_some()
}
