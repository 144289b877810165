//! Picks what to ask GitHub out of a task. Nothing else of the task is sent.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use proagent_sdk::{Project, Query, Result};

/// Four words of this size keep a search under GitHub's limit of 256 characters.
const MAX_WORDS: usize = 4;
const MAX_WORD_BYTES: usize = 50;

const MAX_NUMBERS: usize = 5;

/// What people say of any issue, besides the filler that the host knows.
const ABOUT_ANY_ISSUE: &str = "after any anyone anything before bug bugs find issue issues known pull \
    related report reported request requests show";

/// The numbers that the task gives as `#12`.
pub fn numbers(task: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for word in task.split(|c: char| c.is_whitespace() || "()[],;".contains(c)) {
        let digits = word.trim_end_matches(['.', ':', '?', '!']).strip_prefix('#');
        let number = digits.and_then(|digits| digits.parse().ok());
        numbers.extend(number.filter(|it| numbers.len() < MAX_NUMBERS && !numbers.contains(it)));
    }
    numbers
}

/// The words that are likeliest to be in an issue about the task, the most telling first. They hold no
/// punctuation and no capitals, so none can be a qualifier or an operator.
pub fn telling_words(project: &Project, query: &Query) -> Result<Vec<String>> {
    // GitHub finds a name such as `lateFee` only whole, so the host is asked just what is filler.
    let mut words = query.words();
    words.retain(|word| {
        (3..=MAX_WORD_BYTES).contains(&word.len())
            && !word.chars().all(|c| c.is_ascii_digit())
            && !ABOUT_ANY_ISSUE.split(' ').any(|it| it == word)
    });
    let mut parts = project.words(&words)?.into_iter();
    words.retain(|_| parts.next().is_some_and(|parts| parts.iter().any(|part| !part.is_filler)));
    // A report's first line is its subject, and a longer word is usually a rarer one.
    let first_line = query.task.trim().lines().next().unwrap_or_default();
    let first_line = BTreeSet::from_iter(Query::new(first_line).words());
    words.sort_by_cached_key(|word| (!first_line.contains(word), Reverse(word.len())));
    words.truncate(MAX_WORDS);
    Ok(words)
}
