//! Stands in for a language: definitions from keywords and indentation, comments from how a line
//! begins, and the sections of prose.

use proagent_base::text::{Heading, Lines};

use super::blocks::{Block, blocks};
use super::heads::heads;
use super::line_kinds::is_comment;
use super::parsed::{Kind, Parsed, RawDefinition, Span};
use super::sections::{headings_of, section_ends};
use crate::document::Document;
use crate::paths::{has_extension, has_no_code, is_markdown};
use crate::word_bounds::occurrences;

/// Settings and markup, in which a line that looks like a definition is none.
const WITHOUT_DEFINITIONS: &[&str] = &["cfg", "ini", "properties", "toml", "xml", "yaml", "yml"];

pub fn guess(path: &str, text: &str) -> Parsed {
    let document = Document::of_text(path, text.into());
    let lines = Lines::new(text);
    // These differ from the file's own lines only in a notebook.
    let sources: Vec<&str> = document.lines().collect();
    let mut parsed = Parsed::default();
    if has_no_code(path) {
        parsed.strings.push(0..text.len() as u32);
    }
    if document.is_prose() {
        parsed.definitions = sections(&document, &sources, &lines);
    } else if !has_no_code(path) {
        for index in 0..lines.count() {
            let code = sources.get(index).map_or("", |source| source.trim_ascii());
            if is_comment(code) {
                parsed.comments.push(span_of(&lines, index, index + 1));
            } else if code.is_empty() && document.cells.is_some() {
                parsed.strings.push(span_of(&lines, index, index + 1));
            }
        }
        if !has_extension(path, WITHOUT_DEFINITIONS) {
            let blocks = blocks(&sources, &heads(&document));
            let guessed = blocks.iter().filter_map(|it| definition(it, sources[it.head], &lines));
            parsed.definitions = guessed.collect();
        }
    }
    parsed
}

/// From the first character of the line at index `first` to the end of the one before `end`.
fn span_of(lines: &Lines, first: usize, end: usize) -> Span {
    let (first, last) = (first as u32 + 1, end as u32);
    let start = lines.end(first) - lines.text(first).trim_ascii_start().len();
    start as u32..lines.end(last) as u32
}

/// A definition of `name`, which stands on the line at index `head`.
fn named(name: &str, kind: Kind, head: usize, end: usize, lines: &Lines) -> Option<RawDefinition> {
    let line = lines.text(head as u32 + 1);
    let at = occurrences(line, name).next().or_else(|| line.find(name))?;
    let start = (lines.start(head as u32 + 1) + at) as u32;
    Some(RawDefinition {
        kind,
        name: start..start + name.len() as u32,
        owner: None,
        whole: span_of(lines, head, end),
        signature: span_of(lines, head, head + 1),
        is_declaration: false,
        is_test: false,
        is_guess: true,
    })
}

fn definition(block: &Block, head: &str, lines: &Lines) -> Option<RawDefinition> {
    let (before, after) = head.split_once(block.name)?;
    let kind_of = |word: &str| match word {
        "class" | "object" | "record" => Some(Kind::Class),
        "struct" | "union" | "message" => Some(Kind::Struct),
        "interface" | "trait" | "protocol" | "service" => Some(Kind::Interface),
        "enum" => Some(Kind::Enum),
        "type" => Some(Kind::Type),
        "module" | "defmodule" | "namespace" => Some(Kind::Module),
        "#define" | "defmacro" | "macro_rules!" => Some(Kind::Macro),
        _ => None,
    };
    let is_value = after.trim_start().starts_with(['=', ':'])
        && !after.contains("=>")
        && !after.contains("function");
    let otherwise = if is_value { Kind::Variable } else { Kind::Function };
    let kind = before.split_whitespace().next_back().and_then(kind_of).unwrap_or(otherwise);
    named(block.name, kind, block.head, block.end, lines)
}

fn sections(document: &Document, sources: &[&str], lines: &Lines) -> Vec<RawDefinition> {
    let headings = headings_of(document);
    let section = |(heading, end): (&Heading, usize)| {
        let last = (heading.line..end).rfind(|&line| !sources[line].trim().is_empty())?;
        let section = named(heading.title, Kind::Section, heading.line, last + 1, lines)?;
        Some(RawDefinition { is_guess: !is_markdown(document.path), ..section })
    };
    headings.iter().zip(section_ends(&headings, sources.len())).filter_map(section).collect()
}
