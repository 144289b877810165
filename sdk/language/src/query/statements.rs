//! Turns matches into what a file states about its names.

use std::collections::{BTreeMap, BTreeSet};

use super::label::{Form, Label};
use super::matcher::{Match, split_path};
use super::pattern::Query;
use super::scopes::Scopes;
use super::tree::{Index, Tree};
use super::values::Values;
use crate::{Definition, Names, Rules, Span, Statements, UNKNOWN};

/// None if the query sets no sight.
pub fn find(
    query: &Query,
    tree: &Tree,
    matches: &[Match],
    scopes: &Scopes,
    definitions: &[Definition],
) -> Option<Statements> {
    // The matches take the place of the three functions.
    let rules = Rules {
        visit: |_, _| None,
        value: |_, _| None,
        typed: |_, _| None,
        sight: query.sight?,
        has_implicit_receiver: query.has_implicit_receiver,
        has_implicit_interfaces: false,
    };
    let names = Names::new(tree.text, &rules);
    let values = Values::new(tree, matches, &names);
    values.list_members();
    let bound = BTreeSet::new();
    let mut stater = Stater { tree, scopes, definitions, names: &names, values, bound };
    for found in matches {
        for &(label, node) in &found.captures {
            stater.state(label, node, found);
        }
    }
    stater.bind_patterns(matches);
    Some(names.finish(definitions))
}

struct Stater<'a, 'file> {
    tree: &'a Tree<'a>,
    scopes: &'a Scopes,
    /// In the order of their names.
    definitions: &'a [Definition],
    names: &'a Names<'file>,
    values: Values<'a, 'file>,
    /// The names that are bound already, since the first pattern wins.
    bound: BTreeSet<Span>,
}

impl Stater<'_, '_> {
    fn state(&mut self, label: Label, node: Index, found: &Match) -> Option<()> {
        let (names, values) = (self.names, &self.values);
        match label {
            Label::Bind(form) => {
                let name = split_path(found.name(label)?, self.tree.text).1;
                if name.is_empty() || !self.bound.insert(name) {
                    return None;
                }
                let value = values.build(form, node, found).unwrap_or(UNKNOWN);
                names.bind(name, self.reach(node, found), value);
                if form == Form::TypeParameter {
                    names.add_type_parameter(found.name(Label::Owner)?, name);
                }
            }
            Label::BindMember => names.bind_member(found.name(label)?, values.operand(found)?),
            Label::Base => {
                let name = found.name(Label::Name).or_else(|| self.definition_around(node))?;
                names.add_bases(name, vec![values.typed(node)]);
            }
            Label::Open => names.open(values.operand(found)?, self.reach(node, found)),
            Label::Package => names.set_package(found.span(label)?),
            Label::Export => names.export_default(values.of_node(node)),
            _ => {}
        }
        Some(())
    }

    /// The name of the innermost one whose name comes before the node.
    fn definition_around(&self, node: Index) -> Option<Span> {
        let span = self.tree.span(node);
        let earlier = self.definitions.partition_point(|it| it.name.start < span.start);
        Some(self.definitions[..earlier].iter().rfind(|it| it.whole.contains(span))?.name)
    }

    /// Binds each `@variable` in a `@pattern`, however deep, to nothing evident.
    fn bind_patterns(&mut self, matches: &[Match]) {
        let mut reaches = BTreeMap::new();
        for found in matches {
            for pattern in found.nodes(Label::Pattern) {
                reaches.entry(pattern).or_insert_with(|| self.reach(pattern, found));
            }
        }
        let mut around = vec![None; self.tree.nodes.len()];
        for (index, node) in self.tree.nodes.iter().enumerate() {
            around[index] = reaches.get(&index).copied().or(around[node.parent]);
        }
        for variable in matches.iter().flat_map(|it| it.nodes(Label::Variable)) {
            let name = self.tree.span(variable);
            if let Some(reach) = around[variable]
                && self.bound.insert(name)
            {
                self.names.bind(name, reach, UNKNOWN);
            }
        }
    }

    /// Where what `node` introduces can be seen: `@within`, or else in the rest of its scope. That
    /// starts after its value, where the name still means what it did before.
    fn reach(&self, node: Index, found: &Match) -> Span {
        found.span(Label::Within).unwrap_or_else(|| {
            let ends = found.nodes(Label::Of).chain([node]).map(|it| self.tree.span(it).end);
            Span::new(ends.max().unwrap_or_default(), self.scopes.span_around(node).end)
        })
    }
}
