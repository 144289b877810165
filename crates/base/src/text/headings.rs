//! Finds the headings of a document.

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::Lines;

#[derive(Debug, PartialEq)]
pub struct Heading<'a> {
    /// The index of the line that has the title.
    pub line: usize,
    /// 1 is the outermost.
    pub level: usize,
    pub title: &'a str,
}

#[derive(Clone, Copy)]
pub enum Markup {
    Markdown,
    /// Markdown in which a tag begins no block of HTML.
    Mdx,
    /// reStructuredText, AsciiDoc or plain text.
    Other,
}

pub fn headings(text: &str, markup: Markup) -> Vec<Heading<'_>> {
    match markup {
        Markup::Markdown => in_markdown(text, text),
        Markup::Mdx => in_markdown(text, &text.replace('<', ".")),
        Markup::Other => in_other_prose(text),
    }
}

/// `parsed` is what the parser is given for `text`, and has the same offsets.
fn in_markdown<'a>(text: &'a str, parsed: &str) -> Vec<Heading<'a>> {
    let lines = Lines::new(text);
    let start = front_matter_length(text);
    let mut found = Vec::new();
    // A heading inside a quotation or a list begins no section.
    let mut depth = 0;
    for (event, range) in Parser::new(&parsed[start..]).into_offset_iter() {
        if let Event::Start(Tag::Heading { level, .. }) = event
            && depth == 0
        {
            let line = lines.number_at(start + range.start) as usize - 1;
            let title = markdown_title(&text[start..][range]);
            found.push(Heading { line, level: level as usize, title });
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    found.retain(|heading| !heading.title.is_empty());
    // The parser also ends a line at a lone carriage return.
    found.dedup_by_key(|heading| heading.line);
    found
}

/// The parser's own option would also take any later text between two rules for front matter.
fn front_matter_length(text: &str) -> usize {
    const CLOSER: &str = "\n---\n";
    if text.starts_with("---\n") { text.find(CLOSER).map_or(0, |at| at + CLOSER.len()) } else { 0 }
}

/// A heading's first line as it is written, without its `#` marks.
fn markdown_title(source: &str) -> &str {
    if let Some((underlined, _)) = source.trim_end().split_once('\n') {
        return underlined.trim();
    }
    let title = source.trim().trim_start_matches('#');
    title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title).trim()
}

/// Titles behind `=` marks, and underlined ones. An underline's level is the order in which its
/// character first appears.
fn in_other_prose(text: &str) -> Vec<Heading<'_>> {
    let lines: Vec<&str> = text.lines().collect();
    let mut underlines = Vec::new();
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let title = line.trim_start_matches('=');
        let marks = line.len() - title.len();
        if marks > 0 && title.starts_with(' ') {
            found.push(Heading { line: index, level: marks, title: title.trim() });
        } else if let Some(underline) = lines.get(index + 1).and_then(|next| rule_mark(next))
            && line.starts_with(|c: char| !c.is_whitespace())
            && rule_mark(line).is_none()
        {
            if !underlines.contains(&underline) {
                underlines.push(underline);
            }
            let level = underlines.iter().take_while(|known| **known != underline).count() + 1;
            found.push(Heading { line: index, level, title: line.trim() });
        }
    }
    found
}

/// The character that a line repeats, if it is a rule.
fn rule_mark(line: &str) -> Option<u8> {
    let (mark, rest) = line.trim_end().as_bytes().split_first()?;
    let is_rule = b"=-~^*".contains(mark) && rest.len() > 1 && rest.iter().all(|it| it == mark);
    is_rule.then_some(*mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str, markup: Markup) -> Vec<(usize, usize, &str)> {
        headings(text, markup).into_iter().map(|it| (it.line, it.level, it.title)).collect()
    }

    #[test]
    fn a_title_comes_as_written_and_front_matter_has_none() {
        let text = "---\na: b\n---\n# `One` #\n\n---\n### C#\n---\n#2\n--\n#\n";
        assert_eq!(found(text, Markup::Markdown), [(3, 1, "`One`"), (6, 3, "C#"), (8, 2, "#2")]);
    }

    #[test]
    fn code_comments_and_quotations_hold_no_heading() {
        let blocks = [
            "````md\n```sh\n# no\n```\n# no\n````",
            "~~~~\n~~~\n# no\n~~~\n~~~~",
            "```\n```sh\n# no\n`````",
            "```\n    ```\n# no\n```\n---",
            "- ```sh\n  ls\n  ```",
            "```inline``` code",
            "<!--\n# no\n-->",
            "> # no",
            "- no\n---",
        ];
        for block in blocks {
            let text = format!("# One\n\n{block}\n\n# Two");
            let titles = headings(&text, Markup::Markdown).into_iter().map(|it| it.title);
            assert_eq!(Vec::from_iter(titles), ["One", "Two"], "{block}");
        }
    }

    #[test]
    fn a_component_hides_no_heading() {
        assert_eq!(found("<Steps>\n## `<A>`\n</Steps>", Markup::Mdx), [(1, 2, "`<A>`")]);
    }

    #[test]
    fn other_prose_has_underlines_and_equals_signs() {
        let text = "~~~~~\nTitle\n~~~~~\n\n~~~~~\n\nNext\n----\n=== Last";
        assert_eq!(found(text, Markup::Other), [(1, 1, "Title"), (6, 2, "Next"), (8, 3, "Last")]);
    }
}
