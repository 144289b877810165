//! Turns matches into definitions, calls, imports, comments and strings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::label::Label;
use super::matcher::Match;
use super::scopes::Scopes;
use super::tree::{Index, Tree};
use crate::{Definition, Import, Kind, Parsed, Scope, Span};

pub fn find(tree: &Tree, matches: &[Match], scopes: &Scopes) -> Parsed {
    let all = |label| matches.iter().flat_map(move |it| it.nodes(label));
    let spans = |label| BTreeSet::from_iter(all(label).map(|node| tree.span(node)));
    let (skipped, tests) = (spans(Label::Skip), spans(Label::Test));
    let attributes = BTreeSet::from_iter(all(Label::Attribute));

    let mut definitions = BTreeMap::new();
    let mut calls = BTreeSet::new();
    let mut imports = BTreeMap::new();
    for found in matches {
        for &(label, node) in &found.captures {
            match label {
                Label::Definition(kind) | Label::Declaration(kind) => {
                    let definition = kind_in(scopes.kind_around(node), kind)
                        .and_then(|kind| definition(kind, node, found, tree, &attributes));
                    let Some(mut definition) = definition else { continue };
                    definition.is_declaration = matches!(label, Label::Declaration(_));
                    definition.is_test = tests.contains(&definition.name);
                    definitions.entry(definition.name).or_insert(definition);
                }
                Label::Call => calls.extend(found.owner_and_name().map(|it| it.1)),
                Label::Import => _ = add_import(&mut imports, tree.span(node), found),
                _ => {}
            }
        }
    }
    calls.retain(|name| !skipped.contains(name) && !definitions.contains_key(name));
    definitions.retain(|name, _| !skipped.contains(name));

    let mut parsed = Parsed {
        definitions: definitions.into_values().collect(),
        calls: calls.into_iter().collect(),
        imports: imports.into_values().collect(),
        errors: tree.errors.clone(),
        ..Parsed::default()
    };
    add_comments_and_strings(&mut parsed, tree, matches);
    parsed.tidy(tree.text);
    parsed
}

/// What a definition is where it stands. A local variable is none.
fn kind_in(scope: Scope, kind: Kind) -> Option<Kind> {
    match (scope, kind) {
        (Scope::Function, Kind::Variable | Kind::Constant) => None,
        (Scope::Type, Kind::Function) => Some(Kind::Method),
        (Scope::Type, Kind::Variable) => Some(Kind::Field),
        _ => Some(kind),
    }
}

fn definition(
    kind: Kind,
    node: Index,
    found: &Match,
    tree: &Tree,
    attributes: &BTreeSet<Index>,
) -> Option<Definition> {
    let (owner, name) = found.owner_and_name()?;
    let own = tree.span(node);
    if !own.contains(name) {
        return None;
    }
    let earlier = std::iter::successors(tree.before(node), |&it| tree.before(it));
    let leading = earlier.take_while(|it| attributes.contains(it) || tree.nodes[*it].is_extra);
    let first = leading.filter(|it| attributes.contains(it)).last().unwrap_or(node);

    let end = match found.node(Label::Body).or_else(|| tree.body(node)) {
        Some(body) => tree.span(body).start.min(own.end),
        None if matches!(kind, Kind::Function | Kind::Method) => own.end,
        None => name.through(own).first_line(tree.text).end,
    };
    // What only leads to the body, as the `=` of `def f() = …` does, is left out.
    let tail = Span::new(name.end, end).of(tree.text).trim_end().trim_end_matches(['=', ',']);
    // A signature is one piece, so after a body, as in C's `typedef struct {…} a`, it is only the name.
    let start = if end < name.start { name.start } else { start_of_head(node, tree, attributes) };
    let signature = Span::new(start.min(name.start), name.end + tail.len());
    let whole = tree.span(first).through(own);
    Some(Definition { owner, ..Definition::new(kind, name, whole, signature) })
}

/// Where the code starts, after the attributes that a node begins with.
fn start_of_head(node: Index, tree: &Tree, attributes: &BTreeSet<Index>) -> usize {
    let mut index = node;
    while index < tree.nodes[node].end {
        let inner = &tree.nodes[index];
        if index != node && (inner.is_extra || attributes.contains(&index)) {
            index = inner.end;
        } else if inner.end == index + 1 {
            return inner.span.start;
        } else {
            index += 1;
        }
    }
    tree.span(node).start
}

/// The matches that have the same module make one import.
fn add_import(imports: &mut BTreeMap<Span, Import>, statement: Span, found: &Match) -> Option<()> {
    let (module, name) = match found.owner_and_name()? {
        (_, name) if name.is_empty() => return None,
        (Some(module), name) => (module, Some(name)),
        (None, module) => (module, found.name(Label::Imported)),
    };
    let new = || Import { statement, module: vec![module], names: Vec::new() };
    imports.entry(module).or_insert_with(new).names.extend(name);
    Some(())
}

/// Each byte is what the innermost of the `@comment`, `@string` and `@code` around it says. But a
/// comment or a string is part of one that holds it directly, or that an earlier pattern made of it.
fn add_comments_and_strings(parsed: &mut Parsed, tree: &Tree, matches: &[Match]) {
    let captures = matches.iter().flat_map(|it| &it.captures);
    let marks = captures.filter(|it| matches!(it.0, Label::Comment | Label::String | Label::Code));
    let mut marks = Vec::from_iter(marks.map(|&(label, node)| (tree.span(node), label)));
    marks.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    // This closes all that is open.
    marks.push((Span::new(usize::MAX, usize::MAX), Label::Code));

    let mut done = 0;
    let mut add_up_to = |end: usize, label: Label| {
        let piece = Span::new(done, end);
        match label {
            Label::Comment if !piece.is_empty() => parsed.comments.push(piece),
            Label::String if !piece.is_empty() => parsed.strings.push(piece),
            _ => {}
        }
        done = piece.end;
    };
    let mut open: Vec<(Span, Label)> = Vec::new();
    for (span, label) in marks {
        while let Some((ended, label)) = open.pop_if(|it| it.0.end <= span.start) {
            add_up_to(ended.end, label);
        }
        let around = open.last().map_or(Label::Code, |it| it.1);
        if around == Label::Code || label == Label::Code {
            add_up_to(span.start, around);
            open.push((span, label));
        }
    }
}
