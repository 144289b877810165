//! Helpers for lists.

use std::collections::HashSet;
use std::hash::Hash;

/// The first of each distinct item, in order.
pub fn distinct<T: Clone + Eq + Hash>(items: Vec<T>) -> Vec<T> {
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for item in items {
        if seen.insert(item.clone()) {
            kept.push(item);
        }
    }
    kept
}
