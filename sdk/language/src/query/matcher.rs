//! Finds every way in which a query's patterns fit a tree.

use std::collections::BTreeMap;

use super::label::Label;
use super::pattern::{Children, Pattern, Query, Rule, Shape};
use super::tree::{Index, Tree};
use crate::Span;

/// One way in which a rule fits.
pub struct Match<'a> {
    rule: &'a Rule<'a>,
    tree: &'a Tree<'a>,
    pub captures: Captures,
}

type Captures = Vec<(Label, Index)>;

/// What is left to do once a pattern fits. It is called for each way in which that does.
type Then<'a> = &'a mut dyn FnMut(&mut Captures);

/// The matches of the first rule come first, in the order of the file.
pub fn find_all<'a>(query: &'a Query, tree: &'a Tree) -> Vec<Match<'a>> {
    let mut by_rule: Vec<Vec<Match>> = query.rules.iter().map(|_| Vec::new()).collect();
    let mut rules_by_kind = BTreeMap::new();
    let mut captures = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        let rules = rules_by_kind.entry(node.kind_id).or_insert_with(|| {
            let rules = query.rules.iter().enumerate();
            Vec::from_iter(rules.filter(|(_, rule)| rule.pattern.allows(node.kind)))
        });
        for &(position, rule) in rules.iter() {
            Matcher { rule, tree }.node(&rule.pattern, index, &mut captures, &mut |captures| {
                by_rule[position].push(Match { rule, tree, captures: captures.clone() });
            });
        }
    }
    by_rule.into_iter().flatten().collect()
}

impl Match<'_> {
    /// The nodes that have this label.
    pub fn nodes(&self, label: Label) -> impl Iterator<Item = Index> {
        self.captures.iter().filter(move |it| it.0 == label).map(|it| it.1)
    }

    /// The first of them.
    pub fn node(&self, label: Label) -> Option<Index> {
        self.nodes(label).next()
    }

    /// From the first of them through the last, without what `#trim!` cuts off.
    pub fn span(&self, label: Label) -> Option<Span> {
        let span = self.nodes(label).map(|it| self.tree.span(it)).reduce(Span::through)?;
        let trim = self.rule.trims.iter().find(|it| it.0 == label);
        Some(trim.map_or(span, |(_, characters)| span.trimmed(self.tree.text, characters)))
    }

    /// Like [`span`](Self::span), but only what is between the quotes, if it ends with one.
    pub fn name(&self, label: Label) -> Option<Span> {
        let span = self.span(label)?;
        let text = span.of(self.tree.text).trim_end();
        let quote = text.chars().next_back().filter(|it| matches!(it, '"' | '\'' | '`'));
        Some(match quote.and_then(|quote| text.find(quote)) {
            Some(first) => Span::new(span.start + first + 1, span.start + text.len() - 1),
            None => span,
        })
    }

    /// They are captured apart, or together as a `@path`.
    pub fn owner_and_name(&self) -> Option<(Option<Span>, Span)> {
        match self.name(Label::Name) {
            Some(name) => Some((self.name(Label::Owner), name)),
            None => Some(split_path(self.span(Label::Path)?, self.tree.text)),
        }
    }
}

/// Splits `a.b.C` into `a.b` and `C`.
pub fn split_path(path: Span, text: &str) -> (Option<Span>, Span) {
    let dot = path.of(text).rfind('.').map(|length| path.start + length);
    let owner = dot.map(|dot| Span::new(path.start, dot)).filter(|owner| !owner.is_empty());
    (owner, Span::new(dot.map_or(path.start, |dot| dot + 1), path.end))
}

struct Matcher<'a> {
    rule: &'a Rule<'a>,
    tree: &'a Tree<'a>,
}

impl Matcher<'_> {
    /// Tries a pattern on a node. `captures` is left as it was.
    fn node(&self, pattern: &Pattern, index: Index, captures: &mut Captures, then: Then) {
        if !self.fits_itself(pattern, index) {
            return;
        }
        let earlier = captures.len();
        captures.extend(pattern.captures.iter().map(|&(_, label)| (label, index)));
        match &pattern.shape {
            Shape::Anything | Shape::Token(_) => then(captures),
            Shape::OneOf(choices) => {
                for choice in choices {
                    self.node(choice, index, captures, then);
                }
            }
            Shape::Node { children, .. } => {
                let row = Row { children, parent: index, matched: 0, next: index + 1 };
                self.row(row, captures, then);
            }
        }
        captures.truncate(earlier);
    }

    /// Checks all but the patterns inside. Predicates come this early so that most tries end here.
    fn fits_itself(&self, pattern: &Pattern, index: Index) -> bool {
        let node = &self.tree.nodes[index];
        if pattern.field.is_some() && pattern.field != node.field {
            return false;
        }
        let has_field =
            |field| self.tree.children(index).any(|it| self.tree.nodes[it].field == Some(field));
        let has_shape = match &pattern.shape {
            Shape::Anything | Shape::OneOf(_) => true,
            Shape::Token(token) => !node.is_named && node.kind == token,
            Shape::Node { kind, children } => {
                let is_kind = if *kind == "_" { node.is_part() } else { node.kind == *kind };
                node.is_named && is_kind && !children.without.iter().copied().any(has_field)
            }
        };
        has_shape
            && pattern.captures.iter().all(|&(name, _)| {
                let mut predicates = self.rule.predicates.iter().filter(|it| it.capture == name);
                predicates.all(|it| it.holds_for(node.span.of(self.tree.text)))
            })
    }

    /// Tries the patterns that are left in a row on the children that are left.
    fn row(&self, row: Row, captures: &mut Captures, then: Then) {
        let mut candidates = self.tree.children_from(row.parent, row.next);
        let Some(pattern) = row.children.patterns.get(row.matched) else {
            if !row.children.are_last || !candidates.any(|it| self.tree.nodes[it].is_part()) {
                then(captures);
            }
            return;
        };
        let rest = |next| Row { matched: row.matched + 1, next, ..row };
        let mut has_matched = false;
        let mut after_run = 0;
        for child in candidates {
            let node = &self.tree.nodes[child];
            if !pattern.is_repeated {
                self.node(pattern, child, captures, &mut |captures| {
                    has_matched = true;
                    self.row(rest(node.end), captures, then);
                });
            } else if child >= after_run {
                let earlier = captures.len();
                after_run = self.run(pattern, row.parent, child, captures);
                if after_run > child {
                    has_matched = true;
                    self.row(rest(after_run), captures, then);
                }
                captures.truncate(earlier);
            }
            if pattern.is_anchored && node.is_part() {
                break;
            }
        }
        if pattern.is_optional && !has_matched {
            self.row(rest(row.next), captures, then);
        }
    }

    /// Captures as many siblings from `first` on as fit a pattern. Returns the node after them.
    fn run(&self, pattern: &Pattern, parent: Index, first: Index, all: &mut Captures) -> Index {
        for child in self.tree.children_from(parent, first) {
            let mut found = None;
            self.node(pattern, child, &mut Vec::new(), &mut |own| {
                found.get_or_insert_with(|| own.clone());
            });
            let Some(own) = found else { return child };
            all.extend(own);
        }
        self.tree.nodes[parent].end
    }
}

/// How far the patterns for a node's children have been matched.
#[derive(Clone, Copy)]
struct Row<'a> {
    children: &'a Children<'a>,
    parent: Index,
    /// How many of the patterns.
    matched: usize,
    /// The first child that is left.
    next: Index,
}
