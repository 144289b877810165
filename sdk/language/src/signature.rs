//! Works out a definition's extent and signature from its node.

use tree_sitter::Node;

use crate::{Definition, Kind, NodeExt, Parsed, Place, Scope, Span};

impl Parsed {
    /// Adds the definition that `whole` covers, together with any attributes just before it.
    ///
    /// The signature ends where `body` starts. Without a body, it is all of a function, and the
    /// first line of anything else. A function in a type becomes a method, and a variable there a
    /// field.
    pub fn define(
        &mut self,
        kind: Kind,
        name: impl Into<Span>,
        whole: Place,
        body: Option<Node>,
    ) -> &mut Definition {
        let name = name.into();
        let kind = match (kind, whole.scope) {
            (Kind::Function, Scope::Type) => Kind::Method,
            (Kind::Variable, Scope::Type) => Kind::Field,
            _ => kind,
        };
        let span =
            whole.attributes_before().last().unwrap_or(&whole.node).span().through(whole.node);
        let end = match body {
            Some(body) => body.start_byte(),
            None if matches!(kind, Kind::Function | Kind::Method) => span.end,
            None => name.through(span).first_line(whole.file).end,
        };
        let signature = Span::new(whole.head().1.min(name.start), end.max(name.end));
        self.definitions.push_mut(Definition::new(kind, name, span, signature))
    }

    /// Finishes the definitions: drops those without a name, makes methods of functions that have
    /// an owner, and cuts blank space and comments off their ends. [`walk`](crate::walk) ends with
    /// this.
    pub fn tidy(&mut self, text: &str) {
        self.comments.sort_unstable();
        self.calls.retain(|name| !name.is_empty());
        self.imports.retain(|import| import.module.iter().all(|piece| !piece.is_empty()));
        self.definitions.retain(|definition| !definition.name.is_empty());
        for definition in &mut self.definitions {
            if definition.kind == Kind::Function && definition.owner.is_some() {
                definition.kind = Kind::Method;
            }
            definition.whole = definition.whole.trimmed(text, &BLANKS);
            let signature = definition.signature.trimmed(text, &BLANKS);
            definition.signature = without_tail(signature, text, &self.comments);
        }
    }
}

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// Cuts off the blank space, semicolons and comments at the end. `comments` are sorted.
fn without_tail(mut span: Span, text: &str, comments: &[Span]) -> Span {
    loop {
        span.end = span.start + span.of(text).trim_end().trim_end_matches(';').len();
        let earlier = &comments[..comments.partition_point(|comment| comment.start < span.end)];
        match earlier.last() {
            Some(last) if last.end >= span.end && last.start > span.start => span.end = last.start,
            _ => return span,
        }
    }
}

impl Span {
    /// This up to its first line break.
    pub fn first_line(self, text: &str) -> Self {
        self.of(text).find('\n').map_or(self, |length| Self::new(self.start, self.start + length))
    }
}
