//! Counts and lists, as a message words them.

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first three items with commas between them, and an ellipsis if there are more.
pub fn first_few(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = items.by_ref().take(3).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
