//! The paths that follow a marker at the start of a line: in a patch, or in a command's comments.

use memchr::memmem;

const PATCH_HEADERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// The paths in the headers of a patch in Codex's format.
pub fn patched(patch: &str) -> impl Iterator<Item = &str> {
    // Searching for the marker is far quicker than looking at each of many short lines.
    memmem::find_iter(patch.as_bytes(), "*** ").filter_map(|at| {
        let (before, line) = patch.split_at(at);
        let rest = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
        is_line_start(before).then(|| first_line(rest))
    })
}

/// The paths in comments of the form `# edc-context-path: PATH`, which EDC defines.
pub fn hinted(command: &str) -> impl Iterator<Item = &str> {
    const MARKER: &str = "edc-context-path:";
    let is_blank = |c: char| c.is_whitespace() && c != '\n';
    memmem::find_iter(command.as_bytes(), MARKER).filter_map(move |at| {
        let before = command[..at].trim_end_matches(is_blank).strip_suffix('#')?;
        let rest = &command[at + MARKER.len()..];
        is_line_start(before.trim_end_matches(is_blank)).then(|| first_line(rest))
    })
}

/// Whether a line starts after the text `before`.
fn is_line_start(before: &str) -> bool {
    before.is_empty() || before.ends_with('\n')
}

/// The first line of `text`, trimmed.
fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim()
}
