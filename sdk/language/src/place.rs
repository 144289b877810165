//! Where a walk stands: a node, with what surrounds it.
//!
//! tree-sitter finds a node's parent or earlier sibling by searching down from the root, so the
//! walk keeps them on a stack instead.

use tree_sitter::Node;

use crate::Span;

/// What a kind of node is to the walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// It goes in [`Parsed::comments`](crate::Parsed::comments).
    Comment,
    /// It goes in [`Parsed::strings`](crate::Parsed::strings).
    String,
    /// Code that is left out of a string whose child it is.
    Interpolation,
    /// A decorator or an annotation, which is left out of a signature.
    Attribute,
    /// What it holds stands in [`Scope::Type`].
    Type,
    /// What it holds stands in [`Scope::Function`].
    Function,
    /// None of these.
    Other,
}

/// The innermost function or type around a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// There is none.
    File,
    /// Functions here are methods, and variables are fields.
    Type,
    /// Variables here are local.
    Function,
}

/// A named node that the walk has reached.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The node itself.
    pub node: Node<'a>,
    /// Its kind. This is cheaper than [`Node::kind`].
    pub kind: &'a str,
    /// What it stands in.
    pub scope: Scope,
    /// The text of the whole file.
    pub file: &'a str,
    pub(crate) part_of: fn(&str) -> Part,
    parent: Option<usize>,
    /// The steps before this node's own.
    trail: &'a [Step<'a>],
}

/// An entry in the walk's stack, which holds the current node, its ancestors, and the earlier named
/// siblings of each, in the order of the file.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub node: Node<'a>,
    pub kind: &'a str,
    pub scope: Scope,
    /// Where its parent is in the stack.
    pub parent: Option<usize>,
}

impl<'a> Place<'a> {
    /// The place of the step at `index`.
    pub(crate) fn new(
        steps: &'a [Step<'a>],
        index: usize,
        file: &'a str,
        part_of: fn(&str) -> Part,
    ) -> Self {
        let Step { node, kind, scope, parent } = steps[index];
        Self { node, kind, scope, file, part_of, parent, trail: &steps[..index] }
    }

    /// The node that holds this one.
    pub fn parent(self) -> Option<Self> {
        Some(Self::new(self.trail, self.parent?, self.file, self.part_of))
    }

    /// The parent, if it is of one of these kinds.
    pub fn parent_of_kind(self, kinds: &[&str]) -> Option<Self> {
        self.parent().filter(|parent| kinds.contains(&parent.kind))
    }

    /// The nodes around this one, the nearest first. It stops after a hundred, so that a search from
    /// each level of a deep nesting stays cheap.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |place| place.parent()).take(100)
    }

    /// The nearest of the [`ancestors`](Self::ancestors) that is of one of these kinds.
    pub fn enclosing(self, kinds: &[&str]) -> Option<Self> {
        self.ancestors().find(|place| kinds.contains(&place.kind))
    }

    /// The outermost of the nodes of these kinds that wrap this one, such as `export`, or else
    /// this.
    pub fn with_wrappers(self, kinds: &[&str]) -> Self {
        let mut outer = self;
        while let Some(parent) = outer.parent_of_kind(kinds) {
            outer = parent;
        }
        outer
    }

    /// The named nodes before this one in its parent, the nearest first.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Node<'a>> {
        let first = self.parent.map_or(0, |parent| parent + 1);
        self.trail[first..].iter().rev().map(|step| step.node)
    }

    /// The attributes of this node, wherever the grammar puts them: before it, in it, or among its
    /// `modifiers`.
    pub fn attributes(self) -> Vec<Node<'a>> {
        let mut attributes = self.attributes_before();
        attributes.extend(self.head().0);
        attributes
    }

    /// The text of a node or a span in this file.
    pub fn text(self, span: impl Into<Span>) -> &'a str {
        span.into().of(self.file)
    }

    /// The attributes that stand before this node as its siblings, the nearest first.
    pub(crate) fn attributes_before(self) -> Vec<Node<'a>> {
        let part = |node: &Node| (self.part_of)(node.kind());
        // Keywords are not among the siblings, so the text must show that none comes between.
        let mut end = self.node.start_byte();
        self.earlier_siblings()
            .take_while(|node| {
                let is_adjacent = self.text(Span::new(node.end_byte(), end)).trim().is_empty();
                end = node.start_byte();
                is_adjacent && matches!(part(node), Part::Attribute | Part::Comment)
            })
            .filter(|node| part(node) == Part::Attribute)
            .collect()
    }

    /// The attributes that this node begins with, and where the code after them starts.
    pub(crate) fn head(self) -> (Vec<Node<'a>>, usize) {
        let mut attributes = Vec::new();
        let mut cursor = self.node.walk();
        loop {
            let node = cursor.node();
            match (self.part_of)(node.kind()) {
                Part::Attribute => attributes.push(node),
                Part::Comment => {}
                _ if cursor.goto_first_child() => continue,
                _ => return (attributes, node.start_byte()),
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return (attributes, self.node.start_byte());
                }
            }
        }
    }
}
