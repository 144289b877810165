//! Parses a file and visits every named node of its tree.

use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

use crate::place::Step;
use crate::{Names, NodeExt, Parsed, Part, Place, Result, Rules, Scope, Span};

/// Parses `text`, and calls `visit` for each named node, parents before their children.
///
/// `part_of` says what a kind of node is. From that the walk finds the comments and strings, and it
/// finds the errors, so `visit` adds only definitions, calls and imports. What `visit` returns is
/// ignored: it is an `Option` so that `?` can skip a node that lacks an expected child.
///
/// ```
/// use proagent_language::{Kind, NodeExt, Parsed, Part, Place, walk};
///
/// fn part_of(kind: &str) -> Part {
///     if kind == "comment" { Part::Comment } else { Part::Other }
/// }
///
/// fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
///     if place.kind == "function_declaration" {
///         let name = place.node.field("name")?;
///         let body = place.node.field("body");
///         parsed.define(Kind::Function, name, place, body);
///     }
///     Some(())
/// }
///
/// let text = "function add(a, b) -- a sum\n  return a + b\nend";
/// let parsed = walk(tree_sitter_lua::LANGUAGE, text, part_of, visit).unwrap();
/// assert_eq!(parsed.definitions[0].signature.of(text), "function add(a, b)");
/// assert_eq!(parsed.comments[0].of(text), "-- a sum");
/// ```
pub fn walk(
    grammar: impl Into<Language>,
    text: &str,
    part_of: fn(&str) -> Part,
    visit: impl FnMut(Place, &mut Parsed) -> Option<()>,
) -> Result<Parsed> {
    Ok(walk_tree(&parse(&grammar.into(), text)?, text, part_of, visit, None))
}

/// Like [`walk`], and fills in [`Parsed::statements`] by `rules` on the way.
#[cfg(feature = "names")]
pub fn walk_with_names(
    grammar: impl Into<Language>,
    text: &str,
    part_of: fn(&str) -> Part,
    visit: impl FnMut(Place, &mut Parsed) -> Option<()>,
    rules: &Rules,
) -> Result<Parsed> {
    Ok(walk_tree(&parse(&grammar.into(), text)?, text, part_of, visit, Some(rules)))
}

/// How often the parser may report its progress, which it does every hundred steps.
///
/// Ordinary code takes about one report for a hundred bytes. The limit grows with the text, as the
/// fuel does, up to some hundreds of kilobytes.
fn most_reports(text: &str) -> usize {
    (300 + text.len() / 100).min(4_000)
}

/// What a report counts for while the parser recovers from an error, where a step is slower.
const WEIGHT_OF_RECOVERY: usize = 3;

/// Like [`walk`], but returns `None` if the text is very long or full of errors.
///
/// This is for a language that has another way to read a file, and must keep fuel for it.
pub fn walk_or_give_up(
    grammar: impl Into<Language>,
    text: &str,
    part_of: fn(&str) -> Part,
    visit: impl FnMut(Place, &mut Parsed) -> Option<()>,
) -> Result<Option<Parsed>> {
    let tree = parse_or_give_up(&grammar.into(), text)?;
    Ok(tree.map(|tree| walk_tree(&tree, text, part_of, visit, None)))
}

/// Like [`walk_with_names`], but gives up where [`walk_or_give_up`] does.
#[cfg(feature = "names")]
pub fn walk_with_names_or_give_up(
    grammar: impl Into<Language>,
    text: &str,
    part_of: fn(&str) -> Part,
    visit: impl FnMut(Place, &mut Parsed) -> Option<()>,
    rules: &Rules,
) -> Result<Option<Parsed>> {
    let tree = parse_or_give_up(&grammar.into(), text)?;
    Ok(tree.map(|tree| walk_tree(&tree, text, part_of, visit, Some(rules))))
}

fn parse_or_give_up(grammar: &Language, text: &str) -> Result<Option<Tree>> {
    let mut parser = Parser::new();
    parser.set_language(grammar)?;
    let mut reports = 0;
    let limit = most_reports(text);
    let mut on_progress = |state: &ParseState| {
        reports += if state.has_error() { WEIGHT_OF_RECOVERY } else { 1 };
        if reports > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let mut read = |start: usize, _| text.as_bytes().get(start..).unwrap_or_default();
    Ok(parser.parse_with_options(&mut read, None, Some(options)))
}

pub(crate) fn parse(grammar: &Language, text: &str) -> Result<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar)?;
    Ok(parser.parse(text, None).ok_or("the parser gave up")?)
}

/// This does not recurse, because a file may nest more deeply than a component's stack allows.
pub(crate) fn walk_tree(
    tree: &Tree,
    text: &str,
    part_of: fn(&str) -> Part,
    mut visit: impl FnMut(Place, &mut Parsed) -> Option<()>,
    rules: Option<&Rules>,
) -> Parsed {
    let mut parsed = Parsed::default();
    let names = rules.map(|rules| Names::new(text, rules));
    let leave = |steps: &[Step], index: usize| {
        if let Some(names) = &names {
            names.visit(Place::new(steps, index, text, part_of));
        }
    };
    let mut kinds = Kinds { known: vec![None; tree.language().node_kind_count()], part_of };
    let has_errors = tree.root_node().has_error();
    let mut steps = Vec::new();
    let mut parent = None;
    let mut scope = Scope::File;
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if has_errors {
            add_error(&mut parsed.errors, node, text);
        }
        if node.is_named() {
            let (kind, part) = kinds.of(node);
            match part {
                Part::Comment => add_outermost(&mut parsed.comments, node.span()),
                Part::String => add_string(&mut parsed.strings, node, &mut kinds),
                _ => {}
            }
            let index = steps.len();
            steps.push(Step { node, kind, scope, parent });
            visit(Place::new(&steps, index, text, part_of), &mut parsed);
            if cursor.goto_first_child() {
                parent = Some(index);
                match part {
                    Part::Type => scope = Scope::Type,
                    Part::Function => scope = Scope::Function,
                    _ => {}
                }
                continue;
            }
            leave(&steps, index);
        }
        while !cursor.goto_next_sibling() {
            let Some(index) = parent else {
                parsed.tidy(text);
                parsed.statements = names.map(|names| names.finish(&parsed.definitions));
                return parsed;
            };
            cursor.goto_parent();
            steps.truncate(index + 1);
            leave(&steps, index);
            (parent, scope) = (steps[index].parent, steps[index].scope);
        }
    }
}

/// Adds `node` if it is an error.
pub(crate) fn add_error(errors: &mut Vec<Span>, node: Node, text: &str) {
    if node.is_error() || node.is_missing() {
        // What is missing has no text, so the character before it stands in.
        let start = node.start_byte().saturating_sub(usize::from(node.span().is_empty()));
        add_outermost(errors, Span::new(text.floor_char_boundary(start), node.end_byte()));
    }
}

/// Adds `span` unless it is inside the one before it.
fn add_outermost(spans: &mut Vec<Span>, span: Span) {
    if !spans.last().is_some_and(|last| last.contains(span)) {
        spans.push(span);
    }
}

/// Adds the pieces of a string that lie around the code in it.
fn add_string<'a>(strings: &mut Vec<Span>, string: Node<'a>, kinds: &mut Kinds<'a>) {
    let mut start = string.start_byte();
    for child in string.all_children().filter(|&child| kinds.of(child).1 == Part::Interpolation) {
        if start < child.start_byte() {
            add_outermost(strings, Span::new(start, child.start_byte()));
        }
        start = child.end_byte();
    }
    if start < string.end_byte() {
        add_outermost(strings, Span::new(start, string.end_byte()));
    }
}

/// The kinds of node seen so far, by id. [`Node::kind`] measures and validates a name on every
/// call.
struct Kinds<'a> {
    known: Vec<Option<(&'a str, Part)>>,
    part_of: fn(&str) -> Part,
}

impl<'a> Kinds<'a> {
    fn of(&mut self, node: Node<'a>) -> (&'a str, Part) {
        match self.known.get_mut(usize::from(node.kind_id())) {
            Some(known) => *known.get_or_insert_with(|| (node.kind(), (self.part_of)(node.kind()))),
            None => ("ERROR", Part::Other),
        }
    }
}
