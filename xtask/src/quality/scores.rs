//! Scores one answer against a case's label. Every score is from 0 to 1, and higher is better.

use super::case::Span;
use super::program::Snippet;

pub const SPAN_SCORES: [&str; 4] = ["file@5", "hit", "recall", "lines"];
pub const RANKING_SCORES: [&str; 3] = ["NDCG@10", "hit@1", "hit@5"];

/// - file@5: a labelled file is among the answer's first five.
/// - hit: some labelled line is shown.
/// - recall: the share of the spans of which a line is shown.
/// - lines: the share of the labelled lines that are shown, which tiny snippets cannot raise.
pub fn of_spans(spans: &[Span], snippets: &[Snippet]) -> [f64; 4] {
    let is_labelled = |file: &&str| spans.iter().any(|span| span.path == *file);
    let file_is_early = files(snippets).iter().take(5).any(is_labelled);
    let mut spans_met = 0;
    let mut lines_shown = 0;
    let mut lines = 0;
    for span in spans {
        let is_shown = |line: &usize| snippets.iter().any(|it| it.shows(&span.path, *line));
        let shown = (span.first..=span.last).filter(is_shown).count();
        spans_met += usize::from(shown > 0);
        lines_shown += shown;
        lines += span.last - span.first + 1;
    }
    [
        f64::from(file_is_early),
        f64::from(spans_met > 0),
        spans_met as f64 / spans.len() as f64,
        lines_shown as f64 / lines as f64,
    ]
}

/// - NDCG@10: the worth of the relevant files among the first ten, over that of the best order.
/// - hit@1 and hit@5: a relevant file is first, or among the first five.
pub fn of_ranking(relevant: &[String], snippets: &[Snippet]) -> [f64; 3] {
    let relevant = distinct(relevant.iter().map(String::as_str));
    let files = files(snippets);
    let ranks: Vec<usize> =
        (0..files.len().min(10)).filter(|&rank| relevant.contains(&files[rank])).collect();
    let worth = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    // A sum of nothing is -0.0, which would be printed with its sign.
    let found = ranks.iter().fold(0.0, |sum, &rank| sum + worth(rank));
    let best: f64 = (0..relevant.len().min(10)).map(worth).sum();
    let hit_within = |count| f64::from(ranks.first().is_some_and(|&rank| rank < count));
    [found / best, hit_within(1), hit_within(5)]
}

/// An answer ranks files by their first snippets.
fn files(snippets: &[Snippet]) -> Vec<&str> {
    distinct(snippets.iter().map(|snippet| snippet.path.as_str()))
}

fn distinct<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    paths.filter(|path| seen.insert(*path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(path: &str, first: usize, last: usize) -> Span {
        Span { path: path.to_owned(), first, last }
    }

    fn snippet(path: &str, first: usize, last: usize) -> Snippet {
        Snippet { path: path.to_owned(), lines: Some(first..=last), symbol: None }
    }

    /// The first line of a file for each letter.
    fn answer(paths: &str) -> Vec<Snippet> {
        paths.chars().map(|path| snippet(&path.to_string(), 1, 1)).collect()
    }

    #[test]
    fn a_line_shown_twice_counts_once() {
        let spans = [span("a", 10, 13), span("b", 1, 4)];
        let snippets = [snippet("a", 1, 11), snippet("a", 11, 11), snippet("b", 5, 9)];
        assert_eq!(of_spans(&spans, &snippets), [1.0, 1.0, 0.5, 0.25]);
    }

    #[test]
    fn the_first_five_are_files_and_not_snippets() {
        assert_eq!(of_spans(&[span("e", 7, 7)], &answer("aabbcde")), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!(of_spans(&[span("f", 1, 1)], &answer("abcdef")), [0.0, 1.0, 1.0, 1.0]);
    }

    #[test]
    fn a_relevant_file_is_worth_less_further_down() {
        let relevant = ["k".to_owned()];
        assert_eq!(of_ranking(&relevant, &answer("ka")), [1.0, 1.0, 1.0]);
        assert_eq!(of_ranking(&relevant, &answer("aabk")), [0.5, 0.0, 1.0]);
        assert_eq!(of_ranking(&relevant, &answer("abcdefk")), [1.0 / 3.0, 0.0, 0.0]);
        assert_eq!(of_ranking(&relevant, &answer("abcdefghijk")), [0.0; 3]);
    }

    #[test]
    fn the_best_order_holds_each_relevant_file_once() {
        let relevant = ["a", "b", "a"].map(String::from);
        assert_eq!(of_ranking(&relevant, &answer("ba"))[0], 1.0);
        assert!((of_ranking(&relevant, &answer("a"))[0] - 0.6131).abs() < 0.0001);
    }
}
