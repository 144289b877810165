//! Builds a file's [`Statements`] while its tree is walked.
//!
//! The walk shows each node to [`Rules::visit`] after its children, and each node's expression is
//! built once. So the receiver in a long chain of calls is ready when its member needs it.

mod bindings;
mod expressions;
mod narrowing;
mod statements;
mod table;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

pub use statements::{Binding, Detail, Expression, Id, Mark, Opened, Reach, Sight, Statements};
use table::Table;
use tree_sitter::Node;

use crate::{Definition, Place, Span};

/// Nothing is evident.
pub const UNKNOWN: Id = 0;
/// A value of a type that the language has built in.
pub const LITERAL: Id = 1;
/// No value. The host takes it as unknown, but [`Names::either`] leaves it out.
pub const NULL: Id = 2;

/// The whole file, as a scope. What is bound up to its end is a member of the module.
pub const FILE: Span = Span { start: 0, end: usize::MAX };

/// How deep rules may call each other. Real code stays far below it.
const MAX_DEPTH: usize = 40;

/// How a language's names are read. Where a function returns `None`, nothing is evident.
pub struct Rules {
    /// States what a node binds or says of a definition, and asks for the value of each member
    /// access, so that all of those are listed.
    pub visit: fn(Place, &Names) -> Option<()>,
    /// What an expression gives, or what the name of a type or a module means.
    pub value: fn(Node, &Names) -> Option<Id>,
    /// A value of the type that a node spells.
    pub typed: fn(Node, &Names) -> Option<Id>,
    /// See [`Statements::sight`].
    pub sight: Sight,
    /// See [`Statements::has_implicit_receiver`].
    pub has_implicit_receiver: bool,
    /// See [`Statements::has_implicit_interfaces`].
    pub has_implicit_interfaces: bool,
}

/// What has been stated of a file so far. It is shared, so that calls of its methods can nest.
pub struct Names<'a> {
    /// The text of the whole file.
    pub file: &'a str,
    rules: &'a Rules,
    depth: Cell<usize>,
    /// What the rules gave, by the id of each node.
    values: RefCell<Table>,
    typed: RefCell<Table>,
    state: RefCell<State<'a>>,
}

#[derive(Default)]
struct State<'a> {
    statements: Statements,
    /// By where each member's name starts.
    members: Table,
    /// By the id of each function's node.
    returns: BTreeMap<usize, Vec<Id>>,
    details: BTreeMap<Span, Detail>,
    /// The variables of each name that may still be in scope, the newest last.
    variables: BTreeMap<&'a str, Vec<bindings::Variable>>,
    /// Those whose places the walk has not passed.
    narrowings: Vec<narrowing::Narrowing<'a>>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(file: &'a str, rules: &'a Rules) -> Self {
        let statements = Statements {
            expressions: vec![Expression::Unknown, Expression::Literal, Expression::Unknown],
            sight: rules.sight,
            has_implicit_receiver: rules.has_implicit_receiver,
            has_implicit_interfaces: rules.has_implicit_interfaces,
            ..Statements::default()
        };
        let state = RefCell::new(State { statements, ..State::default() });
        let (values, typed) = Default::default();
        Self { file, rules, depth: Cell::new(0), values, typed, state }
    }

    pub(crate) fn visit(&self, place: Place) {
        (self.rules.visit)(place, self);
    }

    /// The text of a node or a span in this file.
    pub fn text(&self, span: impl Into<Span>) -> &'a str {
        span.into().of(self.file)
    }

    /// Runs one step of a rule that calls itself, unless that has gone too deep for the stack.
    pub fn nested<T>(&self, step: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return None;
        }
        self.depth.set(depth + 1);
        let outcome = step();
        self.depth.set(depth);
        outcome
    }

    /// Turns each binding of a definition's name into a detail, and drops details of anything else.
    pub(crate) fn finish(self, definitions: &[Definition]) -> Statements {
        let defined: BTreeSet<Span> = definitions.iter().map(|it| it.name).collect();
        let mut bindings = std::mem::take(&mut self.state.borrow_mut().statements.bindings);
        bindings.retain(|it| {
            let is_definition = defined.contains(&it.name);
            if is_definition && !matches!(it.value, UNKNOWN | NULL) {
                self.define(it.name, it.value);
            }
            !is_definition && !it.name.is_empty()
        });
        let State { mut statements, details, .. } = self.state.into_inner();
        statements.details =
            details.into_values().filter(|it| defined.contains(&it.name)).collect();
        for binding in &mut bindings {
            if let Reach::Within(within) = &mut binding.reach {
                *within = fitted(*within, self.file);
            }
        }
        statements.opened.iter_mut().for_each(|it| it.within = fitted(it.within, self.file));
        Statements { bindings, ..statements }
    }
}

/// Only [`FILE`] reaches the end of the text. A function that ends there keeps its locals to itself.
fn fitted(scope: Span, text: &str) -> Span {
    let last = text.floor_char_boundary(text.len().saturating_sub(1));
    let end = if scope.end == FILE.end { text.len() } else { scope.end.min(last) };
    Span::new(scope.start.min(end), end)
}
