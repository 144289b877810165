//! Finds the headings of a document.

/// The index and title of each heading in Markdown, reStructuredText or AsciiDoc.
pub fn headings<'a>(lines: &[&'a str]) -> Vec<(usize, &'a str)> {
    let mut open_fence: Option<Fence> = None;
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let fence = Fence::of(line);
        if let Some(open) = &open_fence {
            if fence.is_some_and(|fence| fence.closes(open)) {
                open_fence = None;
            }
            continue;
        } else if fence.is_some() && !is_tilde_rule(lines, index) {
            open_fence = fence;
            continue;
        }
        let title = line.trim_start_matches(['#', '=']);
        let is_marked = title.len() < line.len() && title.starts_with(' ');
        let is_underlined = line.starts_with(|c: char| !c.is_whitespace())
            && !is_rule(line)
            && lines.get(index + 1).is_some_and(|next| is_rule(next));
        if is_marked || is_underlined {
            found.push((index, title.trim()));
        }
    }
    found
}

/// A line that may open or close a block of code.
struct Fence {
    mark: char,
    length: usize,
    indent: usize,
    /// Whether something follows the marks, such as the name of a language.
    has_label: bool,
}

impl Fence {
    fn of(line: &str) -> Option<Self> {
        // A list item may start with a fence.
        let text = line.trim_start();
        let text = ["- ", "* "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
        let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let label = text.trim_start_matches(mark);
        let (length, indent) = (text.len() - label.len(), line.len() - text.len());
        let is_inline_code = mark == '`' && label.contains('`');
        let has_label = !label.trim().is_empty();
        (length >= 3 && !is_inline_code).then_some(Self { mark, length, indent, has_label })
    }

    /// Any other fence inside a block is part of its code.
    fn closes(&self, open: &Self) -> bool {
        self.mark == open.mark
            && self.length >= open.length
            && self.indent < open.indent + 4
            && !self.has_label
    }
}

fn is_rule(line: &str) -> bool {
    match line.trim_end().as_bytes() {
        [mark, rest @ ..] => {
            b"=-~^*".contains(mark) && rest.len() > 1 && rest.iter().all(|it| it == mark)
        }
        [] => false,
    }
}

/// Tildes also underline a title. A longer row may stand above one too, or between two sections.
fn is_tilde_rule(lines: &[&str], index: usize) -> bool {
    let line = |index: usize| lines.get(index).map_or("", |line| line.trim_end());
    let follows_text = index > 0 && !line(index - 1).is_empty();
    let is_no_opening = line(index + 1).is_empty() || line(index + 2) == line(index);
    is_rule(line(index)) && (follows_text || line(index).len() > 3 && is_no_opening)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_in_a_fence_is_no_heading() {
        let text = "# One\n```\n# no\n```\nTwo\n~~~\n#no\n\n~~~sh\n```\n# no\n~~~\n## Three";
        assert_eq!(
            headings(&Vec::from_iter(text.lines())),
            [(0, "One"), (4, "Two"), (12, "Three")]
        );
    }

    #[test]
    fn only_a_fence_like_its_opening_ends_a_block() {
        let blocks = [
            "````md\n```sh\n# no\n```\n# no\n````",
            "~~~~\n~~~\n# no\n~~~\n~~~~",
            "```\n```sh\n# no\n`````",
            "```\n    ```\n# no\n```\n---",
            "- ```sh\n  ls\n  ```",
            "```inline``` code",
        ];
        for block in blocks {
            let text = format!("# One\n\n{block}\n\n# Two");
            let found = headings(&Vec::from_iter(text.lines()));
            assert_eq!(Vec::from_iter(found.iter().map(|it| it.1)), ["One", "Two"], "{block}");
        }
    }

    #[test]
    fn a_row_of_tildes_above_a_title_or_between_sections_is_no_fence() {
        let text = "~~~~~\nTitle\n~~~~~\n\n~~~~~\n\nNext\n----";
        assert_eq!(headings(&Vec::from_iter(text.lines())), [(1, "Title"), (6, "Next")]);
    }
}
