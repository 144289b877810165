//! Builds the expression that a match or a node stands for.

use std::cell::Cell;

use super::label::{Form, Label};
use super::matcher::Match;
use super::tree::{Index, Tree};
use crate::{Expression, Id, LITERAL, Names, Span, UNKNOWN};

/// The most arguments or parameters that the host keeps of one list.
const MAX_ARGUMENTS: usize = 64;

pub struct Values<'a, 'file> {
    tree: &'a Tree<'a>,
    names: &'a Names<'file>,
    /// For each node, the first match that captures it as a `@value`.
    sources: Vec<Option<(Form, &'a Match<'a>)>>,
    known: Vec<Cell<Option<Id>>>,
}

impl<'a, 'file> Values<'a, 'file> {
    pub fn new(tree: &'a Tree, matches: &'a [Match], names: &'a Names<'file>) -> Self {
        let mut sources = vec![None; tree.nodes.len()];
        for found in matches {
            for &(label, node) in &found.captures {
                if let Label::Value(form) = label {
                    sources[node].get_or_insert((form, found));
                }
            }
        }
        Self { tree, names, sources, known: vec![Cell::new(None); tree.nodes.len()] }
    }

    /// Lists every member, since that is how the host resolves its name. They go in the order of their
    /// ends, so the receiver in a long chain of calls is ready when its member needs it.
    pub fn list_members(&self) {
        let is_listed = |node: &Index| {
            self.sources[*node].is_some_and(|(form, found)| {
                let has_dots = |path: Span| path.of(self.tree.text).contains('.');
                matches!(form, Form::Member | Form::Key)
                    || found.span(Label::Path).is_some_and(has_dots)
            })
        };
        let mut members = Vec::from_iter((0..self.sources.len()).filter(is_listed));
        members.sort_by_key(|&node| self.tree.span(node).end);
        for node in members {
            self.of_node(node);
        }
    }

    /// What a node gives, or what the name of a type or a module means.
    pub fn of_node(&self, node: Index) -> Id {
        let Some((form, found)) = self.sources[node] else { return UNKNOWN };
        let id = self.known[node].get().unwrap_or_else(|| {
            self.names.nested(|| self.build(form, node, found)).unwrap_or(UNKNOWN)
        });
        self.known[node].set(Some(id));
        id
    }

    /// A value of the type that a node spells.
    pub fn typed(&self, node: Index) -> Id {
        let id = self.of_node(node);
        match self.names.expression(id) {
            Expression::Name(_) | Expression::Member { .. } => self.names.instance(id),
            _ => id,
        }
    }

    /// What a match's value is made from. A declared type comes before an initial value.
    pub fn operand(&self, found: &Match) -> Option<Id> {
        let typed = found.node(Label::Type).map(|node| self.typed(node));
        typed
            .or_else(|| found.node(Label::Of).map(|node| self.of_node(node)))
            .or_else(|| found.name(Label::Module).map(|path| self.names.module(path)))
            .or_else(|| self.path(found.span(Label::Path)?))
    }

    /// The value of `node`, which `found` captures with this form.
    pub fn build(&self, form: Form, node: Index, found: &Match) -> Option<Id> {
        let (names, span) = (self.names, self.tree.span(node));
        let operand = || self.operand(found).unwrap_or(UNKNOWN);
        let name = || found.name(Label::Name).unwrap_or(span);
        let listed = |value: fn(&Self, Index) -> Id| {
            let items = found.node(Label::Arguments).into_iter().flat_map(|it| self.tree.parts(it));
            items.take(MAX_ARGUMENTS).map(|item| value(self, item)).collect()
        };
        Some(match form {
            Form::Same => operand(),
            Form::Name => names.name(span),
            Form::Literal => LITERAL,
            Form::Own => names.own(span),
            Form::Base => names.base(span),
            Form::Member => names.member(operand(), name()),
            Form::Key => names.member(LITERAL, name()),
            Form::Call => {
                names.add(Expression::Call { of: operand(), arguments: listed(Self::of_node) })
            }
            Form::Instance => {
                names.add(Expression::Instance { of: operand(), arguments: listed(Self::typed) })
            }
            Form::List => names.list(operand()),
            Form::Element => names.element(operand()),
            Form::Unwrapped => names.unwrapped(operand()),
            Form::Either => names.either(found.nodes(Label::Of).map(|it| self.of_node(it))),
            Form::DefaultExport => names.add(Expression::DefaultExport(operand())),
            Form::Function => names.function(listed(Self::of_node), operand()),
            Form::TypeParameter => {
                names.add(Expression::TypeParameter { name: span, bound: self.operand(found) })
            }
            Form::CallbackParameter => {
                let argument = self.position(found.node(Label::Callback)?)?;
                names.callback_parameter(operand(), argument, self.position(node)?)
            }
        })
    }

    /// `a.b.c`, which a grammar gives as one token or as a flat row of them.
    fn path(&self, path: Span) -> Option<Id> {
        let mut start = path.start;
        let mut value = None;
        for piece in path.of(self.tree.text).split('.') {
            let name = Span::new(start, start + piece.len());
            start = name.end + 1;
            let name = name.trimmed(self.tree.text, &[' ', '\t', '\r', '\n']);
            if !name.is_empty() {
                let member = value.map(|of| self.names.member(of, name));
                value = member.or_else(|| Some(self.names.name(name)));
            }
        }
        value
    }

    /// The position of a node in its list. One far down a long list has none.
    fn position(&self, node: Index) -> Option<usize> {
        self.tree.parts(self.tree.nodes[node].parent).take(MAX_ARGUMENTS).position(|it| it == node)
    }
}
