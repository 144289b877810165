//! A file without the bodies of its functions, which is several times quicker to parse.

use std::ops::Range;

use super::blocks::{Block, indentation};
use super::heads::is_container;
use super::structure::Structure;
use crate::document::Document;
use crate::paths::has_extension;

/// A head with more lines than this has probably been misread.
const MAX_HEAD_LINES: usize = 30;

/// The text with the same line numbers, and with each innermost function's body left blank. A body stays
/// if its brackets or quotes do not pair up, since indentation has then misled.
pub fn skeleton(path: &str, text: &str) -> String {
    let document = Document::of_text(path, text.into());
    if document.is_prose() || document.cells.is_some() {
        return text.into();
    }
    let Structure { mut lines, blocks, .. } = Structure::of(&document);
    let is_python = has_extension(path, &["py", "pyi", "pyw"]);
    let mut last_lines = Vec::new();
    for (position, block) in blocks.iter().enumerate() {
        let has_children = blocks.get(position + 1).is_some_and(|it| it.head < block.end);
        if has_children || is_container(lines[block.head], block.name) {
            continue;
        }
        let Some(body) = body_of(block, &lines, is_python) else { continue };
        // In Python only a statement marks where the function ends.
        if is_python {
            let first = lines[body.clone()].iter().find(|it| !it.trim().is_empty()).unwrap_or(&"");
            last_lines.push((body.end - 1, format!("{}0", &first[..indentation(first)])));
        }
        lines[body].fill("");
    }
    if has_extension(path, &["c", "h"]) {
        blank_tables(&mut lines);
    }
    for (at, line) in &last_lines {
        lines[*at] = line;
    }
    lines.join("\n")
}

/// The lines between a function's head and its closing line.
fn body_of(block: &Block, lines: &[&str], is_python: bool) -> Option<Range<usize>> {
    let last = lines[block.end - 1].trim();
    let opener = if is_python { ':' } else { '{' };
    let mut head = (block.head..block.end).take(MAX_HEAD_LINES);
    let body = if !is_python && last == "end" {
        block.head + 1..block.end - 1
    } else {
        // A brace among the parameters opens no body.
        let has_closed_parameters = |at: usize| {
            let counts = byte_counts(&lines[block.head..=at]);
            counts[usize::from(b'(')] == counts[usize::from(b')')]
        };
        let ends_head =
            |&at: &usize| lines[at].trim_end().ends_with(opener) && has_closed_parameters(at);
        head.find(ends_head)? + 1..block.end - usize::from(!is_python)
    };
    let inside = lines.get(body.clone()).filter(|it| !it.is_empty())?;
    let is_whole = is_balanced(inside);
    (is_whole && (is_python || last.starts_with('}') || last == "end")).then_some(body)
}

/// Blanks the values of C's arrays and structures, in which only a macro can be defined.
fn blank_tables(lines: &mut [&str]) {
    let mut start = None;
    for at in 0..lines.len() {
        let line = lines[at];
        if line.is_empty() || line.starts_with([' ', '\t']) {
            continue;
        }
        if let Some(start) = start.filter(|&start| line == "};" && is_balanced(&lines[start..at])) {
            lines[start..at].fill("");
        }
        start = line.ends_with("= {").then_some(at + 1);
    }
}

/// Whether all the brackets and the quotes that can span lines pair up.
fn is_balanced(lines: &[&str]) -> bool {
    let counts = byte_counts(lines);
    let count = |byte: u8| counts[usize::from(byte)];
    let is_even = |mark: &&str| {
        let with_mark = lines.iter().filter(|line| line.as_bytes().contains(&mark.as_bytes()[0]));
        count(mark.as_bytes()[0]) == 0
            || with_mark.map(|line| line.matches(mark).count()).sum::<usize>() % 2 == 0
    };
    [b"()", b"[]", b"{}"].iter().all(|[open, close]| count(*open) == count(*close))
        && ["\"\"\"", "'''", "`"].iter().all(is_even)
}

fn byte_counts(lines: &[&str]) -> [u32; 256] {
    let mut counts = [0; 256];
    for line in lines {
        line.trim_ascii_start().bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_go_and_line_numbers_stay() {
        for (path, text, expected) in [
            (
                "a.py",
                "class A:\n  def b(\n    c,\n  ):\n    d()\n    e()\n",
                "class A:\n  def b(\n    c,\n  ):\n\n    0\n",
            ),
            ("a.c", "int a(void)\n{\n\treturn 1;\n}\n", "int a(void)\n{\n\n}\n"),
            ("a.c", "int a[] = {\n\t1,\n};\n", "int a[] = {\n\n};\n"),
            ("a.c", "int a[] = {\n#define B 1\n};\n", "int a[] = {\n#define B 1\n};\n"),
            ("a.js", "function a({\n  b,\n}) {\n  c();\n}", "function a({\n  b,\n}) {\n\n}"),
            ("a.rb", "def a\n  b\nend\n", "def a\n\nend\n"),
        ] {
            assert_eq!(skeleton(path, text), expected);
        }
    }

    #[test]
    fn a_body_that_indentation_cuts_short_stays() {
        let text = "def a():\n    b = \"\"\"\nc\n\"\"\"\n    return b\n";
        assert_eq!(skeleton("a.py", text), text);
    }
}
