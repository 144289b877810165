//! What each node stands in, by the captures `@scope` and `@members`.

use super::label::Label;
use super::matcher::Match;
use super::tree::{Index, Tree};
use crate::{FILE, Scope, Span};

/// For each node, the innermost scope around it.
pub struct Scopes(Vec<(Scope, Span)>);

impl Scopes {
    pub fn new(tree: &Tree, matches: &[Match]) -> Self {
        let mut opens = vec![None; tree.nodes.len()];
        for &(label, node) in matches.iter().flat_map(|it| &it.captures) {
            match label {
                Label::Scope => _ = opens[node].get_or_insert(Scope::Function),
                Label::Members => _ = opens[node].get_or_insert(Scope::Type),
                _ => {}
            }
        }
        let mut around = vec![(Scope::File, FILE); tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().skip(1) {
            let opened = opens[node.parent].map(|scope| (scope, tree.span(node.parent)));
            around[index] = opened.unwrap_or(around[node.parent]);
        }
        Self(around)
    }

    pub fn kind_around(&self, node: Index) -> Scope {
        self.0[node].0
    }

    pub fn span_around(&self, node: Index) -> Span {
        self.0[node].1
    }
}
