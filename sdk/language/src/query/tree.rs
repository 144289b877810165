//! A syntax tree as one list, in which a node's parent, children and siblings cost nothing to find.

use super::pattern::Field;
use crate::walk::add_error;
use crate::{NodeExt, Span};

/// A node's place in [`Tree::nodes`].
pub type Index = usize;

pub struct Tree<'a> {
    pub text: &'a str,
    /// Each node is followed by all that it holds.
    pub nodes: Vec<Node<'a>>,
    pub errors: Vec<Span>,
    /// The field `body`, which most grammars have.
    body: Option<Field>,
}

pub struct Node<'a> {
    pub kind: &'a str,
    pub kind_id: u16,
    pub field: Option<Field>,
    pub span: Span,
    pub is_named: bool,
    /// Whether it may stand anywhere, as a comment may.
    pub is_extra: bool,
    /// The root is its own parent.
    pub parent: Index,
    /// The first node that follows all that it holds.
    pub end: Index,
}

impl Node<'_> {
    /// Whether it is neither a keyword, a mark nor a comment.
    pub fn is_part(&self) -> bool {
        self.is_named && !self.is_extra
    }
}

impl<'a> Tree<'a> {
    /// This does not recurse, because a file may nest more deeply than a component's stack allows.
    pub fn new(syntax: &'a tree_sitter::Tree, text: &'a str) -> Self {
        let root = syntax.root_node();
        let mut nodes: Vec<Node> = Vec::with_capacity(root.descendant_count());
        let mut errors = Vec::new();
        // `Node::kind` measures and validates a name on every call.
        let mut kinds = vec![None; syntax.language().node_kind_count()];
        let has_errors = root.has_error();
        let mut cursor = root.walk();
        let mut parent = 0;
        loop {
            let node = cursor.node();
            if has_errors {
                add_error(&mut errors, node, text);
            }
            let kind_id = node.kind_id();
            let known = kinds.get_mut(usize::from(kind_id));
            nodes.push(Node {
                kind: known.map_or("ERROR", |known| *known.get_or_insert_with(|| node.kind())),
                kind_id,
                field: cursor.field_id(),
                span: node.span(),
                is_named: node.is_named(),
                is_extra: node.is_extra(),
                parent,
                end: nodes.len() + 1,
            });
            if cursor.goto_first_child() {
                parent = nodes.len() - 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    let body = syntax.language().field_id_for_name("body");
                    return Self { text, nodes, errors, body };
                }
                nodes[parent].end = nodes.len();
                parent = nodes[parent].parent;
            }
        }
    }

    /// The children of `parent`, starting with `first`. There are none if that is past its end.
    pub fn children_from(&self, parent: Index, first: Index) -> impl Iterator<Item = Index> {
        let end = self.nodes[parent].end;
        let inside = move |index: Index| (index < end).then_some(index);
        std::iter::successors(inside(first), move |&child| inside(self.nodes[child].end))
    }

    pub fn children(&self, parent: Index) -> impl Iterator<Item = Index> {
        self.children_from(parent, parent + 1)
    }

    /// The children that are [parts](Node::is_part).
    pub fn parts(&self, parent: Index) -> impl Iterator<Item = Index> {
        self.children(parent).filter(|&child| self.nodes[child].is_part())
    }

    /// The child in the field `body`.
    pub fn body(&self, parent: Index) -> Option<Index> {
        let body = self.body?;
        self.children(parent).find(|&child| self.nodes[child].field == Some(body))
    }

    /// The sibling just before a node.
    pub fn before(&self, node: Index) -> Option<Index> {
        let parent = self.nodes[node].parent;
        let mut earlier = node.checked_sub(1).filter(|&earlier| earlier != parent)?;
        while self.nodes[earlier].parent != parent {
            earlier = self.nodes[earlier].parent;
        }
        Some(earlier)
    }

    pub fn span(&self, node: Index) -> Span {
        self.nodes[node].span
    }
}
