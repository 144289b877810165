//! The two halves of BM25, by which files and commits are scored.

use super::weights;

/// Inverse document frequency, for a term that `holders` of `all` documents have.
pub fn rarity(holders: usize, all: usize) -> f32 {
    let all = all as f32;
    let holders = holders.max(1) as f32;
    (1.0 + ((all - holders).max(0.0) + 0.5) / (holders + 0.5)).ln()
}

/// BM25's curve: 1 for one occurrence in a text of average length, and soon flat.
pub fn saturated(count: f32, relative_length: f32) -> f32 {
    let damping = 1.0 - weights::LENGTH_PENALTY + weights::LENGTH_PENALTY * relative_length;
    count * (weights::SATURATION + 1.0) / (count + weights::SATURATION * damping)
}
