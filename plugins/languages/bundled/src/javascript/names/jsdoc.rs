//! The types that JSDoc comments give. The grammar has no nodes inside a comment, so they are read from its text.

use proagent_language::{
    Expression, FILE, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Span, UNKNOWN,
};

use super::{FUNCTIONS, owners};
use crate::written_types::{between, split};

/// How far a declaration may stand from the start of its line, and how long its comment may be.
const MAX_HEAD_BYTES: usize = 200;
const MAX_COMMENT_BYTES: usize = 8192;

/// What surrounds a type, and says nothing of its members. A `*` may begin a line of the comment.
const PADDING: [char; 8] = [' ', '\t', '\r', '\n', '*', '?', '!', '='];

/// One tag with a type, such as `@param {Store} store`.
struct Tag {
    written_type: Span,
    /// It may be empty.
    name: Span,
}

/// States the names that comments introduce: aliases, imports and type parameters.
pub fn visit(place: Place, names: &Names) -> Option<()> {
    if place.kind == "comment" {
        bind_aliases(place.node.span(), names);
        after_each(place.node.span(), "@import ", names).for_each(|it| _ = bind_import(it, names));
    } else if place.kind == "class_declaration" || FUNCTIONS.contains(&place.kind) {
        let comment = comment_above(place.node, names)?;
        for rest in after_each(comment, "@template ", names) {
            let (name, bound) = match tag(rest, names) {
                Some(tag) => (tag.name, read(tag.written_type, names)),
                None => (word_at(rest.trimmed(names.file, &[' ', '[']).start, names), None),
            };
            names.bind_type_parameter(name, comment.through(place.node), Vec::from_iter(bound));
            owners(place).for_each(|owner| names.add_type_parameter(owner, name));
        }
    }
    Some(())
}

/// What `@extends` says of a class. Unlike the code, it gives the base its type arguments.
pub fn base(class: Node, names: &Names) -> Option<Id> {
    stated(comment_above(class, names)?, "@extends", names)
}

/// What `@type` says of a declaration or an assignment.
pub fn type_of(declaration: Node, names: &Names) -> Option<Id> {
    stated(comment_above(declaration, names)?, "@type", names)
}

/// What `/** @type {A} */ (a)` says of the expression in parentheses.
pub fn cast(parentheses: Node, names: &Names) -> Option<Id> {
    stated(comment_before(parentheses.start_byte(), names)?, "@type", names)
}

pub fn result(function: Node, names: &Names) -> Option<Id> {
    stated(comment_above(function, names)?, "@return", names)
}

/// A parameter that is taken apart has no name, so its tag is found by its `position`.
pub fn parameter(parameter: Node, position: usize, function: Node, names: &Names) -> Option<Id> {
    let all = tags(comment_above(function, names)?, "@param", names);
    // `options.store` is only a part of a parameter.
    let mut all = all.filter(|it| !names.file[it.name.end..].starts_with('.'));
    let target = parameter.field("left").unwrap_or(parameter);
    let tag = match target.kind() {
        "identifier" => all.find(|it| names.text(it.name) == names.text(target)),
        "object_pattern" => all.nth(position),
        _ => None,
    };
    read(tag?.written_type, names)
}

/// Binds the name of each `@typedef`. A comment's `@property` tags are taken to belong to its last.
fn bind_aliases(comment: Span, names: &Names) {
    let mut aliases = tags(comment, "@typedef", names).peekable();
    while let Some(Tag { written_type, name }) = aliases.next() {
        let is_import = names.text(written_type).starts_with("import(")
            && !names.text(written_type).contains(['<', '|', '[']);
        let value = if is_import { path(written_type, names) } else { read(written_type, names) };
        let is_last = aliases.peek().is_none();
        let value = value.unwrap_or_else(|| {
            let fields = tags(comment, "@property", names).take_while(|_| is_last);
            names
                .record(fields.map(|it| (it.name, read(it.written_type, names).unwrap_or(UNKNOWN))))
        });
        names.bind(name, FILE, value);
        if !is_import {
            names.export(name, value);
        }
    }
}

/// Binds the names of `@import A, { B } from "a"`.
fn bind_import(rest: Span, names: &Names) -> Option<()> {
    let text = names.text(rest);
    let clause = Span::new(rest.start, rest.start + text.find(" from ")?);
    let module = names.module(quoted(Span::new(clause.end, rest.end), names)?);
    let list = between(clause, '{', '}', names);
    let default = word_at(clause.trimmed(names.file, &[' ']).start, names);
    names.bind(default, FILE, names.add(Expression::DefaultExport(module)));
    for item in split(list?, ',', names) {
        let item = item.trimmed(names.file, &PADDING);
        let alias = names.text(item).rfind(' ').map_or(item.start, |at| item.start + at + 1);
        names.bind(word_at(alias, names), FILE, names.member(module, word_at(item.start, names)));
    }
    Some(())
}

/// The comment above the line on which a node starts, unless something else on that line holds the node.
fn comment_above(node: Node, names: &Names) -> Option<Span> {
    let before = names.file.as_bytes().get(..node.start_byte())?.iter().rev();
    let head = before.take(MAX_HEAD_BYTES).position(|byte| b"\n/({[,;>".contains(byte))?;
    comment_before(node.start_byte() - head, names)
}

/// The JSDoc comment that only white space parts from `offset`.
fn comment_before(offset: usize, names: &Names) -> Option<Span> {
    let near =
        Span::new(names.file.ceil_char_boundary(offset.saturating_sub(MAX_COMMENT_BYTES)), offset);
    let text = names.text(near).trim_end().strip_suffix("*/")?;
    let start = text.rfind("/*").filter(|&at| text[at..].starts_with("/**"))?;
    Some(Span::new(near.start + start, near.start + text.len()))
}

/// The text from each occurrence of `keyword` in a comment up to the next tag.
fn after_each(comment: Span, keyword: &str, names: &Names) -> impl Iterator<Item = Span> {
    let text = names.text(comment);
    text.match_indices(keyword).map(move |(at, keyword)| {
        let start = at + keyword.len();
        // An `@` after a quote begins the name of a package.
        let length = text[start..].find(" @").unwrap_or(text.len() - start);
        Span::new(comment.start + start, comment.start + start + length.min(MAX_COMMENT_BYTES))
    })
}

fn tags(comment: Span, keyword: &str, names: &Names) -> impl Iterator<Item = Tag> {
    after_each(comment, keyword, names).filter_map(|rest| tag(rest, names))
}

/// `rest` is what follows the keyword.
fn tag(rest: Span, names: &Names) -> Option<Tag> {
    // `@return` is also written `@returns`.
    names.text(rest).trim_start_matches(['s', ' ']).starts_with('{').then_some(())?;
    let written_type = between(rest, '{', '}', names)?;
    let name = Span::new(written_type.end + 1, rest.end).trimmed(names.file, &[' ', '[']);
    Some(Tag { written_type, name: word_at(name.start, names) })
}

fn stated(comment: Span, keyword: &str, names: &Names) -> Option<Id> {
    read(tags(comment, keyword, names).next()?.written_type, names)
}

/// A value of a type that is made of names, type arguments, `[]` and `|`. None for any other.
fn read(written: Span, names: &Names) -> Option<Id> {
    let inner = |span| names.nested(|| read(span, names)).unwrap_or(UNKNOWN);
    let written = written.trimmed(names.file, &PADDING);
    let (text, choices) = (names.text(written), split(written, '|', names));
    Some(match text {
        _ if choices.len() > 1 => names.either(choices.into_iter().map(inner)),
        "" | "any" | "const" | "object" | "Object" | "unknown" => return None,
        "never" | "null" | "undefined" | "void" => NULL,
        "boolean" | "number" | "string" => LITERAL,
        _ if text.contains("=>") => return None,
        _ if text.ends_with("[]") => names.list(inner(Span::new(written.start, written.end - 2))),
        _ if text.starts_with('(') => inner(between(written, '(', ')', names)?),
        _ => {
            let arguments = between(written, '<', '>', names).map(|it| split(it, ',', names));
            let arguments = arguments.into_iter().flatten().map(inner).collect();
            names.add(Expression::Instance { of: path(written, names)?, arguments })
        }
    })
}

/// What `A`, `a.B` or `import("a").B` names, whatever type arguments follow.
fn path(written: Span, names: &Names) -> Option<Id> {
    let mut last = Some(word_at(written.start, names)).filter(|it| !it.is_empty())?;
    let mut of = match names.text(last) {
        "import" => {
            last = Span::new(last.start, between(written, '(', ')', names)?.end + 1);
            let module = names.module(quoted(last, names)?);
            let is_whole = !names.file[last.end..].starts_with('.');
            let is_default = is_whole || names.text(word_at(last.end + 1, names)) == "default";
            if is_default {
                return Some(names.add(Expression::DefaultExport(module)));
            }
            module
        }
        _ if names.file[last.end..].starts_with([' ', '(']) && last.end < written.end => {
            return None;
        }
        _ => names.name(last),
    };
    while names.file[last.end..].starts_with('.') && !word_at(last.end + 1, names).is_empty() {
        last = word_at(last.end + 1, names);
        of = names.member(of, last);
    }
    Some(of)
}

fn word_at(start: usize, names: &Names) -> Span {
    let rest = names.file.get(start..).unwrap_or_default();
    let length = rest.find(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$'));
    Span::new(start, start + length.unwrap_or(rest.len()))
}

/// What stands between the first two quotes in `span`.
fn quoted(span: Span, names: &Names) -> Option<Span> {
    let mut quotes = names.text(span).match_indices(['"', '\'']).map(|it| span.start + it.0);
    Some(Span::new(quotes.next()? + 1, quotes.next()?))
}
