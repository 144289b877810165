//! Short ways to build expressions.

use std::cell::RefCell;

use tree_sitter::Node;

use super::table::Table;
use super::{Expression, Id, NULL, Names, UNKNOWN};
use crate::Span;

/// How many items of a list or a map that is written out stand for all.
const MAX_WRITTEN_ITEMS: usize = 32;

impl Names<'_> {
    /// Adds any expression.
    pub fn add(&self, expression: Expression) -> Id {
        let expressions = &mut self.state.borrow_mut().statements.expressions;
        expressions.push(expression);
        expressions.len() as Id - 1
    }

    /// The expression that was added with this id.
    pub fn expression(&self, id: Id) -> Expression {
        let state = self.state.borrow();
        state.statements.expressions.get(id as usize).cloned().unwrap_or(Expression::Unknown)
    }

    /// What [`Rules::value`](super::Rules::value) gives for a node, which may be missing, unless it is
    /// [narrowed](Self::narrow) there.
    pub fn value<'tree>(&self, node: impl Into<Option<Node<'tree>>>) -> Id {
        let Some(node) = node.into() else { return UNKNOWN };
        let value = self.once(node, self.rules.value, &self.values);
        self.narrowed(node.into()).unwrap_or(value)
    }

    /// What [`Rules::typed`](super::Rules::typed) gives for a node, which may be missing.
    pub fn typed<'tree>(&self, node: impl Into<Option<Node<'tree>>>) -> Id {
        node.into().map_or(UNKNOWN, |node| self.once(node, self.rules.typed, &self.typed))
    }

    /// Applies a rule to a node, unless `known` has its outcome already.
    fn once(&self, node: Node, rule: fn(Node, &Names) -> Option<Id>, known: &RefCell<Table>) -> Id {
        if let Some(&id) = known.borrow().get(&node.id()) {
            return id;
        }
        let id = self.nested(|| rule(node, self)).unwrap_or(UNKNOWN);
        known.borrow_mut().insert(node.id(), id);
        id
    }

    /// The [`value`](Self::value) of each node.
    pub fn values<'tree>(&self, nodes: impl IntoIterator<Item = Node<'tree>>) -> Vec<Id> {
        nodes.into_iter().map(|node| self.value(node)).collect()
    }

    /// What [`typed`](Self::typed) gives for each node.
    pub fn all_typed<'tree>(&self, nodes: impl IntoIterator<Item = Node<'tree>>) -> Vec<Id> {
        nodes.into_iter().map(|node| self.typed(node)).collect()
    }

    /// A value of the declared type if there is one, and otherwise the initial value.
    pub fn typed_or_value(&self, declared: Option<Node>, value: Option<Node>) -> Id {
        if declared.is_some() { self.typed(declared) } else { self.value(value) }
    }

    /// A bare name.
    pub fn name(&self, name: impl Into<Span>) -> Id {
        self.add(Expression::Name(name.into()))
    }

    /// `this`, in the type around `at`.
    pub fn own(&self, at: impl Into<Span>) -> Id {
        self.add(Expression::Own(at.into()))
    }

    /// The type around `at`.
    pub fn own_type(&self, at: impl Into<Span>) -> Id {
        self.add(Expression::OwnType(at.into()))
    }

    /// `super`, in the type around `at`.
    pub fn base(&self, at: impl Into<Span>) -> Id {
        self.add(Expression::Base(at.into()))
    }

    /// `of.name`. A name is a member of one thing only, so the first call for it counts.
    pub fn member(&self, of: Id, name: impl Into<Span>) -> Id {
        let name = name.into();
        if name.is_empty() {
            return UNKNOWN;
        }
        let known = self.state.borrow().members.get(&name.start).copied();
        known.unwrap_or_else(|| {
            let id = self.add(Expression::Member { of, name });
            self.state.borrow_mut().members.insert(name.start, id);
            id
        })
    }

    /// What a call returns.
    pub fn call<'tree>(&self, of: Id, arguments: impl IntoIterator<Item = Node<'tree>>) -> Id {
        self.add(Expression::Call { of, arguments: self.values(arguments) })
    }

    /// A value of the type `of`.
    pub fn instance(&self, of: Id) -> Id {
        self.generic(of, [])
    }

    /// A value of the type `of`, with these type arguments.
    pub fn generic<'tree>(&self, of: Id, arguments: impl IntoIterator<Item = Node<'tree>>) -> Id {
        self.add(Expression::Instance { of, arguments: self.all_typed(arguments) })
    }

    /// A function with the type arguments that a call gives it, if there are any.
    pub fn specialised<'tree>(
        &self,
        of: Id,
        arguments: impl IntoIterator<Item = Node<'tree>>,
    ) -> Id {
        let arguments = self.all_typed(arguments);
        if arguments.is_empty() { of } else { self.add(Expression::Specialised { of, arguments }) }
    }

    /// An object or a type that has no name, with the name and the value of each field.
    pub fn record(&self, fields: impl IntoIterator<Item = (Span, Id)>) -> Id {
        let fields = Vec::from_iter(fields);
        if fields.is_empty() { UNKNOWN } else { self.add(Expression::Fields(fields)) }
    }

    /// A built-in array or list.
    pub fn list(&self, item: Id) -> Id {
        self.add(Expression::Collection(vec![item]))
    }

    /// A list that is written out.
    pub fn list_of<'tree>(&self, items: impl IntoIterator<Item = Node<'tree>>) -> Id {
        self.list(self.any_of(items))
    }

    /// Any of the items of a list or a map that is written out. The first few dozen stand for all.
    pub fn any_of<'tree>(&self, items: impl IntoIterator<Item = Node<'tree>>) -> Id {
        self.either(self.values(items.into_iter().take(MAX_WRITTEN_ITEMS)))
    }

    /// A built-in map.
    pub fn map(&self, key: Id, value: Id) -> Id {
        self.add(Expression::Collection(vec![key, value]))
    }

    /// An item of a collection, or a value of a map.
    pub fn element(&self, of: Id) -> Id {
        if of == UNKNOWN { of } else { self.add(Expression::Element(of)) }
    }

    /// What is inside a promise, an option or a result.
    pub fn unwrapped(&self, of: Id) -> Id {
        if of == UNKNOWN { of } else { self.add(Expression::Unwrapped(of)) }
    }

    /// One value of a tuple.
    pub fn nth(&self, of: Id, position: usize) -> Id {
        if of == UNKNOWN { of } else { self.add(Expression::Nth { of, position: position as u32 }) }
    }

    /// Any of these, but for [`NULL`].
    pub fn either(&self, choices: impl IntoIterator<Item = Id>) -> Id {
        let mut choices: Vec<Id> = choices.into_iter().filter(|&id| id != NULL).collect();
        choices.sort_unstable();
        choices.dedup();
        match choices[..] {
            [] => NULL,
            [only] => only,
            _ => self.add(Expression::Either(choices)),
        }
    }

    /// A module that is written in one piece.
    pub fn module(&self, path: impl Into<Span>) -> Id {
        self.add(Expression::Module(vec![path.into()]))
    }

    /// A function, a lambda or the type of one.
    pub fn function(&self, parameters: Vec<Id>, result: Id) -> Id {
        self.add(Expression::Function { parameters, result })
    }

    /// The parameter at `position` of a lambda that is that `argument` in a call of `callee`.
    pub fn callback_parameter(&self, callee: Id, argument: usize, position: usize) -> Id {
        let (argument, position) = (argument as u32, position as u32);
        self.add(Expression::CallbackParameter { callee, argument, position })
    }

    /// The type of the parameter at `position` of a function, or of a type that stands for functions.
    pub fn parameter(&self, function: Id, position: usize) -> Id {
        // It is what a lambda would get that was passed for such a function.
        self.callback_parameter(self.function(vec![function], UNKNOWN), 0, position)
    }

    /// Notes one thing that a function returns.
    pub fn add_return(&self, function: Node, value: Id) {
        self.state.borrow_mut().returns.entry(function.id()).or_default().push(value);
    }

    /// Any of what was noted by [`add_return`](Self::add_return).
    pub fn returned(&self, function: Node) -> Id {
        let returns = self.state.borrow_mut().returns.remove(&function.id());
        self.either(returns.unwrap_or_default())
    }
}
