//! The headings of a file of prose, and the lines that belong under each.

use proagent_base::text::{Heading, Markup, headings};

use crate::document::Document;
use crate::paths::{has_extension, is_markdown};

pub fn headings_of<'a>(document: &'a Document) -> Vec<Heading<'a>> {
    headings(&document.text, markup(document))
}

fn markup(document: &Document) -> Markup {
    // A `README` or a `.txt` file does not say what it is written in.
    let is_markdown_by_text = || {
        has_extension(document.path, &["", "txt"])
            && document.lines().any(|line| line.starts_with("# ") || line.starts_with("## "))
    };
    if has_extension(document.path, &["mdx"]) {
        Markup::Mdx
    } else if is_markdown(document.path) || is_markdown_by_text() {
        Markup::Markdown
    } else {
        Markup::Other
    }
}

/// The line after each heading's section, which runs to the next heading of its level or a higher one.
pub fn section_ends(headings: &[Heading], line_count: usize) -> Vec<usize> {
    let mut ends = vec![line_count; headings.len()];
    let mut open: Vec<usize> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        while let Some(closed) = open.pop_if(|it| headings[*it].level >= heading.level) {
            ends[closed] = heading.line;
        }
        open.push(position);
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_no_stated_format_is_read_as_what_it_looks_like() {
        let cases = [
            ("README", "# One\n```\n# no\n```\n"),
            ("a.txt", "One\n~~~\n"),
            ("a.adoc", "= One\n\n# no\n"),
        ];
        for (path, text) in cases {
            let document = Document::of_text(path, text.into());
            assert_eq!(headings_of(&document), [Heading { line: 0, level: 1, title: "One" }]);
        }
    }
}
