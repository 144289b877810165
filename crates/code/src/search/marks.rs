//! Picks the lines of an answer that a reader should look at first.

use super::bm25::rarity;
use super::task::{Task, classify};
use super::words::{Analyzer, each_word};

/// A line is marked if it has this share of what the best line of its text has.
const MIN_SHARE: f32 = 0.7;

/// For each of `texts`, the indexes of the lines that match `task` best.
pub fn matching_lines(task: &str, texts: &[&str]) -> Vec<Vec<usize>> {
    let literal = classify(task).quotation.unwrap_or(task.trim());
    let task = Task::parse(task);
    let mut analyzer = Analyzer::new();
    let mut terms_of = |line: &str| {
        let mut terms = Vec::new();
        let mut note = |term| terms.extend(task.terms.get_index_of(&term));
        each_word(line, |word| analyzer.each_term(word, &mut note));
        terms.sort_unstable();
        terms.dedup();
        terms
    };
    let terms: Vec<Vec<Vec<usize>>> =
        texts.iter().map(|text| text.lines().map(&mut terms_of).collect()).collect();
    let mut holders = vec![0; task.terms.len()];
    terms.iter().flatten().flatten().for_each(|&term| holders[term] += 1);
    let all_lines = terms.iter().map(Vec::len).sum();
    let value = |&term: &usize| task.terms[term].weight() * rarity(holders[term], all_lines);

    let marks = |(text, terms): (&&str, &Vec<Vec<usize>>)| {
        let exact = text.lines().enumerate().filter(|(_, line)| line.contains(literal));
        let exact: Vec<usize> = exact.map(|(index, _)| index).collect();
        if !exact.is_empty() && !literal.is_empty() {
            return exact;
        }
        let scores: Vec<f32> = terms.iter().map(|line| line.iter().map(value).sum()).collect();
        let best = scores.iter().copied().fold(0.0, f32::max);
        (0..scores.len()).filter(|&line| best > 0.0 && scores[line] >= MIN_SHARE * best).collect()
    };
    texts.iter().zip(&terms).map(marks).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exact_text_wins_and_otherwise_the_rarest_words() {
        let texts = ["port in use\nuse the port", "use a\nuse port\nuse b", "nothing"];
        assert_eq!(matching_lines("\"port in use\"", &texts), [vec![0], vec![1], vec![]]);
    }
}
