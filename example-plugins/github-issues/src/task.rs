//! Picks what to ask GitHub out of a task. Nothing else of the task is sent.

use std::cmp::Reverse;

use proagent_sdk::Query;

/// Four words of this size keep a search under GitHub's limit of 256 characters.
const MAX_WORDS: usize = 4;
const MAX_WORD_BYTES: usize = 50;

const MAX_NUMBERS: usize = 5;

/// What people say of any issue.
const FILLER: &str = "about after and any anyone anything are been before bug bugs but can could did does \
    find for from has have how into issue issues its known not pull related report reported request \
    requests should show some that the their there this was were what when where which who why will \
    with would you";

/// How the word begins that the host puts in place of a credential. It goes on in capitals and `_`.
const MASK_START: &str = "SECRET_HIDDEN";

/// The task without the host's masks, which are not the user's words.
fn without_masks(task: &str) -> String {
    let mut pieces = task.split(MASK_START);
    let first = pieces.next();
    let after_masks = pieces.map(|it| it.trim_start_matches(|c| matches!(c, 'A'..='Z' | '_')));
    Vec::from_iter(first.into_iter().chain(after_masks)).join(" ")
}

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
pub fn telling_words(task: &str) -> Vec<String> {
    let task = without_masks(task);
    let first_line = Query::new(task.trim().lines().next().unwrap_or_default()).words();
    let mut words = Query::new(task).words();
    words.retain(|word| {
        (3..=MAX_WORD_BYTES).contains(&word.len())
            && !word.chars().all(|c| c.is_ascii_digit())
            && !FILLER.split_whitespace().any(|filler| filler == word)
    });
    // A report's first line is its subject, and a longer word is usually a rarer one.
    let first_line = std::collections::BTreeSet::from_iter(first_line);
    words.sort_by_cached_key(|word| (!first_line.contains(word), Reverse(word.len())));
    words.truncate(MAX_WORDS);
    words
}
