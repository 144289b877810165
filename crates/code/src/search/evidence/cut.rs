//! Cuts a file into passages that are short enough to compete for the budget one by one.

use std::ops::Range;

use crate::outline::{LineKind, Structure, indentation};

/// A longer passage is split, where each side can have the fewest lines.
const MAX_LINES: usize = 20;
const MIN_SPLIT_LINES: usize = 5;

/// The shortest comment that is a passage of its own. A shorter one stays with its code.
const MIN_COMMENT_LINES: usize = 4;

/// The shortest definition that is a passage of its own. A list of constants reads better as one.
pub const MIN_BLOCK_LINES: usize = 2;

/// The passages of a file, in order and without blank lines at their ends. `starts` are further
/// lines at which one must begin, such as a notebook's cells.
pub fn passages(structure: &Structure, starts: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let Structure { lines, kinds, blocks } = structure;
    let mut cuts: Vec<usize> = starts.chain([0, lines.len()]).collect();
    let mut is_in_long_comment = vec![false; lines.len()];
    for (kind, run) in runs(kinds) {
        if kind == LineKind::Import || kind == LineKind::Comment && run.len() >= MIN_COMMENT_LINES {
            cuts.extend([run.start, run.end]);
            is_in_long_comment[run].fill(true);
        }
    }
    for block in blocks.iter().filter(|block| block.end - block.head >= MIN_BLOCK_LINES) {
        let leads_in = |&at: &usize| {
            let is_decorator =
                ["@", "#[", "template"].iter().any(|it| lines[at].trim_start().starts_with(it));
            !is_in_long_comment[at] && (kinds[at] == LineKind::Comment || is_decorator)
        };
        let start = (0..block.head).rev().take(MAX_LINES).take_while(leads_in).last();
        cuts.extend([start.unwrap_or(block.head), block.end]);
    }
    cuts.retain(|&cut| cut <= lines.len());
    cuts.sort_unstable();
    cuts.dedup();

    let mut pending: Vec<Range<usize>> =
        cuts.windows(2).rev().map(|pair| pair[0]..pair[1]).collect();
    let mut passages = Vec::new();
    while let Some(mut range) = pending.pop() {
        let has_text = |at: &usize| kinds[*at] != LineKind::Blank;
        let Some(first) = range.find(has_text) else { continue };
        let range = first..range.rfind(has_text).unwrap_or(first) + 1;
        if range.len() <= MAX_LINES {
            passages.push(range);
        } else {
            let at = split_point(lines, kinds, &range);
            pending.extend([at..range.end, range.start..at]);
        }
    }
    passages
}

/// Each stretch of lines of one kind, with any blank lines inside it.
fn runs(kinds: &[LineKind]) -> Vec<(LineKind, Range<usize>)> {
    let mut runs: Vec<(LineKind, Range<usize>)> = Vec::new();
    for (at, &kind) in kinds.iter().enumerate().filter(|(_, kind)| **kind != LineKind::Blank) {
        match runs.last_mut() {
            Some((own, run)) if *own == kind => run.end = at + 1,
            _ => runs.push((kind, at..at + 1)),
        }
    }
    runs
}

/// The least indented line that begins something, and of those one after a blank line, and of those
/// the nearest to the middle.
fn split_point(lines: &[&str], kinds: &[LineKind], range: &Range<usize>) -> usize {
    /// Looking no further from the middle keeps a long table from taking quadratic time.
    const REACH: usize = 100;
    let middle = range.start + range.len() / 2;
    let first = (range.start + MIN_SPLIT_LINES).max(middle.saturating_sub(REACH));
    let last = (range.end - MIN_SPLIT_LINES).min(middle + REACH);
    let cost = |&at: &usize| {
        let code = lines[at].trim_ascii_start();
        let closes = code.starts_with(['}', ')', ']']) || code == "end";
        (closes, indentation(lines[at]), kinds[at - 1] != LineKind::Blank, at.abs_diff(middle))
    };
    (first..=last).filter(|&at| kinds[at] != LineKind::Blank).min_by_key(cost).unwrap_or(middle)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    fn cut(text: &str) -> Vec<Range<usize>> {
        let document = Document::of_text("a.py", text.into());
        passages(&Structure::of(&document), std::iter::empty())
    }

    #[test]
    fn a_licence_imports_and_each_function_stand_apart() {
        let text = "# a\n# b\n# c\n# d\nimport e\n\n# f\n@g\ndef h():\n    pass\n\ni = 1\nj = 2";
        assert_eq!(cut(text), [0..4, 4..5, 6..10, 11..13]);
    }

    #[test]
    fn any_text_is_covered_once_by_short_passages() {
        let pieces = ["", "def a():", "    b = 1", "        c()", "# d", "import e", "}", "\"\"\""];
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let kinds = random.usize(2..=pieces.len());
            let lines: Vec<&str> =
                (0..random.usize(..200)).map(|_| pieces[random.usize(..kinds)]).collect();
            let found = cut(&lines.join("\n"));
            assert!(found.iter().all(|range| range.len() <= MAX_LINES), "seed {seed}");
            let covered = found.into_iter().flatten().filter(|&at| !lines[at].is_empty());
            assert!(
                covered.eq((0..lines.len()).filter(|&at| !lines[at].is_empty())),
                "seed {seed}"
            );
        }
    }
}
