//! A query that has been read.

use std::num::NonZeroU16;

use super::label::Label;
use crate::Sight;

/// The grammar's number for a field.
pub type Field = NonZeroU16;

#[derive(Default)]
pub struct Query<'q> {
    pub rules: Vec<Rule<'q>>,
    /// A query that sets none states nothing about names.
    pub sight: Option<Sight>,
    pub has_implicit_receiver: bool,
}

/// A pattern at the top of a query, with its predicates.
pub struct Rule<'q> {
    pub pattern: Pattern<'q>,
    pub predicates: Vec<Predicate<'q>>,
    /// The characters that `#trim!` cuts off the ends of a capture.
    pub trims: Vec<(Label, Vec<char>)>,
}

/// What one node must be like.
pub struct Pattern<'q> {
    pub field: Option<Field>,
    pub shape: Shape<'q>,
    pub captures: Vec<(&'q str, Label)>,
    /// After a `.`: no named node may come between it and the pattern before.
    pub is_anchored: bool,
    /// With `?` or `*`.
    pub is_optional: bool,
    /// With `+` or `*`.
    pub is_repeated: bool,
}

pub enum Shape<'q> {
    /// `_`
    Anything,
    /// `"text"`
    Token(String),
    /// `[a b]`
    OneOf(Vec<Pattern<'q>>),
    /// `(kind a b)`, where the kind `_` is any.
    Node { kind: &'q str, children: Children<'q> },
}

#[derive(Default)]
pub struct Children<'q> {
    pub patterns: Vec<Pattern<'q>>,
    /// After a closing `.`: no named node may follow the last pattern.
    pub are_last: bool,
    /// `!field`
    pub without: Vec<Field>,
}

/// A condition on the text of a capture.
pub struct Predicate<'q> {
    pub capture: &'q str,
    pub test: Test,
    pub words: Vec<String>,
    pub is_negated: bool,
}

pub enum Test {
    Equals,
    StartsWith,
    Contains,
    Capitalized,
}

impl Pattern<'_> {
    /// Whether a node of this kind can match.
    pub fn allows(&self, wanted: &str) -> bool {
        match &self.shape {
            Shape::Anything => true,
            Shape::Token(token) => token == wanted,
            Shape::OneOf(choices) => choices.iter().any(|choice| choice.allows(wanted)),
            Shape::Node { kind, .. } => *kind == "_" || *kind == wanted,
        }
    }

    /// Whether it or a pattern in it has a capture of this name.
    pub fn has_capture(&self, name: &str) -> bool {
        let inner = match &self.shape {
            Shape::OneOf(choices) => &choices[..],
            Shape::Node { children, .. } => &children.patterns,
            Shape::Anything | Shape::Token(_) => &[],
        };
        self.captures.iter().any(|it| it.0 == name) || inner.iter().any(|it| it.has_capture(name))
    }
}

impl Predicate<'_> {
    pub fn holds_for(&self, text: &str) -> bool {
        let mut words = self.words.iter().map(String::as_str);
        let passes = match self.test {
            Test::Equals => words.any(|word| text == word),
            Test::StartsWith => words.any(|word| text.starts_with(word)),
            Test::Contains => words.any(|word| text.contains(word)),
            Test::Capitalized => text.trim_start_matches('_').starts_with(char::is_uppercase),
        };
        passes != self.is_negated
    }
}
