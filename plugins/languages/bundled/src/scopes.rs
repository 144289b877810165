//! What the languages' rules for names share.

use proagent_language::{FILE, Id, Names, Node, NodeExt, Place, Span};

/// The nearest node of these kinds around a place, or else the file.
pub fn scope(place: Place, kinds: &[&str]) -> Span {
    place.enclosing(kinds).map_or(FILE, |scope| scope.node.span())
}

/// What is left of its [`scope`] after a place.
pub fn rest_of_scope(place: Place, kinds: &[&str]) -> Span {
    after(place.node, scope(place, kinds))
}

/// The part of `scope` that follows `node`.
pub fn after(node: Node, scope: impl Into<Span>) -> Span {
    Span::new(node.end_byte(), scope.into().end)
}

/// The position of an argument in its list. One far down a long list has none.
pub fn position_in_list(argument: Place) -> Option<usize> {
    const MOST: usize = 64;
    let earlier = argument.earlier_siblings().take(MOST).filter(|it| !it.is_extra()).count();
    (earlier < MOST).then_some(earlier)
}

/// What an import of `a.b.C.D` names. The module ends before the first piece with a capital, or
/// else before the last `members` pieces.
pub fn imported(pieces: &[Node], members: usize, names: &Names) -> Option<Id> {
    let capital = pieces.iter().position(|&it| names.text(it).starts_with(char::is_uppercase));
    let length = capital.unwrap_or(pieces.len()).min(pieces.len().saturating_sub(members));
    let (module, members) = pieces.split_at(length.max(1).min(pieces.len()));
    let first = module.first()?.span();
    let start =
        if length == 0 { names.name(first) } else { names.module(first.through(*module.last()?)) };
    Some(members.iter().fold(start, |of, &name| names.member(of, name)))
}

/// Introduces a type parameter of a node whose name, if it has one, is in the usual field.
pub fn type_parameter(name: Node, bounds: Vec<Id>, owner: Node, names: &Names) {
    names.bind_type_parameter(name, owner, bounds);
    if let Some(owner) = owner.field("name") {
        names.add_type_parameter(owner, name);
    }
}
