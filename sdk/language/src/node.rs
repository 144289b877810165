//! Short ways to look inside a tree-sitter node.

use tree_sitter::Node;

use crate::Span;

/// What a language often asks of a node.
pub trait NodeExt<'tree>: Copy {
    /// The bytes that it covers.
    fn span(self) -> Span;

    /// The first child in the grammar's field of this name.
    fn field(self, name: &str) -> Option<Node<'tree>>;

    /// Every named child in the grammar's field of this name.
    fn fields(self, name: &str) -> Vec<Node<'tree>>;

    /// Its children, keywords and punctuation included.
    fn all_children(self) -> impl Iterator<Item = Node<'tree>>;

    /// Its named children, without comments and whatever else may stand anywhere.
    fn parts(self) -> impl Iterator<Item = Node<'tree>> {
        self.all_children().filter(|child| child.is_named() && !child.is_extra())
    }

    /// The first of its [`parts`](Self::parts).
    fn first_part(self) -> Option<Node<'tree>>;

    /// The [`parts`](Self::parts) of the child in a field, if there is one.
    fn parts_of(self, field: &str) -> impl Iterator<Item = Node<'tree>> {
        self.field(field).into_iter().flat_map(Node::parts)
    }

    /// Its first child of this kind, which may be a keyword.
    fn child_of_kind(self, kind: &str) -> Option<Node<'tree>> {
        self.all_children().find(|child| child.kind() == kind)
    }

    /// Its children of this kind.
    fn children_of_kind(self, kind: &str) -> Vec<Node<'tree>> {
        self.all_children().filter(|child| child.kind() == kind).collect()
    }
}

impl<'tree> NodeExt<'tree> for Node<'tree> {
    fn span(self) -> Span {
        self.into()
    }

    fn field(self, name: &str) -> Option<Node<'tree>> {
        self.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'tree>> {
        self.children_by_field_name(name, &mut self.walk()).filter(Node::is_named).collect()
    }

    fn first_part(self) -> Option<Node<'tree>> {
        // A cursor costs an allocation, and is needed only to pass a comment.
        let first = self.named_child(0)?;
        if first.is_extra() { self.parts().next() } else { Some(first) }
    }

    fn all_children(self) -> impl Iterator<Item = Node<'tree>> {
        let mut cursor = self.walk();
        let mut has_more = cursor.goto_first_child();
        std::iter::from_fn(move || {
            let child = has_more.then(|| cursor.node())?;
            has_more = cursor.goto_next_sibling();
            Some(child)
        })
    }
}
