//! The shape of a whole file, by which it is cut into passages.

use super::blocks::{Block, blocks};
use super::heads::{definition, scope_name};
use super::line_kinds::{LineKind, line_kinds};
use super::sections::headings_of;
use crate::document::Document;

pub struct Structure<'a> {
    pub lines: Vec<&'a str>,
    /// One for each line.
    pub kinds: Vec<LineKind>,
    /// The definitions of code, or in prose the text from each heading to the next.
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Structure<'a> {
    pub fn of(document: &'a Document) -> Self {
        if document.is_prose() { Self::of_prose(document) } else { Self::of_code(document) }
    }

    fn of_prose(document: &'a Document) -> Self {
        let lines: Vec<&str> = document.lines().collect();
        let kind =
            |line: &&str| if line.trim().is_empty() { LineKind::Blank } else { LineKind::Code };
        let headings = headings_of(document);
        let ends = headings.iter().skip(1).map(|next| next.line).chain([lines.len()]);
        let sections = headings.iter().zip(ends).map(|(heading, end)| Block {
            name: heading.title,
            head: heading.line,
            end,
            parent: None,
        });
        let blocks = sections.collect();
        Self { kinds: lines.iter().map(kind).collect(), blocks, lines }
    }

    fn of_code(document: &'a Document) -> Self {
        let lines: Vec<&str> = document.lines().collect();
        let kinds = line_kinds(&lines);
        let mut heads = Vec::new();
        let mut without_comments = lines.clone();
        for (at, line) in lines.iter().enumerate() {
            match kinds[at] {
                LineKind::Code => {
                    let name = definition(line).or_else(|| scope_name(line));
                    heads.extend(name.map(|name| (at, name)));
                }
                LineKind::Comment => without_comments[at] = "",
                LineKind::Blank | LineKind::Import => {}
            }
        }
        Self { blocks: blocks(&without_comments, &heads), lines, kinds }
    }
}
