//! A snippet as a heading and numbered lines.

use proagent_base::answer::Snippet;
use rustc_hash::FxHashMap;

use super::{as_source, range};
use crate::frontend::text_output::{BOLD, CAUTION, DIM, PATH, PLAIN, TextBuffer};

/// The text that has been shown of each line, by the file's path and the line's number.
#[derive(Default)]
pub struct ShownLines(FxHashMap<String, FxHashMap<u32, String>>);

impl ShownLines {
    pub fn add(&mut self, snippet: &Snippet) {
        if let Some(start) = snippet.start {
            let lines = (start..).zip(snippet.text.lines().map(String::from));
            self.0.entry(snippet.path.clone()).or_default().extend(lines);
        }
    }

    fn has(&self, path: &str, number: u32, text: &str) -> bool {
        self.0.get(path).and_then(|lines| lines.get(&number)).is_some_and(|it| it.contains(text))
    }

    pub fn has_all_of(&self, snippet: &Snippet) -> bool {
        let Some(start) = snippet.start else { return false };
        (start..)
            .zip(snippet.text.lines())
            .all(|(number, text)| self.has(&snippet.path, number, text))
    }
}

pub fn show(out: &mut TextBuffer, snippet: &Snippet, confidence: Option<f64>, shown: &ShownLines) {
    heading(out, snippet, confidence);
    let Some(start) = snippet.start else {
        for line in snippet.text.lines() {
            out.styled(&[(DIM, if line.is_empty() { "|" } else { "| " }), (PLAIN, line)]);
        }
        return;
    };
    let lines: Vec<(u32, &str)> = (start..).zip(snippet.text.lines()).collect();
    let width = lines.last().map_or(0, |(number, _)| number.to_string().len());
    let is_repeat = |&(number, text): &(u32, &str)| shown.has(&snippet.path, number, text);
    for run in lines.chunk_by(|a, b| is_repeat(a) == is_repeat(b)) {
        if is_repeat(&run[0]) {
            let numbers = range([run[0].0, run[run.len() - 1].0]);
            out.styled(&[(DIM, &format!("{numbers} shown above"))]);
            continue;
        }
        for &(number, text) in run {
            let is_marked = snippet.marks.binary_search(&((number - start) as usize)).is_ok();
            let (style, mark) = if is_marked { (BOLD, '>') } else { (DIM, '|') };
            // A notebook may keep a whole cell on one line.
            for line in as_source(&snippet.path, text).split('\n') {
                let gap = if line.is_empty() { "" } else { " " };
                out.styled(&[(style, &format!("{number:width$}{mark}{gap}")), (PLAIN, line)]);
            }
        }
    }
}

fn heading(out: &mut TextBuffer, snippet: &Snippet, confidence: Option<f64>) {
    let lines = snippet.lines.map(|lines| format!(":{}", range(lines))).unwrap_or_default();
    let stale = if snippet.stale { "  [stale]" } else { "" };
    let unverified =
        if snippet.is_misattributed { "  [unverified: this text is not in that file]" } else { "" };
    let score = confidence.map(|it| format!("  {:.0}%", it * 100.0)).unwrap_or_default();
    let about = format!("{score}  {}", snippet.reason);
    out.styled(&[
        (PATH, &snippet.path),
        (PATH, &lines),
        (BOLD, &enclosing(snippet).unwrap_or_default()),
        (CAUTION, stale),
        (CAUTION, unverified),
        (DIM, about.trim_end()),
    ]);
}

/// The definition that a snippet starts in, and its lines if some of them are missing.
fn enclosing(snippet: &Snippet) -> Option<String> {
    let symbol = snippet.symbol.as_ref()?;
    let start = snippet.start?;
    let end = start + snippet.text.trim_end().matches('\n').count() as u32;
    let (name, [first, last]) = (&symbol.name, symbol.lines);
    let own = if start <= first && end >= last {
        name.clone()
    } else {
        format!("part of {name} ({})", range(symbol.lines))
    };
    Some(format!("  {own}{}", if end > last { " and what follows" } else { "" }))
}
