//! Snippets as one line each.

use proagent_base::answer::Snippet;

use super::passages::ShownLines;
use super::{as_source, range};
use crate::frontend::text_output::{BOLD, CAUTION, DIM, PATH, PLAIN, TextBuffer};

/// The lines that a search lists, or the definitions of a name. A row leaves out what the one above has said.
pub fn rows(out: &mut TextBuffer, snippets: &[Snippet], has_scores: bool, shown: &ShownLines) {
    let mut above: Option<&Snippet> = None;
    for snippet in snippets {
        let path =
            if above.is_some_and(|it| it.path == snippet.path) { "  " } else { &snippet.path };
        let mut about = String::new();
        if has_scores && above.is_none_or(|it| it.confidence != snippet.confidence) {
            about += &format!("  {:.0}%", snippet.confidence * 100.0);
        }
        if above.is_none_or(|it| it.reason != snippet.reason) {
            about += &format!("  {}", snippet.reason);
        } else if snippet.reason.starts_with('?') {
            // A row that is read by itself must not pass for a sure one.
            about += "  ?";
        }
        let text = as_source(&snippet.path, &snippet.text);
        let (margin, text) =
            if shown.has_all_of(snippet) { ("  shown above", "") } else { (" | ", text.trim()) };
        out.styled(&[
            (PATH, &format!("{path}:{}", snippet.start.unwrap_or_default())),
            (CAUTION, if snippet.stale { "  [stale]" } else { "" }),
            (DIM, about.trim_end()),
            (DIM, &snippet.holder.as_ref().map(|it| format!(" in {it}")).unwrap_or_default()),
            (DIM, margin),
            (PLAIN, text),
        ]);
        above = Some(snippet);
    }
}

/// Under each file's path: the lines and the name of each definition that may be worth reading.
pub fn candidates(out: &mut TextBuffer, snippets: &[Snippet], follows_passages: bool) {
    let which = if follows_passages { "Other candidates" } else { "Candidates" };
    out.styled(&[(BOLD, which), (DIM, ", likeliest first; `read PATH:NAME` shows one:")]);
    for of_file in snippets.chunk_by(|a, b| a.path == b.path) {
        out.styled(&[(PATH, &of_file[0].path)]);
        for symbol in of_file.iter().filter_map(Snippet::candidate) {
            out.styled(&[(DIM, &format!("{}| ", range(symbol.lines))), (PLAIN, &symbol.name)]);
        }
    }
}

/// Under each file's path: the line's number, what it does and in which definition, and its text.
pub fn references(out: &mut TextBuffer, snippets: &[Snippet]) {
    for of_file in snippets.chunk_by(|a, b| a.path == b.path) {
        out.styled(&[(PATH, &of_file[0].path)]);
        for snippet in of_file {
            let holder = holder_of(snippet).map(|it| format!(" in {it}")).unwrap_or_default();
            let margin =
                format!("{} {}{holder}| ", snippet.start.unwrap_or_default(), snippet.reason);
            out.styled(&[(DIM, &margin), (PLAIN, as_source(&snippet.path, &snippet.text).trim())]);
        }
    }
}

/// The definition around a reference. Where the framework states no facts, it is the host's finding.
fn holder_of(snippet: &Snippet) -> Option<&str> {
    if snippet.kind.is_some() {
        return snippet.holder.as_deref();
    }
    let name = snippet.symbol.as_ref()?.name.as_str();
    (!snippet.text.contains(name)).then_some(name)
}

/// Under each file's path: each definition's lines and signature, indented under what holds it.
pub fn outline(out: &mut TextBuffer, snippets: &[Snippet]) {
    const MAX_INDENT: usize = 8;
    for of_file in snippets.chunk_by(|a, b| a.path == b.path) {
        out.styled(&[(PATH, &of_file[0].path)]);
        let mut open: Vec<[u32; 2]> = Vec::new();
        for snippet in of_file {
            let lines = snippet.lines.unwrap_or_default();
            while open.pop_if(|outer| outer[1] < lines[1] || *outer == lines).is_some() {}
            let margin = format!("{}{}| ", "  ".repeat(open.len().min(MAX_INDENT)), range(lines));
            out.styled(&[
                (DIM, &margin),
                (PLAIN, &on_one_line(&as_source(&snippet.path, &snippet.text))),
            ]);
            open.push(lines);
        }
    }
}

/// A signature with its line breaks and indentation taken out.
fn on_one_line(signature: &str) -> String {
    let mut joined = String::new();
    for line in signature.lines().map(str::trim) {
        if line.starts_with(')') {
            joined.truncate(joined.trim_end_matches(',').len());
        } else if !joined.is_empty() && !joined.ends_with('(') {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}
