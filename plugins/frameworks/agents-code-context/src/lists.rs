//! Helpers for lists.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;

/// How many items stand for a longer list.
const MAX_NAMED: usize = 3;

/// The first few items in backticks, and a count of the rest.
pub fn some_of(items: &[impl Display]) -> String {
    let named: Vec<_> = items.iter().take(MAX_NAMED).map(|item| format!("`{item}`")).collect();
    match items.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// The first of each distinct item, in order.
pub fn distinct<T: Clone + Eq + Hash>(items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for item in items {
        if seen.insert(item.clone()) {
            kept.push(item);
        }
    }
    kept
}
