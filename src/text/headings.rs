//! Finds the headings of a document.

/// The index and title of each heading in Markdown, reStructuredText or AsciiDoc.
pub fn headings<'a>(lines: &[&'a str]) -> Vec<(usize, &'a str)> {
    let is_rule = |line: &str| match line.trim_end().as_bytes() {
        [mark, rest @ ..] => {
            b"=-~^*".contains(mark) && rest.len() > 1 && rest.iter().all(|it| it == mark)
        }
        [] => false,
    };
    let mut open_fence = None;
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let follows_text = index > 0 && !lines[index - 1].trim().is_empty();
        let fence = ["```", "~~~"].into_iter().find(|fence| line.trim_start().starts_with(fence));
        // Tildes also underline a title, and in a longer row may stand above one.
        let is_underline =
            fence == Some("~~~") && is_rule(line) && (follows_text || line.trim_end().len() > 3);
        if open_fence.is_none() && !is_underline {
            open_fence = fence;
        } else if open_fence == fence {
            open_fence = None;
        }
        let title = line.trim_start_matches(['#', '=']);
        let is_marked = title.len() < line.len() && title.starts_with(' ');
        let is_underlined = line.starts_with(|c: char| !c.is_whitespace())
            && !is_rule(line)
            && lines.get(index + 1).is_some_and(|next| is_rule(next));
        if open_fence.is_none() && (is_marked || is_underlined) {
            found.push((index, title.trim()));
        }
    }
    found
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
}
